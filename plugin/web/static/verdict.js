// The bar in which a verdict is given. It is only ever on a pair that the analyst has had time to see.

import { byId, fill, h, withCode } from "./dom.js";
import {
  RETRY_MILLISECONDS,
  hasDraft,
  historyOf,
  joinNotes,
  keepNote,
  keepWithLoneNote,
  keyOf,
  learn,
  loneNote,
  noteOf,
  running,
  storeNotesIn,
  storing,
  unstored,
} from "./notes.js";
import { overview } from "./overview.js";
import { go, link, place } from "./places.js";
import { advance, choose, markRow, move, refreshRows } from "./queue.js";
import { fail, failures, send } from "./saving.js";
import { SUBJECTS, subject } from "./subjects.js";
import { scoreText, verdictTag, when } from "./words.js";

// A key that comes sooner after a pair appears was not an answer to it.
const GLANCE_MILLISECONDS = 400;
const REFUSAL_MILLISECONDS = 6000;
const SLOW = " This is slow. If the database was stopped, it is starting again.";

const bar = byId("verdict");
const note = byId("note");
const INVITATION = note.placeholder;

let item = null;
let shown = false;
let glancing = null;
// What was typed while no item was chosen yet.
let early = "";
// An action that would replace a verdict, and waits for a yes.
let question = null;
// Why the latest key did nothing. It outlasts a move to the next pair, so that it can be read.
let refusal = null;
let refusing;
let isAtEnd = false;
// The latest verdict in each queue.
const last = {};

const isChosen = (other) => keyOf(other) === keyOf(item) && other.view === place().view;
const isSeen = () => shown && !glancing;
const nameOf = ({ view }, action) => SUBJECTS[view].buttons[action]?.name ?? "Undo";
const namesOf = (pair) => [h("bdi", pair.a_name), " and ", h("bdi", pair.b_name)];
const warning = (...text) => h("strong.failed", text);

function actionOf({ view, verdict }) {
  const { buttons } = SUBJECTS[view];
  return verdict && Object.keys(buttons).find((action) => buttons[action].verdict === verdict.verdict);
}

function glance() {
  clearTimeout(glancing);
  glancing = setTimeout(() => {
    glancing = null;
    draw();
  }, GLANCE_MILLISECONDS);
}

function refuse(text) {
  refusal = text;
  clearTimeout(refusing);
  refusing = setTimeout(() => {
    refusal = null;
    draw();
  }, REFUSAL_MILLISECONDS);
  draw();
}

export function give(action) {
  const save = running.get(keyOf(item));
  refusal = question = null;
  if (action === "undo") return undo(save);
  if (!isSeen()) {
    // A run of keys ends before any of them counts.
    glance();
    return refuse(`A key was not used: it came before you could see the ${subject().one}.`);
  }
  if (!subject().buttons[action].verdict) return step(1);
  if (subject().barred(item, action)) return refuse(`“${nameOf(item, action)}” was not used.`);
  if (save) return hold(save, action);
  if (item.verdict && actionOf(item) !== action) return ask(action);
  store(item, action);
}

function undo(save) {
  const own = isSeen() && item.verdict && item;
  const latest = save ?? (!own && [...running.values()].findLast((each) => each.view === place().view));
  const pair = own || last[place().view];
  if (latest) hold(latest, "undo");
  else if (!pair) refuse("There is nothing to undo.");
  else if (subject().barred(pair, "undo")) refuse("“Undo” was not used.");
  else store(pair, "undo");
}

function hold(save, action) {
  const isRepeat = action === save.action;
  save.held = isRepeat ? null : action;
  if (isRepeat) refuse("A repeated key was not used: it came during a save.");
  else draw();
}

function ask(action, isNews = false) {
  question = { key: keyOf(item), action, isNews };
  draw();
}

export const isAsking = () => Boolean(question);

export function answer(yes) {
  if (!question || (yes && !isSeen())) return;
  const { action } = question;
  question = null;
  const isMoot = action === "undo" ? !item.verdict : subject().barred(item, action);
  if (yes && !isMoot) store(item, action);
  else draw();
}

/** `j` and `k`. */
export function step(by) {
  if (!move(by) && by > 0) sayEnd();
}

function sayEnd() {
  isAtEnd = true;
  draw();
}

