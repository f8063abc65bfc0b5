// How each sort of node and line looks and reads, in the picture, the list and the legend alike.

import { h } from "../dom.js";
import { scoreText } from "../words.js";
import { board } from "./board.js";

export const BASES = {
  stated: { name: "Stated", means: "Stated by a source" },
  derived: { name: "Derived", means: "Derived from a shared group, and not stated" },
  confirmed: { name: "Confirmed", means: "Confirmed by an analyst" },
  predicted: { name: "Predicted lead", means: "Predicted: a lead, not a finding" },
  "possibly the same": { name: "Possibly the same", means: "Possibly two records of one: not checked" },
};

export const lineClass = ({ basis }) => (basis === "possibly the same" ? "match" : basis);
export const nodeClass = (node) => ["spot", ...["subject", "muted", "fold"].filter((mark) => node[mark])].join(" ");

export function shape({ fold, type, muted }, r) {
  if (fold) return `M0,${-r}L${r},0L0,${r}L${-r},0ZM${-r / 3},0H${r / 3}M0,${-r / 3}V${r / 3}`;
  const outline =
    type === "Person"
      ? `M${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`
      : `M${-r},${-r}H${r}V${r}H${-r}Z`;
  return muted ? `${outline}M${-r},${r}L${r},${-r}` : outline;
}

export const nodeSample = (node) =>
  h(
    "svg",
    { class: nodeClass(node), viewBox: "-8 -8 16 16", width: 16, height: 16, "aria-hidden": true },
    h("path", { d: shape(node, node.subject || node.fold ? 8 : 5.5) }),
  );

export const lineSample = (line) =>
  h(
    `svg.line.${lineClass(line)}`,
    { width: 32, height: 8, "aria-hidden": true },
    ["stroke", "core"].map((part) => h(`path.${part}`, { d: "M1,4H31" })),
  );

/** With the id, if a namesake is on the chart. */
export const nameOf = ({ key, id, name, fold }) =>
  !fold && id !== name && [...board.nodes.values()].some((other) => other.name === name && other.key !== key)
    ? `${name} (${id})`
    : name;

export const nodeWords = ({ fold, type, subject, muted }) =>
  fold
    ? `Folded neighbours of ${board.nodes.get(fold.hub).name}`
    : [type, subject && "subject", muted && "muted"].filter(Boolean).join(" · ");

export const lineWords = ({ label, score }) => (score == null ? label : `${label} ${scoreText(score)}`);

export const lineSentence = (line) =>
  `${board.nodes.get(line.a).name} and ${board.nodes.get(line.b).name}: ${lineWords(line)}. ${BASES[line.basis].means}.`;
