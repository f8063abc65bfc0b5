// The pictures. Recorded ties are solid lines and predicted ones dashed, so that no colour is needed.

import { h } from "./dom.js";
import { entityLink, link } from "./places.js";
import { capital, kindWords, number, scoreText, signed } from "./words.js";

const MOST_RUNGS = 5;
const MOST_TERMS = 6;
const MOST_SPOKES = 12;

const dot = (entity) => h(entity.is_person ? "span.dot" : "span.dot.group");
const node = (entity) => h("span.node", dot(entity), entityLink(entity));

function legend() {
  return h(
    "p.legend",
    h("span", h("span.sample"), "recorded"),
    h("span", h("span.sample.predicted"), "predicted"),
    h("span", dot({ is_person: true }), "person"),
    h("span", dot({}), "group, place or event"),
  );
}

/** A ladder: the two ends are its rails, and each chain of recorded ties between them is a rung. */
export function pairPicture({ ends, lead, chains, shared, facts }) {
  const [a, b] = ends;
  const kindsBetween = (x, y) => {
    const between = facts.filter((fact) =>
      [x.key, y.key].every((key) => key === fact.a_key || key === fact.b_key),
    );
    return [...new Set(between.map((fact) => fact.role))].join(", ");
  };
  const step = (x, y) => h("span.step", { title: kindsBetween(x, y) }, h("span", kindsBetween(x, y)));
  const rung = (between) =>
    h(
      between.length > 1 ? "li.long" : "li",
      [...between, b].map((entity, at) => [step(between[at - 1] ?? a, entity), entity !== b && node(entity)]),
    );
  const drawn = chains.slice(0, MOST_RUNGS);
  const rungs = [...(kindsBetween(a, b) ? [[]] : []), ...drawn].map(rung);
  const guess = lead && h("span.guess", `${kindWords(lead.kind)}? ${scoreText(lead.score)}`);
  return h(
    "figure.ladder",
    h("div.ends", entityLink(a), entityLink(b)),
    h("div.span", dot(a), lead && [h("span.predicted"), guess, h("span.predicted")], dot(b)),
    rungs.length > 0 ? h("ul", rungs) : h("p.hint", "No short chain of recorded ties joins them."),
    h(
      "figcaption",
      shared > drawn.length &&
        h("p.hint", `${drawn.length} of the ${number(shared)} that both are linked to.`),
      legend(),
    ),
  );
}

/** Known ties on the left and leads on the right. A hub shows a few of each kind, and counts the rest. */
export function neighbourhoodPicture(person, openLead) {
  const known = spokes(person.ties).map(({ kind, other, more }) =>
    h(
      "li",
      h("small", kindWords(kind), more > 0 && ` (+${number(more)} more)`),
      entityLink(other),
      dot(other),
    ),
  );
  const leads = person.leads.leads.slice(0, MOST_SPOKES).map((lead) =>
    h(
      "li",
      h("span.dot.open"),
      link(() => openLead(lead), h("bdi", lead.a_key === person.key ? lead.b_name : lead.a_name)),
      h("small", `${kindWords(lead.kind)}? ${scoreText(lead.score)}`),
    ),
  );
  return h(
    "figure.fan",
    h(
      "div.sides",
      h("ul.known", { "aria-label": "Recorded ties" }, known),
      wires(known.length, leads.length),
      h("span.centre", { title: person.name }, dot(person)),
      h("ul.guessed", { "aria-label": "Leads" }, leads),
    ),
    h("figcaption", legend()),
  );
}

function spokes(ties) {
  const shares = ties.map(() => 0);
  for (let round = 0, left = MOST_SPOKES; round < MOST_SPOKES; round++) {
    ties.forEach(({ total }, at) => {
      if (round < total && left-- > 0) shares[at]++;
    });
  }
  return ties.flatMap(({ kind, total, others }, at) =>
    others
      .slice(0, shares[at])
      .map((other, place) => ({ kind, other, more: place + 1 === shares[at] && total - shares[at] })),
  );
}

function wires(left, right) {
  const rows = Math.max(left, right, 1);
  const side = (count, x, selector) =>
    Array.from({ length: count }, (_, at) => {
      const y = at + 0.5 - count / 2;
      return h(selector, { d: `M0 0 C${x / 2} 0 ${x / 2} ${y} ${x} ${y}` });
    });
  const frame = { viewBox: `-1 ${-rows / 2} 2 ${rows}`, preserveAspectRatio: "none", "aria-hidden": true };
  return h("div.wires", h("svg", frame, side(left, -1, "path"), side(right, 1, "path.predicted")));
}

/** `terms` begins with the baseline, and the rest come largest first. */
export function termChart({ terms: [baseline, ...terms], log_odds: total }) {
  const small = terms.length > MOST_TERMS ? terms.splice(MOST_TERMS - 1) : [];
  const rest = {
    term: `${small.length} smaller terms`,
    log_odds: small.reduce((sum, term) => sum + term.log_odds, 0),
  };
  const values = [0, rest.log_odds, ...[...terms, ...small].map((term) => term.log_odds)];
  const [low, range] = [Math.min(...values), Math.max(...values) - Math.min(...values) || 1];
  const along = (value) => `${(100 * value) / range}%`;
  const bar = (value) => [
    h(value < 0 ? "span.bar.against" : "span.bar", {
      style: { left: along(Math.min(value, 0) - low), width: along(Math.abs(value)) },
    }),
    h("span.axis", { style: { left: along(-low) } }),
  ];
  const line = (selector, { term, detail, log_odds: value }, drawn = true) =>
    h(
      selector,
      h("span.name", term, detail && h("small", capital(detail))),
      h("span.track", drawn && bar(value)),
      h("span.value", signed(value)),
    );
  return h(
    "figure.terms",
    line("div.term.sum", { ...baseline, term: "Baseline for any pair", detail: "" }, false),
    terms.map((term) => line("div.term", term)),
    small.length > 0 &&
      h(
        "details",
        line("summary.term", rest),
        small.map((term) => line("div.term", term)),
      ),
    line("div.term.sum.total", { term: "Sum: the score’s log-odds", log_odds: total }, false),
    h(
      "figcaption.hint",
      "Solid bars to the right make the tie likelier; hatched bars to the left, less likely.",
    ),
  );
}