async function store(pair, action, again = false) {
  const sent = noteOf(pair);
  const saved = await send(pair, action, refreshRows, again);
  if (!saved) {
    if (action === actionOf(pair)) retryNote(pair, failures.get(keyOf(pair)));
    return draw();
  }
  const { verdict, conflict, typed, held } = saved;
  const now = { ...pair, verdict };
  // An undone verdict's note, and what was added during the save, stay as a draft.
  if (conflict) joinNotes(now);
  else keepWithLoneNote(now, typed);
  if (!conflict) last[pair.view] = verdict && now;
  markRow(now);
  if (keyOf(now) === keyOf(item)) item = { ...item, verdict };
  draw();
  if (conflict) return contest(now, held ?? action);
  if (!verdict) return now.view === place().view && showUndone(now, held);
  if (held === "undo") return store(now, held);
  if (held && held !== actionOf(now)) return contest(now, held, false);
  const isWriting = isChosen(now) && document.activeElement === note;
  if (hasDraft(now) && noteOf(now) !== sent && !isWriting) store(now, actionOf(now));
  if (!isChosen(now) || isWriting || actionOf(pair) === action) return;
  if (!pair.verdict && advance()) return;
  choose(now);
  if (!pair.verdict) sayEnd();
}

/** Only a change to a note is tried again. A verdict is given by the analyst alone. */
function retryNote(pair, failure) {
  if (!failure.isPassing || failure.action !== actionOf(pair)) return;
  const isDue = () => failures.get(keyOf(pair)) === failure && hasDraft(pair);
  setTimeout(() => isDue() && store(pair, failure.action, true), RETRY_MILLISECONDS);
}

function showUndone(pair, held) {
  // Nobody is taken away from a note that they are writing.
  if (isChosen(pair) || document.activeElement !== note) choose(pair);
  if (held && held !== "undo") refuse(`“${nameOf(pair, held)}” was not used: it came during the undo.`);
}

/** The pair has a verdict that `action` was not meant to replace. */
function contest(pair, action, isNews = true) {
  if (!isChosen(pair)) return fail(pair, action, "The pair has been given another verdict meanwhile.");
  if (isNews) choose(pair);
  ask(action, isNews);
}

function draw() {
  drawFailures();
  if (!subject()) return;
  const { buttons, barred } = subject();
  for (const button of bar.querySelectorAll("[data-action]")) {
    const { action } = button.dataset;
    const skips = buttons[action] && !buttons[action].verdict;
    const has = action !== "undo" || item?.verdict || last[place().view];
    // Not `disabled`, which would drop the focus between one pair and the next.
    button.setAttribute("aria-disabled", !(isSeen() && has && (skips || !barred(item, action))));
    if (action === "undo") continue;
    button.firstChild.data = `${buttons[action].name} `;
    button.setAttribute("aria-pressed", Boolean(item) && action === actionOf(item));
  }
  const text = early || (item ? noteOf(item) : "");
  if (note.value !== text) note.value = text;
  note.placeholder = overview.writable === false ? "Notes cannot be stored here" : INVITATION;
  drawHistory();
  const rest = link(() => go({ view: place().view }), "See what is left to review");
  const end = isAtEnd && [" ", h("strong", "That is the end of this list. "), rest];
  refill(byId("said"), shown && standing(), refusal && [" ", warning(refusal)], end);
}

/** Unchanged words are left alone, or a screen reader would say them at every letter typed. */
function refill(element, ...content) {
  const made = h("div", content);
  if (made.textContent !== element.textContent) fill(element, [...made.childNodes]);
}

function standing() {
  const [save, failure] = [running.get(keyOf(item)), failures.get(keyOf(item))];
  if (save) return ["Saving…", save.slow && SLOW, save.held && ` “${nameOf(item, save.held)}” is held until then.`];
  if (question) return asked();
  if (failure) return warning("Not saved. ", withCode(failure.message), hasDraft(item) && " Your note is kept.");
  const barred = subject().barred(item, "confirm");
  if (item.verdict) {
    const unsaved = hasDraft(item) && overview.writable && warning(" Press Enter in the note to save it.");
    const { score } = item.verdict;
    const then = typeof score === "number" && ` Its score then was ${scoreText(score)}.`;
    return [given(item.verdict), then, unsaved, barred && [" ", withCode(barred)]];
  }
  const kept = noteStanding();
  if (barred) return [withCode(barred), " ", kept];
  const latest = last[item.view];
  const recalled = latest && ["Your last verdict: ", verdictTag(latest.verdict), " ", namesOf(latest)];
  return kept || recalled || subject().advice();
}

