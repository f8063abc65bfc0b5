// The form above the queue.

import { byId, debounced, fill, h } from "./dom.js";
import { subject } from "./subjects.js";
import { capital, kindWords, number } from "./words.js";

const form = byId("filters");
const fields = form.elements;
const UNFILTERED = { search: "", kind: "", score: "", new: false, verdict: "none" };

let only = null;
let changed;

export function onFiltersChanged(action) {
  changed = action;
  const soon = debounced(action);
  form.addEventListener("input", ({ target }) => (target.matches("select") ? action() : soon()));
}

/** What `restoreFilters` takes. */
export function filterState() {
  const values = Object.keys(UNFILTERED).map((name) => [name, fields[name].value]);
  return { filters: { ...Object.fromEntries(values), new: fields.new.checked }, only };
}

export function restoreFilters(state) {
  const filters = { ...UNFILTERED, ...state.filters };
  fields.search.ariaLabel = `Search ${subject().many}`;
  fields.new.parentElement.hidden = !subject().fields.includes("new");
  offerKinds(filters.kind);
  offerVerdicts({});
  for (const name of ["search", "score", "verdict"]) fields[name].value = filters[name];
  fields.new.checked = filters.new;
  keepTo(state.only ?? null);
}

/** Scores run from 0 to 1, so 50 is taken as 50%. */
export const leastScore = (typed) => Math.min(Math.max(typed > 1 ? typed / 100 : Number(typed), 0), 1);

export function filterParameters() {
  const { filters } = filterState();
  return { ...filters, score: leastScore(filters.score), person: only?.key ?? "" };
}

export function isFiltered() {
  const { filters } = filterState();
  return Boolean(only) || Object.keys(UNFILTERED).some((name) => filters[name] !== UNFILTERED[name]);
}

export function clearFilters() {
  restoreFilters({});
  changed();
}

function keepTo(person) {
  only = person;
  const onclick = () => {
    keepTo(null);
    changed();
  };
  const title = `Show everyone’s ${subject().many}`;
  fill(
    byId("only"),
    only && h("button", { type: "button", onclick, title }, "Only ", h("bdi", only.name), " ✕"),
  );
}

/** With how many pairs have each verdict. */
export function offerChoices(counts) {
  offerKinds(fields.kind.value);
  offerVerdicts(counts);
}

function offerKinds(chosen) {
  const kinds = [...new Set(["", ...subject().kinds(), chosen])];
  offer(fields.kind, kinds, (kind) => capital(kindWords(kind)) || "Any kind", chosen);
}

function offerVerdicts(counts) {
  const verdicts = Object.values(subject().buttons).flatMap(({ verdict }) => verdict ?? []);
  const name = (value) =>
    ({ none: "To review", all: "All" })[value] ?? `${capital(value)} (${number(counts[value] ?? 0)})`;
  offer(fields.verdict, ["none", ...verdicts, "all"], name, fields.verdict.value);
}

function offer(select, values, name, chosen) {
  // Rebuilding the list would close it under the analyst's hand.
  if (String(values) !== String([...select.options].map((option) => option.value)))
    fill(select, values.map((value) => h("option", { value })));
  for (const option of select.options) if (option.text !== name(option.value)) option.text = name(option.value);
  if (select.value !== chosen) select.value = chosen;
}
