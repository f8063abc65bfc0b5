// One lead: its reason, track record, picture, terms and facts.

import { get } from "./api.js";
import { lineSample } from "./chart/marks.js";
import { byId, card, fill, h, later, meter } from "./dom.js";
import { pairPicture, sentence, termChart } from "./pictures.js";
import { chartLink, entityLink, link, openLeadsOf, openMatch } from "./places.js";
import { timeline } from "./timeline.js";
import { VERDICTS, isForecast, kindWords, number, scoreText, when } from "./words.js";

export const leadPage = (row, found) => [
  heading(row, found),
  found.lead?.ties && following(found),
  found.ends && evidence(found, row.job),
];

/** Between the top of a lead or match and its facts, which lie below the fold on a laptop. */
export function toggleFacts() {
  const article = byId("lead");
  article.focus();
  if (article.scrollTop) article.scrollTop = 0;
  else article.querySelector(".points, .compared")?.parentElement.scrollIntoView();
}

function heading(row, { ends, lead, account, verdict, other_leads: others }) {
  const [a, b] = ends?.map(entityLink) ?? [h("bdi", row.a_name), h("bdi", row.b_name)];
  const onlyTies = lead?.ties && !lead.is_proposed;
  const what = onlyTies ? "ties" : ends && !ends[1].is_person ? "link to a group" : "tie";
  const confirmed = verdict?.verdict === "confirmed";
  const open = lead && (isForecast(lead) ? "Forecast of a first contact" : `Possible ${what}`);
  const standing = confirmed ? `Confirmed ${what}` : open || "Former lead";
  const kind = confirmed ? verdict.kind : lead?.kind;
  const gone = ends
    ? "The current run does not list this as a lead."
    : "One or both are no longer in the graph.";
  return h(
    "header.lead",
    h(
      "div",
      h("p.over", standing, kind && ` · ${kindWords(kind)}`),
      h("h2", a, h("span.and", onlyTies ? " and the people of " : " and "), b),
      h("p.why", account?.why ? sentence(account.why) : `${gone} A verdict on the pair stays until it is undone.`),
      !lead && verdict?.score != null && h("p.hint", `It scored ${scoreText(verdict.score)} when it was judged.`),
      lead?.guess &&
        !lead.ties &&
        h("p.hint", "It stands or falls with a wider guess: ", h("bdi", lead.guess), "."),
      lead?.same_person &&
        h("p.notice", SAME_PERSON, link(() => openMatch(row), "Compare the two records")),
      others.length > 0 &&
        h("p.hint", "Also a lead as ", others.map(otherLead), ". One verdict covers the pair."),
      ends && h("p", chartLink(...ends)),
    ),
    lead && trackRecord(lead),
  );
}

const SAME_PERSON = "These may be two records of one person. Confirming would record a tie between two people. ";

function otherLead(lead, at) {
  const onclick = () => dispatchEvent(new CustomEvent("choose", { detail: lead }));
  const what = isForecast(lead) ? "a forecast" : kindWords(lead.kind);
  return [at > 0 && ", ", link(onclick, `${what} (${scoreText(lead.score)})`)];
}

function trackRecord({ score, chance, band_sentence: trial, rank, job, first_seen: seen }) {
  return h(
    "div.record",
    h("p.figures", h("span", h("strong", scoreText(score)), " score")),
    meter(score),
    h("p.hint", chance, " ", trial),
    h("p.hint", { title: `First seen ${when(seen)}` }, `Rank ${number(rank)} among all pairs of job “${job}”`),
  );
}

/** A guess's pairs, each of which can be opened and judged by itself. */
function following({ lead, evidenced: [, typical] }) {
  const chip = ({ key, name, kind, score, verdict }) => {
    const detail = { a_key: lead.a_key, a_name: lead.a_name, b_key: key, b_name: name, kind, job: lead.job };
    return h(
      "li",
      link(() => dispatchEvent(new CustomEvent("choose", { detail })), h("bdi", name)),
      ` ${verdict ? VERDICTS[verdict.verdict] : scoreText(score)}`,
    );
  };
  const settles = lead.is_proposed
    ? "A verdict here is on the link to the group, and settles them all."
    : "A verdict here goes to each of these ties, and says nothing of who took part.";
  return card(
    lead.is_proposed ? "The ties that would follow" : "The ties",
    [settles, " The score and evidence are those of the middle one, with ", h("bdi", typical.name), "."],
    h("ul.chips.following", lead.ties.map(chip)),
  );
}

function evidence({ lead, account, evidenced: ends, timeline: dated }, job) {
  // The terms need the model, which is slow to open and may be elsewhere. The rest does not wait for them.
  const against = h("div");
  const showAgainst = (lines) =>
    fill(against, lines.length ? told(lines) : h("p.hint", "Nothing in the facts below. That is no proof."));
  showAgainst(account.against);
  const scored = async () => {
    const found = await get("terms", { a: ends[0].key, b: ends[1].key, job });
    showAgainst(found.against);
    return terms(found);
  };
  const onlyTheirs = ends.map((end) => link(() => openLeadsOf(end), "Only leads of ", h("bdi", end.name)));
  return [
    h(
      "div.columns",
      card("What joins them", sentence(account.claim), pairPicture(account)),
      h(
        "div.stacked",
        lead && card("Why this score", null, later(scored)),
        card("What speaks against it", null, against),
        card("What to check next", null, told(account.checks)),
      ),
    ),
    card("Recorded facts and their sources", null, facts(account)),
    dated.shown > 0 && card("Timeline", "Their dated facts, and those with what they share.", timeline(dated)),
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

const told = (lines) => h("ul.told", lines.map((line) => h("li", sentence(line))));

function facts({ points }) {
  if (!points.length) return h("p.hint", "No short chain of recorded facts joins them.");
  const cited = ({ basis, wording, citation, behind = [] }) =>
    h(
      "li",
      h(
        "div.cited",
        lineSample({ basis }),
        h("span", sentence(wording)),
        h("small", behind.length ? "Derived from the facts below, and not stated" : sentence(citation)),
      ),
      behind.length > 0 && h("ul", behind.map(cited)),
    );
  return h(
    "div.points",
    points.map((point) => [
      h("h4", h("span", sentence(point.title)), point.named && h("small", "Named in the reason")),
      h("ul", [...point.facts, ...point.attributes].map(cited)),
    ]),
  );
}
