// A person's known ties of one kind, each with its facts.

import { get } from "./api.js";
import { BASES, lineSample } from "./chart/marks.js";
import { h, later } from "./dom.js";
import { entityLink, link } from "./places.js";
import { capital, number } from "./words.js";

export const tiesOfKind = (person, ties) =>
  h(
    "section.ties",
    h(
      "h4",
      [lineSample(ties), " ", h("bdi", capital(ties.heading)), h("span.tally", number(ties.total))],
      h("span.tally", BASES[ties.basis].means),
    ),
    listed(person.key, ties, 0),
  );

function listed(key, { listed_as: kind, total, others }, offset) {
  const fact = ({ wording, citation, note }) =>
    h("p", h("bdi", wording), ". ", h("bdi.hint", citation, note && `: “${note}”`));
  const shown = offset + others.length;
  const onclick = () =>
    more.replaceWith(later(async () => listed(key, await get("ties", { key, kind, offset: shown }), shown)));
  const more = h("p", link(onclick, `Show more of the other ${number(total - shown)}`));
  return [h("ul", others.map((other) => h("li", entityLink(other), other.facts.map(fact)))), shown < total && more];
}
