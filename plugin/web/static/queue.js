// The queue: a page of leads or matches, one of which is chosen.

import { lineSample } from "./chart/marks.js";
import { byId, fill, h, load, meter } from "./dom.js";
import { empty } from "./empty.js";
import {
  clearFilters,
  filterParameters,
  filterState,
  isFiltered,
  offerChoices,
  onFiltersChanged,
  restoreFilters,
} from "./filters.js";
import { hasDraft, keyOf, loneNote } from "./notes.js";
import { showing } from "./overview.js";
import { endOf, go, named, place, remember } from "./places.js";
import { subject } from "./subjects.js";
import { capital, number, scoreText, verdictTag } from "./words.js";

// Long enough that holding a key down does not ask for every item that it passes.
const PAUSE_MILLISECONDS = 50;

let listed = { rows: [], page: 1, pages: 1, listing: "" };
let chosen = null;
// While a page is on its way: the moves that were asked for meanwhile.
let held = null;

const chosenAt = () => listed.rows.findIndex((row) => keyOf(row) === keyOf(chosen));
const first = (rows) => rows[0];
const isWaiting = (row) => !row.verdict && !row.settled;

/** Tells the verdict bar what is chosen, and whether its evidence is on screen. */
const announce = (item, shown) =>
  dispatchEvent(new CustomEvent("pair", { detail: { item, shown, isEmpty: !item && !held } }));

export function showQueue(state) {
  const { one, many } = subject();
  byId("queue").parentElement.ariaLabel = `Queue of ${many}`;
  byId("lead").parentElement.ariaLabel = `The chosen ${one}`;
  if (listed.view !== state.view) {
    listed = { rows: [], page: 1, pages: 1, listing: "", view: state.view };
    for (const id of ["queue", "expected", "count"]) fill(byId(id));
  }
  held = null;
  restoreFilters(state);
  setOpen(state.open);
  list(state.page ?? 1, state.listing ?? "", (rows) => state.chosen ?? rows[0]);
}

async function fetchPage(page, listing) {
  const [{ view }, { many }] = [place(), subject()];
  const found = await subject().page({ ...filterParameters(), page, listing });
  return { ...found, view, rows: found[many].map((row) => ({ ...row, view })) };
}

function list(page, listing, pick) {
  held ??= [];
  announce(null, false);
  load(byId("lead"), () => null);
  const make = async (isLatest) => {
    held ??= [];
    const found = await fetchPage(page, listing);
    if (!isLatest() || found.view !== place().view) return null;
    const { view, edition, rows } = (listed = found);
    const filters = filterState();
    remember(view, { ...filters, page: found.page, listing: found.listing });
    showing(subject(), edition, () => go({ view, ...filters }));
    showFigures();
    const moves = held;
    held = null;
    choose(pick(rows) ?? null);
    for (const again of moves) again();
    if (!rows.length) return nothingListed();
    return [h("ol.rows", rows.map(row)), found.page === found.pages && h("p.end", "End of the list")];
  };
  load(byId("queue"), make, () => {
    held = null; // what was held for a page that failed is dropped
    markChosen();
  });
}

function nothingListed() {
  if (!isFiltered()) return subject().nothing(listed);
  return empty(`No ${subject().many} fit`, h("button", { onclick: clearFilters }, "Clear the filters"));
}

function showFigures() {
  const { page, pages, total } = listed;
  const things = total === 1 ? subject().one : subject().many;
  byId("count").textContent = `${number(total)} ${things} · page ${number(page)} of ${number(pages)}`;
  byId("expected").textContent = subject().above(listed) || "";
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
  // With nothing to list or to filter, the next step has the screen to itself.
  byId("queues").classList.toggle("bare", !total && !isFiltered() && !Object.keys(subject().counts(listed)).length);
  offerChoices(subject().counts(listed));
}

function row(item) {
  const onclick = () => {
    choose(item);
    setOpen(true);
  };
  return h("li", h("button.row", { onclick }, rowContent(item)));
}

