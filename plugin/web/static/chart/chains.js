// The chains between two nodes: putting them on the chart, and telling them step by step.

import { get } from "../api.js";
import { h, withCode } from "../dom.js";
import { counted, scoreText } from "../words.js";
import { act, board, drawn, places, replace } from "./board.js";
import { period } from "./sight.js";

const APART = 200;
const DRAWN_AS = { recorded: ["stated", "derived", "confirmed"], lead: ["predicted"], match: ["possibly the same"] };

let told = { chains: [], notes: [] };

export const findChains = (a, b) =>
  act(async () => {
    const found = await get("chains", { a, b, start: period.start ?? "", end: period.end ?? "" });
    if (!found.chains.length) return [found.summary, ...found.notes].join(" ");
    const between = found.chains.flatMap(({ keys }) => keys.map((key) => ({ key })));
    // Two who are alone on the chart step apart, to leave room between them.
    const apart = (place) => ({ ...place, x: place.key === a ? -APART : APART, y: 0 });
    const chart = await drawn([...between, ...(board.nodes.size === 2 ? places().map(apart) : places())]);
    const steps = found.chains.flatMap(({ keys, steps }) =>
      steps.map(({ basis }, at) => ({ ends: keys.slice(at, at + 2), bases: DRAWN_AS[basis] })),
    );
    told = found;
    replace(chart, { chosen: null, steps });
    return found.summary;
  });

export const factItem = ({ wording, citation, note, behind }) =>
  h(
    "li",
    h("bdi", wording),
    note && h("bdi.hint", note),
    behind?.length ? h("ul.steps", behind.map(factItem)) : h("bdi.hint", citation),
  );

function step({ basis, facts, score, why }, at, { names }) {
  if (basis === "recorded") return facts.map(factItem);
  const guess = basis === "lead" ? "may be tied" : "may be the same";
  const ends = [h("bdi", names[at]), " and ", h("bdi", names[at + 1])];
  return h("li", h("p.notice", "Not recorded: ", ends, ` ${guess} (${scoreText(score)}).`, h("bdi.hint", why)));
}

export const chainsFound = () => [
  told.chains.map((chain, at) => [
    h(
      "h4",
      chain.is_recorded ? `Chain ${at + 1}` : "Possible chain",
      " ",
      h("span.tally", counted(chain.steps.length, "step"), chain.shortest && ", shortest"),
    ),
    h("ul.steps", chain.steps.map((each, position) => step(each, position, chain))),
    chain.cautions.map((text) => h("p.notice", text)),
  ]),
  told.notes.map((text) => h("p.hint", withCode(text))),
];
