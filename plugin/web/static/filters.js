// The form above the queue.

import { byId, debounced, fill, h } from "./dom.js";
import { overview } from "./overview.js";
import { capital, kindWords, number } from "./words.js";

const form = byId("filters");
const fields = form.elements;
const UNFILTERED = { search: "", kind: "", score: "", new: false, verdict: "none" };

let only = null;
let changed;

export function onFiltersChanged(action) {
  changed = action;
  form.addEventListener(
    "input",
    debounced(() => form.reportValidity() && action()),
  );
}

/** What `restoreFilters` takes. */
export function filterState() {
  const values = Object.keys(UNFILTERED).map((name) => [name, fields[name].value]);
  return { filters: { ...Object.fromEntries(values), new: fields.new.checked }, only };
}

export function restoreFilters(state) {
  const filters = { ...UNFILTERED, ...state.filters };
  offerKinds(filters.kind);
  for (const name of ["search", "score", "verdict"]) fields[name].value = filters[name];
  fields.new.checked = filters.new;
  keepTo(state.only ?? null);
}

export function filterParameters() {
  const { filters } = filterState();
  return { ...filters, score: Number(filters.score), person: only?.key ?? "" };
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
  const title = "Show everyone’s leads";
  fill(
    byId("only"),
    only && h("button", { type: "button", onclick, title }, "Only ", h("bdi", only.name), " ✕"),
  );
}

function offerKinds(chosen) {
  const kinds = [...new Set(["", ...overview.kinds, chosen])];
  // Rebuilding the list would close it under the analyst's hand.
  if (String(kinds) !== String([...fields.kind.options].map((option) => option.value))) {
    fill(
      fields.kind,
      kinds.map((value) => h("option", { value }, capital(kindWords(value)) || "Any kind")),
    );
  }
  if (fields.kind.value !== chosen) fields.kind.value = chosen;
}

addEventListener("overview", () => {
  offerKinds(fields.kind.value);
  for (const option of fields.verdict.querySelectorAll("[data-name]")) {
    const text = `${option.dataset.name} (${number(overview.verdicts[option.value] ?? 0)})`;
    if (option.text !== text) option.text = text;
  }
});
