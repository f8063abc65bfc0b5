// Verdicts on their way to the server, and those that did not arrive. Both are known by `keyOf` their item.

import { hasDrafts, keyOf, noteOf } from "./notes.js";
import { SUBJECTS } from "./subjects.js";

const SLOW_MILLISECONDS = 3000;

/** Each has its `view` and `action`, whether it is `slow`, and the action that is `held` until it ends. */
export const running = new Map();
/** Each has its `item`, `action` and `message`. */
export const failures = new Map();

const tell = () => dispatchEvent(new Event("saving"));

export function fail(item, action, message) {
  failures.set(keyOf(item), { item, action, message });
  tell();
}

/**
 * Resolves to the pair's `verdict`, whether that is a `conflict` and ours was not stored, and the `held` action;
 * or to null if it failed. `meanwhile` is awaited before it counts as over.
 */
export async function send(item, action, meanwhile) {
  const save = { view: item.view, action };
  const timer = setTimeout(() => {
    save.slow = true;
    tell();
  }, SLOW_MILLISECONDS);
  running.set(keyOf(item), save);
  failures.delete(keyOf(item));
  tell();
  try {
    const given = { note: noteOf(item).trim(), seen: item.verdict ?? null };
    const answer = await SUBJECTS[item.view].save(item, action, given);
    await meanwhile();
    return { ...answer, held: save.held };
  } catch (error) {
    failures.set(keyOf(item), { item, action: save.held ?? action, message: error.message });
    return null;
  } finally {
    clearTimeout(timer);
    running.delete(keyOf(item));
  }
}

addEventListener("beforeunload", (event) => {
  if (running.size || failures.size || hasDrafts()) event.preventDefault();
});
