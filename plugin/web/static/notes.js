// Notes. What is typed is a draft, which this tab keeps through reloads until the database has it.
// That of a pair with no verdict is stored from here. Any other is stored with its verdict.

import { post } from "./api.js";
import { overview } from "./overview.js";

const PAUSE_MILLISECONDS = 700;
export const RETRY_MILLISECONDS = 3000;
export const SLOW_MILLISECONDS = 3000;

/** Each has its `item`, its `text`, and the `stored` text that it began from. */
const drafts = new Map(JSON.parse(sessionStorage.getItem("notes")));
/** What the server last said of a pair: its `note` that has no verdict, and its `history`. */
const records = new Map();
/** Notes on their way: the `text`, whether it is `slow`, and the promise that it is `over`. */
export const storing = new Map();
/** Notes that did not arrive: the `item`, the `message`, and whether it `isPassing`. */
export const unstored = new Map();
/** Verdicts on their way, which take their pairs' notes along. See saving.js. */
export const running = new Map();
let due;

export const keyOf = (item) => item && JSON.stringify([item.view, ...[item.a_key, item.b_key].sort()]);
export const tell = () => dispatchEvent(new Event("saving"));

const wordsOf = (text) => ` ${text.split(/[\s,.;:!?]+/).join(" ").trim()} `;
const holds = (text, part) => !part.trim() || wordsOf(text).includes(wordsOf(part));
const joined = (one, other) => (holds(other, one) ? other : holds(one, other) ? one : `${one} / ${other}`);
const differs = (draft) => Boolean(draft) && draft.text.trim() !== draft.stored.trim();

export const loneNote = (item) => (records.get(keyOf(item)) ?? item).note ?? "";
const stored = (item) => joined(item.verdict?.note ?? "", loneNote(item));
export const historyOf = (item) => records.get(keyOf(item))?.history ?? [];
export const noteOf = (item) => drafts.get(keyOf(item))?.text ?? stored(item);
export const hasDraft = (item) => differs(drafts.get(keyOf(item)));
export const hasDrafts = () => [...drafts.values()].some(differs);
export const learn = (item, { note, history }) => records.set(keyOf(item), { note, history });

export function keepNote({ record, ...item }, text) {
  if (text === stored(item)) drafts.delete(keyOf(item));
  else drafts.set(keyOf(item), { item, text, stored: stored(item) });
  if (!hasDraft(item)) unstored.delete(keyOf(item));
  sessionStorage.setItem("notes", JSON.stringify([...drafts]));
  storeNotesIn(PAUSE_MILLISECONDS);
}

/** After a verdict: `text`, and any note from elsewhere that the verdict did not take along. */
export const keepWithLoneNote = (item, text) => keepNote(item, joined(text, loneNote(item)));

/** A note that was stored elsewhere since the draft began joins it, so that saving erases neither. */
export function joinNotes(item) {
  const draft = drafts.get(keyOf(item));
  if (!draft) return;
  if (!differs(draft)) return keepNote(item, stored(item));
  const isOwn = [draft.stored, storing.get(keyOf(item))?.text].includes(stored(item));
  keepNote(item, isOwn ? draft.text : joined(stored(item), draft.text));
}

export function storeNotesIn(milliseconds) {
  clearTimeout(due);
  due = setTimeout(storeNotes, milliseconds);
}

function storeNotes() {
  for (const [key, draft] of drafts) {
    const isBusy = storing.has(key) || running.has(key);
    if (!differs(draft) || draft.item.verdict || isBusy || overview.writable === false) continue;
    const save = { text: draft.text.trim() };
    storing.set(key, save);
    save.over = storeNote(draft, save);
  }
}

async function storeNote({ item, stored: base }, save) {
  const key = keyOf(item);
  const timer = setTimeout(() => {
    save.slow = true;
    tell();
  }, SLOW_MILLISECONDS);
  try {
    const about = item.view === "leads" ? "tie" : "identity";
    const again = unstored.get(key)?.text === save.text;
    const record = await post("note", { about, a: item.a_key, b: item.b_key, note: save.text, base, again });
    const [now, typed] = [drafts.get(key)?.item ?? item, noteOf(item)];
    learn(item, record);
    unstored.delete(key);
    // Words from elsewhere come before ours, to which more may have been typed meanwhile.
    const isAdded = save.text && record.note.endsWith(save.text);
    const text = isAdded ? record.note.slice(0, -save.text.length) + typed : joined(record.note, typed);
    keepNote(now, now.verdict ? joined(now.verdict.note, text) : text);
  } catch ({ message, isPassing }) {
    if (hasDraft(item)) unstored.set(key, { item, message, isPassing, text: save.text });
    if (isPassing) storeNotesIn(RETRY_MILLISECONDS);
  } finally {
    clearTimeout(timer);
    storing.delete(key);
    tell();
  }
}

storeNotesIn(PAUSE_MILLISECONDS);
