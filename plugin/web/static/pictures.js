// The pictures. Each sort of line has the stroke that it has on the chart, so that no colour is needed.

import { BASES, lineSample } from "./chart/marks.js";
import { h } from "./dom.js";
import { endOf, entityLink, link, named } from "./places.js";
import { capital, counted, isForecast, kindWords, number, scoreText, signed } from "./words.js";

const MOST_TERMS = 6;
const MOST_SPOKES = 12;

const dot = (entity) => h(entity.is_person ? "span.dot" : "span.dot.group");

/** The server marks each name that is written from right to left, so that it cannot turn its sentence round. */
export const sentence = (text) => text.split(/[\u2068\u2069]/).map((part, at) => (at % 2 ? h("bdi", part) : part));

/** As long as its box, across or down. */
const stroke = (basis, d = "M0,4H2000") =>
  h(`svg.wire.line.${basis}`, { "aria-hidden": true }, h("path.stroke", { d }), h("path.core", { d }));

function legend(bases) {
  const drawn = Object.keys(BASES).filter((basis) => bases.includes(basis));
  return h(
    "p.legend",
    drawn.map((basis) => h("span", lineSample({ basis }), BASES[basis].means)),
    h("span", dot({ is_person: true }), "Person"),
    h("span", dot({}), "Group, place or event"),
  );
}

/** A ladder: the two ends are its rails, and each way from one to the other is a rung. */
export function pairPicture({ nodes, lines, points, counts }) {
  const [a, b] = nodes;
  const label = ({ basis, label: text, score }) =>
    basis === "predicted"
      ? h("span.guess", `${text}? `, h("span.unbroken", scoreText(score)))
      : h("span.label", sentence(text), basis !== "stated" && ` (${basis})`);
  const step = (x, y, way) =>
    h(
      `div.step.${way}`,
      lines
        .filter((line) => [x, y].every((key) => key === line.a || key === line.b))
        .map((line) => h("div", label(line), stroke(line.basis, way === "down" ? "M4,0V2000" : undefined))),
    );
  const node = (key) => {
    const entity = nodes.find((each) => each.key === key);
    return h("span.node", dot(entity), entityLink(entity));
  };
  const rung = ({ between }) =>
    h(
      "li",
      step(a.key, between[0], "first"),
      between.map((key, at) => [at > 0 && step(between[at - 1], key, "down"), node(key)]),
      step(between.at(-1), b.key, "last"),
    );
  const ways = points.filter(({ between }) => between.length > 0);
  return h(
    "figure.ladder",
    h("div.ends", entityLink(a), entityLink(b)),
    h("div.span", dot(a), dot(b)),
    h("div.rails", step(a.key, b.key, "across"), h("ul", ways.map(rung))),
    h(
      "figcaption",
      counts.map((count) => h("p.hint", `${number(count.number)} ${count.what}.`)),
      h("p.hint", ways.length ? drawnWords(ways) : "No short chain through others joins them."),
      legend(lines.map((line) => line.basis)),
    ),
  );
}

function drawnWords(ways) {
  const cited = ways.filter((way) => way.named).length;
  if (!cited) return `Drawn: ${counted(ways.length, "way")} between them.`;
  const others = ways.length > cited ? `, then ${counted(ways.length - cited, "other")}` : "";
  return `Drawn: the ${counted(cited, "way")} that the reason names${others}.`;
}

/** Known ties on the left and leads on the right. A hub shows a few of each kind, and counts the rest. */
export function neighbourhoodPicture(person, openLead) {
  const known = spokes(person.ties);
  const leads = person.leads.leads.slice(0, MOST_SPOKES);
  const tie = ({ kind, basis, other, more }) =>
    h(
      "li",
      entityLink(other),
      h(
        "small",
        kindWords(kind),
        other.through && [", through ", h("bdi", other.through)],
        basis !== "stated" && ` (${basis})`,
        more > 0 && ` (+${number(more)} more)`,
      ),
      dot(other),
      stroke(basis),
    );
  const guess = (lead) =>
    h(
      "li",
      stroke("predicted"),
      h("span.dot.open"),
      link(() => openLead(lead), named(endOf(lead, lead.a_key === person.key ? "b" : "a"))),
      h("small", isForecast(lead) ? "forecast " : `${kindWords(lead.kind)}? `, h("span.unbroken", scoreText(lead.score))),
    );
  return h(
    "figure.fan",
    h(
      "div.sides",
      h("ul.known", { "aria-label": "Known ties" }, known.map(tie)),
      h("span.centre", { title: person.name }, dot(person)),
      h("ul.guessed", { "aria-label": "Leads" }, leads.map(guess)),
    ),
    h("figcaption", legend([...known.map(({ basis }) => basis), leads.length > 0 && "predicted"])),
  );
}

function spokes(ties) {
  const shares = ties.map(() => 0);
  for (let round = 0, left = MOST_SPOKES; round < MOST_SPOKES; round++) {
    ties.forEach(({ total }, at) => {
      if (round < total && left-- > 0) shares[at]++;
    });
  }
  return ties.flatMap(({ kind, basis, total, others }, at) =>
    others
      .slice(0, shares[at])
      .map((other, place) => ({ kind, basis, other, more: place + 1 === shares[at] && total - shares[at] })),
  );
}

/** `terms` begins with the baseline, and the rest come largest first. */
export function termChart({ terms: [baseline, ...terms], log_odds: total }) {
  const small = terms.length > MOST_TERMS ? terms.splice(MOST_TERMS - 1) : [];
  const rest = {
    term: counted(small.length, "smaller term"),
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
