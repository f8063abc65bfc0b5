// The chart in words. Each table is one stop for Tab, and the arrows move within it.

import { byId, fill, h, table } from "../dom.js";
import { number } from "../words.js";
import { board, select } from "./board.js";
import { BASES, lineSample, lineWords, nameOf, nodeSample, nodeWords } from "./marks.js";

const MOST_LINES = 300;

const list = byId("chart-list");
const buttons = (within = list) => [...within.querySelectorAll("button")];

function choice(key, ...content) {
  const onclick = () => {
    select(key);
    byId("chart-chosen").focus();
  };
  return h("button.link", { onclick, "data-key": key }, content);
}

export const endsOf = ({ a, b, directed }) => [
  h("bdi", nameOf(board.nodes.get(a))),
  directed ? " to " : " and ",
  h("bdi", nameOf(board.nodes.get(b))),
];

const dates = ({ periods, undated }) =>
  periods.length
    ? `${periods[0].start ?? "…"} to ${periods.at(-1).end ?? "…"}${undated ? ", and undated" : ""}`
    : "undated";

export function drawList(seen) {
  if (list.hidden) return fill(list);
  const focused = list.contains(document.activeElement) && document.activeElement.dataset.key;
  const nodes = seen.nodes.toSorted((x, y) => y.subject - x.subject || x.name.localeCompare(y.name));
  const lines = seen.lines.filter(({ isFold }) => !isFold);
  fill(
    list,
    h("h4", "Nodes", h("span.tally", number(nodes.length))),
    table(
      ["Name", "What it is", "Lines"],
      nodes.map((node) => [
        choice(node.key, nodeSample(node), h("bdi", nameOf(node))),
        nodeWords(node),
        number(seen.degree(node)),
      ]),
    ),
    h("h4", "Lines", h("span.tally", number(lines.length))),
    lines.length > MOST_LINES && h("p.hint", `The first ${MOST_LINES}. Choose a node for all of its own.`),
    table(
      ["Between", "What", "Basis", "Dates"],
      lines
        .slice(0, MOST_LINES)
        .map((line) => [
          choice(line.key, endsOf(line)),
          h("bdi", lineWords(line)),
          [lineSample(line), " ", BASES[line.basis].name],
          dates(line),
        ]),
    ),
  );
  markChosen();
  if (focused) focusList(focused);
}

function markChosen() {
  for (const part of list.querySelectorAll("table")) {
    const all = buttons(part);
    const current = all.find(({ dataset }) => dataset.key === board.chosen);
    for (const each of all) {
      each.setAttribute("aria-current", each === current);
      each.tabIndex = each === (current ?? all[0]) ? 0 : -1;
    }
  }
}

export const focusList = (key = board.chosen) =>
  (buttons().find(({ dataset }) => dataset.key === key) ?? buttons()[0])?.focus();

list.addEventListener("keydown", (event) => {
  const all = buttons();
  const at = all.indexOf(event.target);
  const next = all[{ ArrowDown: at + 1, j: at + 1, ArrowUp: at - 1, k: at - 1, Home: 0, End: all.length - 1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
addEventListener("chart-chosen", markChosen);
