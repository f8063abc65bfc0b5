// Finding a person or group, and their page.

import { get } from "./api.js";
import { lineSample } from "./chart/marks.js";
import { byId, card, debounced, h, load } from "./dom.js";
import { empty, onceLoaded } from "./empty.js";
import { learn } from "./overview.js";
import { neighbourhoodPicture } from "./pictures.js";
import { chartLink, go, link, openEntity, openLeadsOf, openMatch } from "./places.js";
import { tiesOfKind } from "./ties.js";
import { counted, scoreText, when } from "./words.js";

const MOST_LISTED = 20;
const search = byId("finder").elements.search;

let recent = [];

export function showPerson({ key }) {
  byId("people").classList.toggle("open", Boolean(key));
  if (!key && !search.value) search.focus();
  if (!key && !search.value) find();
  load(byId("person"), async () => {
    if (!key) return empty("Nobody is chosen");
    const person = await get("person", { key });
    byId("person").scrollTop = 0;
    recent = [person, ...recent.filter((each) => each.key !== key)].slice(0, MOST_LISTED);
    if (!search.value) find();
    return page(person);
  });
}

function page(person) {
  const { total } = person.leads;
  return [
    h(
      "header.lead",
      h(
        "div",
        h("p.over", person.labels.join(" · ")),
        h("h2", h("bdi", person.name)),
        h(
          "p.why",
          total
            ? link(() => openLeadsOf(person), `Review ${counted(total, "lead")}`)
            : "No leads await a verdict.",
        ),
        h("p", chartLink(person)),
      ),
    ),
    otherRecords(person),
    mergedRecords(person),
    completeness(person),
    h(
      "div.columns",
      card("Known ties and best leads", null, neighbourhoodPicture(person, (lead) => openLeadsOf(person, lead))),
      card("Attributes", null, attributes(person)),
    ),
    card(
      "Known ties and their sources",
      !person.ties.length && "None is recorded.",
      person.ties.map((ties) => tiesOfKind(person, ties)),
    ),
  ];
}

function otherRecords({ key, matches }) {
  const line = (match) => {
    const end = match.a_key === key ? "b" : "a";
    const name = link(() => openMatch(match), h("bdi", match[`${end}_name`]));
    const title = h("p", lineSample({ basis: "possibly the same" }), " ", name, ` ${scoreText(match.score)}`, from(match[`${end}_sources`]));
    return h("li", title, h("p.hint", match.why));
  };
  const hint = "Proposed, and not decided. Choose one to compare the two.";
  return matches.length > 0 && card("Possible other records", hint, h("ul.records", matches.map(line)));
}

function mergedRecords({ merged }) {
  const line = ({ name, id, sources, verdict }) =>
    h(
      "li",
      h("p", h("bdi", name), id !== name && [" (", h("bdi", id), ")"], from(sources)),
      h("p.hint", verdict ? mergedBy(verdict) : "By a table of aliases."),
    );
  return merged.length > 0 && card("Merged into this record", null, h("ul.records", merged.map(line)));
}

const mergedBy = (verdict) => [
  ["By ", h("bdi", verdict.by), `, ${when(verdict.at)}. `],
  link(() => openMatch(verdict), "Compare or undo"),
];

const from = (sources) => sources.length > 0 && h("span.hint", " · ", h("bdi", sources.join(", ")));

function completeness({ watched, watched_in: sources, watched_means: meaning }) {
  const jobs = (stated) => watched.filter((each) => each.stated === stated).map((each) => each.job);
  const grounds = [
    sources.length > 0 && ["Stated for ", h("bdi", sources.join(", ")), ". "],
    !sources.length && jobs(true).length > 0 && `Stated when job ${jobs(true).join(", ")} was scored. `,
    jobs(false).length > 0 &&
      `Worked out by job ${jobs(false).join(", ")} from the shape of the record, which can be wrong.`,
  ].filter(Boolean);
  return grounds.length > 0 && card("Ties taken as fully recorded (“watched”)", meaning, h("p", grounds));
}

function attributes({ id, aliases, sources, attributes: stated }) {
  const rows = [["id", [id]], ["also known as", aliases], ...stated, ["sources", sources]];
  const given = rows.filter(([, values]) => values.length);
  return h(
    "dl",
    given.map(([name, values]) => [h("dt", name), h("dd", h("bdi", values.join(", ")))]),
  );
}

function find() {
  load(byId("found"), async () => {
    if (search.value.trim()) return searchResults(search.value, openEntity);
    if (recent.length) return [h("p.over", "Recently opened"), rows(recent, openEntity)];
    learn(await get("standing"));
    return onceLoaded("Find someone", "Type any part of a name or an alias, or a whole id.");
  });
}

/** `choose` is given the key of the one who is picked. */
export async function searchResults(text, choose) {
  const found = await get("people", { search: text });
  if (!found.length) return onceLoaded("Nobody has that name or id", "Try fewer words, or a part of the name.");
  return [
    found.length > MOST_LISTED && h("p.over", `More than ${MOST_LISTED} fit. Type more of the name.`),
    rows(found.slice(0, MOST_LISTED), choose),
  ];
}

const rows = (entities, choose) => h("ul.rows", entities.map((entity) => match(entity, choose)));

function match({ key, name, id, mark, is_person: isPerson, watched }, choose) {
  return h(
    "li",
    h(
      "button.row.match",
      { onclick: () => choose(key) },
      h(isPerson ? "span.dot" : "span.dot.group"),
      h(
        "span.names",
        h("bdi", name),
        (mark ?? id) !== name && h("bdi.hint", mark ?? id),
        watched.length > 0 && h("span.hint", "Ties taken as fully recorded"),
      ),
    ),
  );
}

/** `j` and `k`, among those who were found. */
export function stepFound(by) {
  const all = [...byId("found").querySelectorAll(".row")];
  all[all.indexOf(document.activeElement) + by]?.focus();
}

search.addEventListener("input", debounced(find));
byId("back-to-finder").addEventListener("click", () => go({ view: "people" }));
