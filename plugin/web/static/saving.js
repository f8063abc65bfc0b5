// Verdicts on their way to the server, and those that did not arrive. Both are known by `keyOf` their item.

import { SLOW_MILLISECONDS, hasDrafts, keyOf, learn, loneNote, noteOf, running, storeNotesIn, storing, tell } from "./notes.js";
import { SUBJECTS } from "./subjects.js";

/** Each has its `item`, `action` and `message`, and says whether it `isPassing`. */
export const failures = new Map();

export function fail(item, action, message) {
  failures.set(keyOf(item), { item, action, message });
  tell();
}

/**
 * Resolves to the pair's `verdict`, whether that is a `conflict` and ours was not stored, and the `held` action;
 * or to null if it failed. `meanwhile` is awaited before it counts as over. `again` marks a try that nobody asked for.
 */
export async function send(item, action, meanwhile, again) {
  // It also says whether it is `slow`, and which action is `held` until it ends.
  const save = { view: item.view, action };
  const timer = setTimeout(() => {
    save.slow = true;
    tell();
  }, SLOW_MILLISECONDS);
  running.set(keyOf(item), save);
  failures.delete(keyOf(item));
  tell();
  try {
    const before = storing.get(keyOf(item));
    const given = { note: noteOf(item).trim(), seen: item.verdict ?? null, base: before?.text ?? loneNote(item) };
    await before?.over;
    const answer = await SUBJECTS[item.view].save(item, action, { ...given, again });
    await meanwhile();
    const typed = noteOf(item);
    learn(item, answer);
    return { ...answer, typed, held: save.held };
  } catch (error) {
    failures.set(keyOf(item), { item, action: save.held ?? action, message: error.message, isPassing: error.isPassing });
    return null;
  } finally {
    clearTimeout(timer);
    running.delete(keyOf(item));
    // If the verdict failed, its note can still be stored.
    storeNotesIn(0);
  }
}

addEventListener("beforeunload", (event) => {
  if (running.size || failures.size || hasDrafts()) event.preventDefault();
});
