// The chosen node or line, and what can be done with it.

import { get, post } from "../api.js";
import { byId, h, load, withCode } from "../dom.js";
import { overview, writingOff } from "../overview.js";
import { entityLink, link, openLeadsOf, openMatch } from "../places.js";
import { timeline } from "../timeline.js";
import { capital, number, scoreText } from "../words.js";
import { board, entities, expand, neighbours, places, remove, select, setMuted, unfold } from "./board.js";
import { chainsFound, factItem, findChains } from "./chains.js";
import { endsOf } from "./list.js";
import { BASES, lineSample, lineWords, nameOf, nodeSample, nodeWords } from "./marks.js";
import { inSight } from "./sight.js";

const panel = byId("chart-chosen");

let last = null;

function chosenPart() {
  const node = board.nodes.get(board.chosen);
  const line = board.lines.find(({ key }) => key === board.chosen);
  if (node) return node.fold ? foldPart(node) : nodePart(node);
  return line ? linePart(line) : nothingChosen();
}

export function showChosen(make = chosenPart) {
  // A button that has the focus is about to be replaced. Its successor takes over.
  const had = panel.contains(document.activeElement) && document.activeElement;
  load(panel, make, () => {
    // In a narrow window the panel lies below the picture.
    if (last !== board.chosen) panel.querySelector(".over, h4")?.scrollIntoView({ block: "nearest" });
    last = board.chosen;
    if (!had || ![document.body, panel].includes(document.activeElement)) return;
    const same = [...panel.querySelectorAll("[name]")].find(({ name }) => name === had.name);
    (same ?? panel).focus({ preventScroll: true });
  });
}

const button = (name, onclick, ...content) => h("button", { name, onclick }, content);

const nothingChosen = () =>
  board.steps.length
    ? chainsFound()
    : board.nodes.size > 0 &&
      h("p.hint", "Choose a node to add its ties or find chains from it. Choose a line for its facts or its lead.");

async function nodePart(node) {
  const kinds = await post("kinds", { places: places(), key: node.key });
  const lines = inSight().lines.filter(({ a, b, isFold }) => [a, b].includes(node.key) && !isFold);
  const leaves = leavesOf(node);
  const kindButton = ({ kind, basis, label, count }) =>
    button(
      kind,
      () => expand(node.key, kind),
      [lineSample({ basis }), " ", h("bdi", capital(label)), basis === "derived" && " (derived)", " "],
      h("span.tally", number(count)),
    );
  const lineItem = (line) => {
    const other = board.nodes.get(line.a === node.key ? line.b : line.a);
    const words = h("bdi.hint", line.score == null && `${BASES[line.basis].name}: `, lineWords(line));
    return h("li", link(() => select(line.key), lineSample(line), " ", h("bdi", nameOf(other)), words));
  };
  return [
    h("p.over", nodeWords(node)),
    h("h2", entityLink(node)),
    node.id !== node.name && h("p.hint", h("bdi", node.id)),
    h("h4", "Add to the chart"),
    kinds.length ? h("div.actions", kinds.map(kindButton)) : h("p.hint", "It has no other ties to add."),
    chainForm(node),
    h(
      "div.actions",
      button("remove", () => remove([node.key]), "Take off the chart"),
      leaves.length > 0 &&
        button("leaves", () => remove(leaves, node.key), `Take off the ${number(leaves.length)} joined only to it`),
      overview.writable && button("mute", () => setMuted(node, !node.muted), node.muted ? "Unmute" : "Mute"),
    ),
    h("p.hint", overview.writable ? MUTING : withCode(writingOff())),
    lines.length > 0 && [h("h4", "Lines on the chart", h("span.tally", number(lines.length))), h("ul", lines.map(lineItem))],
  ];
}

const MUTING = "Muting takes a nominee, a switchboard or an agent out of all chains and evidence, for everyone here.";

/** The keys of those, but for subjects, whose every line ends at this node. */
function leavesOf({ key }) {
  const [near, tiedElsewhere] = [new Set(), new Set()];
  for (const { a, b } of board.lines)
    for (const [end, other] of [[a, b], [b, a]]) (other === key ? near : tiedElsewhere).add(end);
  return entities()
    .filter((node) => near.has(node.key) && !tiedElsewhere.has(node.key) && !node.subject)
    .map((node) => node.key);
}

function chainForm(node) {
  const others = entities()
    .filter(({ key }) => key !== node.key)
    .sort((x, y) => y.subject - x.subject || x.name.localeCompare(y.name));
  const options = others.map((other) => h("option", { value: other.key }, nameOf(other)));
  const choice = h("select", { "aria-label": "The other end of the chains" }, options);
  return [
    h("h4", "Chains to"),
    others.length
      ? h("div.actions", choice, button("chains", () => findChains(node.key, choice.value), "Find chains"))
      : h("p.hint", "Put a second subject on the chart."),
  ];
}

async function foldPart({ key, fold }, offsets = [0]) {
  const offset = offsets.at(-1);
  const { nodes, total } = await neighbours(fold.hub, fold.kind, offset);
  const turn = (name, to) => button(name, () => showChosen(() => foldPart({ key, fold }, to)), name);
  const item = (node) =>
    h("li", link(() => unfold([node], fold.hub), nodeSample(node), " ", h("bdi", node.name)));
  return [
    h("p.over", nodeWords({ fold })),
    h("h2", h("bdi", capital(board.lines.find(({ b }) => b === key).label))),
    h("p.hint", `${number(offset + 1)} to ${number(offset + nodes.length)} of ${number(total)}. Choose one to add it.`),
    h(
      "div.actions",
      button("page", () => unfold(nodes, fold.hub), `Add these ${nodes.length}`),
      offset > 0 && turn("Previous", offsets.slice(0, -1)),
      offset + nodes.length < total && turn("Next", [...offsets, offset + nodes.length]),
      button("remove", () => remove([key], fold.hub), "Take off the chart"),
    ),
    h("ul", nodes.map(item)),
  ];
}

async function linePart(line) {
  const { a, b, basis, job, score } = line;
  const { proposal, facts, timeline: dated } = await get("line", { a, b, basis, job: job ?? "" });
  const open = job
    ? button("open", () => openLeadsOf(board.nodes.get(a), proposal), "Open the lead")
    : button("open", () => openMatch(proposal), "Compare the two records");
  return [
    h("p.over", lineSample(line), " ", BASES[basis].means),
    h("h2", endsOf(line)),
    proposal && [h("p", h("strong", scoreText(score)), " score. ", proposal.why), h("div.actions", open)],
    facts && h("ul", facts.map(factItem)),
    dated?.shown > 1 && [h("h4", "Timeline"), timeline(dated)],
  ];
}