function rowContent(item) {
  const { basis, kind, tags } = subject().marks(item);
  const words = [...(item.verdict ? [] : tags), (hasDraft(item) || loneNote(item)) && "✎ Note"];
  return [
    h("span.score", scoreText(item.score), meter(item.score ?? 0)),
    h("span.names", named(endOf(item, "a")), " ", named(endOf(item, "b"))),
    h(
      "span.marks",
      h("span.kind", lineSample({ basis }), " ", capital(kind)),
      item.verdict && verdictTag(item.verdict),
      words.map((word) => word && h("span.tag", word)),
    ),
  ];
}

export function choose(item) {
  const picked = (chosen = item && { ...item, view: place().view });
  const { one, open } = subject();
  remember(place().view, { chosen });
  markChosen();
  announce(picked, false);
  load(byId("lead"), async (isLatest) => {
    if (!picked) return empty(`No ${one} is chosen`);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    const opened = isLatest() && (await open(picked));
    if (!isLatest()) return null;
    announce(opened.item, true);
    byId("lead").scrollTop = 0;
    return opened.content;
  });
}

function markChosen() {
  const rows = byId("queue").querySelectorAll(".row");
  const current = rows[chosenAt()];
  for (const each of rows) {
    each.setAttribute("aria-current", each === current);
    each.tabIndex = each === (current ?? rows[0]) ? 0 : -1;
  }
  const { activeElement: focused } = document;
  if (focused.matches(".row") || !focused.offsetParent) current?.focus({ preventScroll: true });
  current?.scrollIntoView({ block: "nearest" });
}

/** A narrow window shows either the queue or the chosen item. */
export function setOpen(open) {
  const wasInSight = Boolean(byId("lead").offsetParent);
  byId("queues").classList.toggle("open", Boolean(open));
  remember(place().view, { open });
  if (open && !byId("queue").offsetParent) byId("lead").focus();
  markChosen();
  if (wasInSight !== Boolean(byId("lead").offsetParent)) dispatchEvent(new Event("sight"));
}

/** Returns whether there is such a page. */
export function turnPage(step, pick = first) {
  if (held) return held.push(() => turnPage(step, pick));
  const page = listed.page + step;
  const exists = page >= 1 && page <= listed.pages;
  if (exists) list(page, listed.listing, pick);
  return exists;
}

/** Returns whether there is anywhere to go. */
export function move(step) {
  if (held) return held.push(() => move(step));
  const item = listed.rows[chosenAt() + step];
  if (!item) return turnPage(step, step > 0 ? first : (rows) => rows.at(-1));
  choose(item);
  return true;
}

/** Go on to the next item without a verdict. Returns whether there may be one. */
export function advance() {
  const next = listed.rows.slice(chosenAt() + 1).find(isWaiting);
  if (!next) return turnPage(1, (rows) => rows.find(isWaiting) ?? rows[0]);
  choose(next);
  return true;
}

/** The row stays where it is, so that a slip can be seen and undone. */
export function markRow({ verdict, settled, ...item }) {
  const at = listed.rows.findIndex((row) => keyOf(row) === keyOf(item));
  const shown = !held && item.view === place().view && byId("queue").querySelectorAll(".row")[at];
  if (shown) fill(shown, rowContent(Object.assign(listed.rows[at], { verdict, settled })));
}

/** One verdict can settle other rows, and changes the counts. */
export async function refreshRows() {
  const before = listed;
  if (before.view !== place().view) return;
  const found = await fetchPage(before.page, before.listing).catch(() => null); // the next look reports it
  if (listed !== before || before.view !== place().view || found?.listing !== before.listing) return;
  listed = Object.assign(before, found, { rows: before.rows });
  found.rows.forEach(markRow);
  showFigures();
}

onFiltersChanged(() => subject() && list(1, "", first));
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
byId("back").addEventListener("click", () => setOpen(false));
