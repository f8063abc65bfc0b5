// The chains between two nodes: putting them on the chart, and telling them step by step.

import { post } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../words.js";
import { act, replace, stated } from "./board.js";
import { period } from "./sight.js";

let told = { chains: [] };

export const findChains = (a, b) =>
  act(async () => {
    const { chart, ...found } = await post("chains", { nodes: stated(), a, b, ...period });
    if (!found.chains.length) return found.summary;
    told = found;
    const steps = found.chains.flatMap(({ keys }) => keys.slice(1).map((key, at) => [keys[at], key]));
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

export const chainsFound = () =>
  told.chains.map(({ keys, is_recorded: isRecorded, caution, facts }, at) => [
    h("h4", `Chain ${at + 1}`, h("span.tally", counted(keys.length - 1, "step"), isRecorded ? "" : ", one unproven")),
    caution && h("p.notice", caution),
    h("ul.steps", facts.map(factItem)),
  ]);
