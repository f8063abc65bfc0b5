// One lead: its reason, track record, picture, terms and facts.

import { get } from "./api.js";
import { byId, card, empty, h, later, load, meter, table } from "./dom.js";
import { pairPicture, termChart } from "./pictures.js";
import { endOf, entityLink, link, openLeadsOf } from "./places.js";
import { capital, kindWords, number, percent, scoreText, when } from "./words.js";

// Long enough that holding a key down does not ask for every lead that it passes.
const PAUSE_MILLISECONDS = 50;
const ENOUGH_FOR_A_SHARE = 20;

/** Tells listeners which pair is on screen, or null. A verdict is only ever on the pair on screen. */
const announce = (detail) => dispatchEvent(new CustomEvent("pair", { detail }));

export function showLead(row, waiting = false) {
  announce(null);
  load(byId("lead"), async (isLatest) => {
    if (!row) return waiting ? null : empty("No lead is chosen");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    const asked = { a: row.a_key, b: row.b_key, job: row.job };
    const found = isLatest() && (await get("pair", asked));
    if (!isLatest()) return null;
    announce({ ...row, kind: found.lead?.kind ?? row.kind, verdict: found.verdict });
    byId("lead").scrollTop = 0;
    return [heading(row, found), found.ends && evidence(found, asked)];
  });
}

/** Between the top of the lead and its facts, which lie below the fold on a laptop. */
export function toggleFacts() {
  const article = byId("lead");
  article.focus();
  if (article.scrollTop) article.scrollTop = 0;
  else article.querySelector(".table")?.parentElement.scrollIntoView();
}

function heading(row, { ends, lead, other_leads: others }) {
  const [a, b] = ends?.map(entityLink) ?? [h("bdi", row.a_name), h("bdi", row.b_name)];
  const group = ends && !ends[1].is_person;
  const gone = ends
    ? "The current run does not list this as a lead."
    : "One or both are no longer in the graph.";
  return h(
    "header.lead",
    h(
      "div",
      h(
        "p.over",
        lead ? `Possible ${group ? "link to a group" : "tie"} · ${kindWords(lead.kind)}` : "Former lead",
      ),
      h("h2", a, h("span.and", " and "), b),
      h("p.why", lead ? lead.why : `${gone} A verdict on the pair stays until it is undone.`),
      lead?.same_person && h("p.notice", SAME_PERSON),
      others.length > 0 &&
        h("p.hint", "Also a lead as ", others.map(otherLead), ". One verdict covers the pair."),
    ),
    lead && trackRecord(lead),
  );
}

const SAME_PERSON =
  "The names are nearly the same. If this is one person, load a table of aliases to merge " +
  "the two records; confirming would record a tie between two people.";

function otherLead(lead, at) {
  const onclick = () => dispatchEvent(new CustomEvent("choose", { detail: lead }));
  return [at > 0 && ", ", link(onclick, `${kindWords(lead.kind)} (${scoreText(lead.score)})`)];
}

function trackRecord({ score, band, band_sentence: sentence, rank, job, first_seen: seen }) {
  const few = band?.leads < ENOUGH_FOR_A_SHARE;
  const share = band && band.right / band.leads;
  return h(
    "div.record",
    h(
      "p.figures",
      h("span", h("strong", scoreText(score)), " score"),
      band &&
        h("span", h("strong", few ? `${band.right} of ${band.leads}` : percent(share)), " right in tests"),
    ),
    band && meter(share),
    h("p.hint", sentence, few && " So few are only a rough guide."),
    h("p.hint", { title: `First seen ${when(seen)}` }, `Rank ${number(rank)} in job “${job}”`),
  );
}

function evidence(found, asked) {
  const onlyTheirs = found.ends.map((end) =>
    link(() => openLeadsOf(end), "Only leads of ", h("bdi", end.name)),
  );
  return [
    h(
      "div.columns",
      card("What joins them", null, pairPicture(found)),
      found.lead &&
        card(
          "Why this score",
          null,
          later(async () => terms(await get("terms", asked))),
        ),
    ),
    card("Recorded facts and their sources", null, facts(found)),
    h("p.links", onlyTheirs),
  ];
}

function terms(found) {
  const shared = found.shared_attributes.slice(0, 12).map((text) => h("li", h("bdi", text)));
  return [
    termChart(found),
    shared.length > 0 && [h("h4", "Shared attributes, rarest first"), h("ul.chips", shared)],
  ];
}

function facts({ facts: rows, ends }) {
  if (!rows.length) return h("p.hint", "No recorded fact joins them.");
  const nearness = (fact) => ends.filter(({ key }) => key === fact.a_key || key === fact.b_key).length;
  const cells = rows
    .toSorted((x, y) => nearness(y) - nearness(x))
    .map((fact) => [
      entityLink(endOf(fact, "a")),
      [capital(kindWords(fact.type)), fact.occurrences > 1 && ` (${number(fact.occurrences)} times)`],
      entityLink(endOf(fact, "b")),
      sourceOf(fact),
    ]);
  return table(["From", "Fact", "To", "Source"], cells);
}

function sourceOf({ source, sheet, row, through }) {
  if (source === "derived") return ["Derived from ", h("bdi", [through ?? "other facts"].flat().join(", "))];
  const name = source === "analyst" ? "An analyst’s verdict" : (source ?? "Your graph");
  return [h("bdi", name), sheet != null && `, sheet ${sheet}`, row != null && `, row ${row}`];
}
