// One match: its reason, and the two records side by side.

import { card, h, meter } from "./dom.js";
import { chartLink, entityLink } from "./places.js";
import { number, scoreText } from "./words.js";

const MARKS = { same: "= Same", partly: "≈ Partly", differs: "≠ Differ" };

export function matchPage(row, found) {
  const { match, sides, lines, around } = found;
  return [
    heading(row, found),
    match &&
      h(
        "div.columns.weighed",
        points("For", "same", "=", match.agreements),
        points("Against", "differs", "≠", match.conflicts),
      ),
    sides && card("The two records", "The marks compare the values as they are written.", compared(sides, lines)),
    around && card("Contacts and groups", "From stated facts only.", surroundings(sides, around)),
  ];
}

function heading(row, { match, sides, merged_into: home, tied }) {
  const [a, b] = (sides ?? [{ name: row.a_name }, { name: row.b_name }]).map((side) =>
    sides && !home ? entityLink(side) : h("bdi", side.name),
  );
  const what = sides?.[0].is_person === false ? "organization" : "person";
  const unlisted = sides ? "The latest match does not list this pair." : "One or both are no longer in the graph.";
  const absorbed = ["a", "b"].map(
    (end, at) =>
      sides &&
      sides[at].key !== row[`${end}_key`] &&
      h("p.hint", h("bdi", row[`${end}_name`]), " is now part of ", h("bdi", sides[at].name), "."),
  );
  return h(
    "header.lead",
    h(
      "div",
      h("p.over", home ? "Merged records" : match ? `Possibly the same ${what}` : "Two records"),
      h("h2", a, h("span.and", " and "), b),
      // The reason is made of the points for and against, which are listed below.
      match ? !match.agreements.length && h("p.why", match.why) : !home && h("p.why", unlisted),
      absorbed,
      home && h("p.why", "They are now one record: ", entityLink(home), "."),
      tied && h("p.notice", "A stated fact joins these two records to each other, as it would two people."),
      sides && h("p", chartLink(...sides)),
    ),
    match &&
      h(
        "div.record",
        h("p.figures", h("span", h("strong", scoreText(match.score)), " score")),
        meter(match.score),
        h("p.hint", "The estimated chance that the two are one. A wrong merge gives each the other’s ties."),
      ),
  );
}

function points(side, mark, sign, phrases) {
  const point = (phrase) => h("li", h(`span.mark.${mark}`, { "aria-hidden": true }, sign), " ", h("bdi", phrase));
  return card(side, !phrases.length && "Nothing was found.", h("ul", phrases.map(point)));
}

// With the id, since the names are often the same.
const title = ({ name, id }) => h("th", { scope: "col" }, h("bdi", name), " ", id !== name && h("bdi.hint", id));

const sideBySide = (sides, rows) =>
  h(
    "table.compared",
    h("thead", h("tr", h("td"), sides.map(title))),
    h("tbody", rows),
  );

function compared(sides, lines) {
  const values = (texts) => (texts.length ? texts.map((text) => h("bdi", text)) : h("span.hint", "not given"));
  return sideBySide(
    sides,
    lines.map(({ field, a, b, mark }) =>
      h(
        mark ? `tr.${mark}` : "tr",
        h("th", { scope: "row" }, h("bdi", field), mark && h(`span.mark.${mark}`, MARKS[mark])),
        [a, b].map((texts) => h("td", values(texts))),
      ),
    ),
  );
}

function surroundings(sides, around) {
  const names = ({ total, some }) =>
    total
      ? h(
          "ul.chips",
          some.map((each) => h("li", entityLink(each))),
          total > some.length && h("li", `${number(total - some.length)} more`),
        )
      : h("span.hint", "none");
  const line = (label, ...cells) => h("tr", h("th", { scope: "row" }, label), cells);
  return sideBySide(
    sides,
    Object.entries({ Contacts: around.people, Groups: around.groups }).map(([what, { both, a, b }]) => [
      line([`${what} in common`, h("span.tally", number(both.total))], h("td.both", { colspan: 2 }, names(both))),
      line(`${what} of one only`, h("td", names(a)), h("td", names(b))),
    ]),
  );
}
