// The runs: how good each job's leads were on hidden ties, what changed, and what the audit finds.

import { get } from "./api.js";
import { byId, card, h, later, load, table, withCode } from "./dom.js";
import { notScored } from "./empty.js";
import { overview, refreshOverview } from "./overview.js";
import { endOf, entityLink, place, remember } from "./places.js";
import { capital, counted, kindWords, number, scoreText, when } from "./words.js";

const CHANGES = {
  new: "New",
  gone: "Gone",
  risen: "Risen",
  fallen: "Fallen",
  confirmed: "Since recorded or confirmed",
  rejected: "Rejected",
};

const page = byId("runs");

export function showRuns() {
  const make = async () => {
    const { current, history, large } = await get("runs");
    await refreshOverview();
    return [
      current.length ? [h("h2", "Latest runs"), h("div.jobs", current.map(job))] : notScored("Nothing has been scored"),
      overview.has_data && [
        h("h2", "Data check"),
        card("The audit’s findings", "Faults in the data that can make false leads.", large ? whenAsked() : later(findings)),
      ],
      history.length > 0 && [h("h2", "History"), card("Every run that is kept", null, pastRuns(history))],
    ];
  };
  load(page, make, scrollBack);
}

// Back finds the page as it was left: the same lists open, and scrolled as far.
const scrollBack = () => (page.scrollTop = place().scrolled ?? 0);
page.addEventListener("click", () => remember("runs", { scrolled: page.scrollTop }), { capture: true });

function keptOpen(details, name) {
  details.open = Boolean(place().opened?.[name]);
  if (details.open) requestAnimationFrame(scrollBack);
  details.firstChild.addEventListener("click", () => remember("runs", { opened: { ...place().opened, [name]: !details.open } }));
  return details;
}

function job(run) {
  const about =
    `${counted(run.leads, "lead")} among ${number(run.people)} people, ${when(run.started)}. ` +
    `Kinds predicted: ${run.predicted.map(kindWords).join(", ")}.`;
  return card(
    [`Job ${run.job} `, run.out_of_date && h("span.tag.unsure", "Out of date")],
    about,
    run.out_of_date && h("p.notice", withCode(run.out_of_date)),
    run.quality.recording && h("p", withCode(run.quality.recording)),
    run.watched?.groups.map((group) => watched(run, group)),
    h("p", withCode(run.sentence)),
    run.trial.length > 0 && table(["Score in that trial", "Other pairs that proved right"], run.trial),
    run.left_out.length > 0 && h("p.hint", `Left out as evidence: ${run.left_out.join(", ")}.`),
    h("h4", "Since the run before"),
    run.first ? h("p.hint", "There is no earlier run to compare with.") : later(() => changes(run.job)),
  );
}

function watched(run, { name: stated, total, rows }) {
  return folded(
    `People with fully recorded ties, ${stated ? "as stated" : "as worked out"}`,
    { total, rows, advice: run.watched.meaning },
    h(
      "ul.chips",
      rows.map((person) => h("li", entityLink(person))),
    ),
    `tiefinder runs show ${run.id} --json`,
  );
}

function folded(title, { total, rows, advice }, content, command) {
  const details = h(
    "details",
    h("summary", title, h("span.tally", number(total))),
    advice && h("p.hint", withCode(advice)),
    content,
    total > rows.length && h("p.hint", withCode(`The first ${rows.length}. \`${command}\` has them all.`)),
  );
  return keptOpen(details, `${title} ${command}`);
}

async function changes(name) {
  const groups = await get("changes", { job: name });
  if (!groups.length) return h("p.hint", "Nothing changed.");
  const cells = (row) => [
    [entityLink(endOf(row, "a")), " and ", entityLink(endOf(row, "b"))],
    scoreText(row.old_score),
    scoreText(row.new_score),
  ];
  return groups.map((group) =>
    folded(
      CHANGES[group.name],
      group,
      table(["Pair", "Before", "Now"], group.rows.map(cells)),
      `tiefinder runs diff --job ${name} --json`,
    ),
  );
}

// The audit reads the whole graph, so it is asked for once for each run or load.
const audits = new Map();

// On a large graph it can take minutes, and slows the rest of the desk meanwhile.
function whenAsked() {
  if (audits.has(overview.edition)) return later(findings);
  const offer = h(
    "div",
    h("p.hint", "The audit reads the whole graph, which can take minutes on a large one."),
    h("button", { onclick: () => offer.replaceWith(later(findings)) }, "Run the audit"),
  );
  return offer;
}

async function findings() {
  const { edition } = overview;
  if (!audits.has(edition)) audits.set(edition, get("audit"));
  const groups = await audits.get(edition).catch((error) => {
    audits.delete(edition);
    throw error;
  });
  if (!groups.length) return h("p", "The audit found nothing.");
  const cells = ({ subject, detail }) => [h("bdi", subject), withCode(detail)];
  return groups.map((group) =>
    folded(
      capital(kindWords(group.name)),
      group,
      table(["Subject", "Finding"], group.rows.map(cells)),
      "tiefinder audit --json",
    ),
  );
}

function pastRuns(history) {
  const cells = (run) => [
    when(run.started),
    run.job,
    [capital(run.outcome), run.error && withCode(`: ${run.error}`)],
    number(run.leads),
    run.id,
  ];
  return table(["Started", "Job", "Outcome", "Leads", "Run"], history.map(cells));
}