/** Of a pair with no verdict. */
function noteStanding() {
  const failure = unstored.get(keyOf(item));
  if (failure) return warning("Your note is not saved yet. ", whyUnstored(failure));
  if (!overview.writable) return hasDraft(item) && warning("Your note is in this tab only.");
  if (hasDraft(item)) return ["Saving your note…", storing.get(keyOf(item))?.slow && SLOW];
  return loneNote(item) && "The note is saved. There is no verdict yet.";
}

function whyUnstored({ message, isPassing }) {
  return [withCode(message), " This tab keeps it", isPassing ? ", and goes on trying." : "."];
}

function drawHistory() {
  // With no verdict, the note is the one in the field.
  const entries = shown ? historyOf(item).filter((each) => each.ended || item.verdict) : [];
  const line = ({ verdict, by, at, note: text, ended, ended_by: ender, undone }) =>
    h(
      "li",
      ended ? verdictTag({ verdict }) : "Note",
      [" by ", h("bdi", by), `, ${when(at)}. `],
      text && ["“", h("bdi", text), "” "],
      ended && [undone ? "Undone by " : "Replaced by ", h("bdi", ender), `, ${when(ended)}.`],
    );
  const history = byId("history");
  history.hidden = !entries.length;
  history.firstElementChild.textContent = `History of this pair (${entries.length})`;
  refill(history.lastElementChild, entries.toReversed().map(line));
}

function given(verdict) {
  const { by, at } = verdict;
  return [verdictTag(verdict), ` ${subject().judged(verdict)} by `, h("bdi", by), `, ${when(at)}.`];
}

function asked() {
  const { verdict } = item;
  const choice = (yes, text, key) => h("button", { onclick: () => answer(yes) }, text, " ", h("kbd", key));
  const offer = `${verdict ? "Replace it with" : "Give it"} “${nameOf(item, question.action)}”?`;
  return h(
    "span.question",
    question.isNews && warning("Not saved: this pair was changed elsewhere. "),
    verdict ? given(verdict) : "It has no verdict now.",
    verdict?.note && [" Note: “", h("bdi", verdict.note), "”"],
    h("strong", " ", question.action === "undo" ? "Undo it?" : offer),
    choice(true, "Yes", "y"),
    choice(false, "No", "Esc"),
  );
}

/** Those that the bar does not tell of, wherever the analyst has gone since. */
function drawFailures() {
  const isElsewhere = (each) => !(isChosen(each.item) && shown && bar.offsetParent);
  const opener = (pair) => h("button", { onclick: () => go({ view: pair.view, chosen: pair, open: true }) }, "Open it");
  const notes = [...unstored.values()]
    .filter((each) => isElsewhere(each) && !failures.has(keyOf(each.item)))
    .map((each) =>
      h("p", warning("Not saved yet: your note on ", namesOf(each.item), ". "), whyUnstored(each), opener(each.item)),
    );
  const elsewhere = [...failures].filter(([, each]) => isElsewhere(each));
  const told = elsewhere.map(([key, { item: pair, action, message }]) =>
    h(
      "p",
      warning(`Not saved: “${nameOf(pair, action)}” on `, namesOf(pair), ". "),
      withCode(message),
      opener(pair),
      h("button", { onclick: () => failures.delete(key) && draw() }, "Dismiss"),
    ),
  );
  refill(byId("unsaved"), told, notes);
}

function saveNote() {
  storeNotesIn(0);
  const isDue = shown && item.verdict && hasDraft(item) && !running.has(keyOf(item)) && !question;
  if (isDue && !SUBJECTS[item.view].barred(item, actionOf(item))) store(item, actionOf(item));
}

addEventListener("pair", ({ detail }) => {
  if (keyOf(detail.item) !== keyOf(item)) isAtEnd = false;
  ({ item, shown } = detail);
  if (question?.key !== keyOf(item)) question = null;
  if (shown) {
    learn(item, item.record);
    joinNotes(item);
    if (early) keepNote(item, `${noteOf(item)} ${early}`.trimStart());
    early = "";
    markRow(item);
    glance();
  }
  // With nothing to judge it goes, unless it holds words.
  bar.hidden = detail.isEmpty && !early;
  draw();
});
addEventListener("sight", () => {
  glance();
  draw();
});
addEventListener("saving", draw);
bar.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) give(button.dataset.action);
});
note.addEventListener("input", () => {
  if (item && !early) {
    keepNote(item, note.value);
    markRow(item);
  } else early = note.value;
  draw();
});
note.addEventListener("blur", saveNote);
note.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && note.blur());
