// What the server last said of the workspace, and the banner that tells of a new or outdated run, or a lost connection.

import { get } from "./api.js";
import { byId, endCommandsWith, fill, h, withCode } from "./dom.js";
import { READ_ONLY } from "./words.js";

const SECONDS_BETWEEN_LOOKS = 5;

export const overview = { kinds: [], verdicts: {}, out_of_date: [] };
let shown = null;
let told = "";

export const writingOff = () =>
  overview.server_read_only ? "This graph's server is read-only, so it takes no verdicts." : READ_ONLY;

/** False if verdicts and notes can be stored. */
export function whyReadOnly() {
  return !overview.writable && `${writingOff()} Notes cannot be stored: what you type lasts until this tab is closed.`;
}

function tell(text, ...more) {
  if (text !== told) fill(byId("banner"), text && h("p", withCode(text), more));
  told = text;
}

/** `found` is the overview, or a part of it. */
export function learn(found) {
  Object.assign(overview, found);
  endCommandsWith(overview.where);
  fill(byId("workspace"), overview.workspace);
}

export async function refreshOverview(route = "overview") {
  learn(await get(route));
  announceEdition();
}

/** Say which edition of its subject the queue holds, and how to bring it up to date. */
export function showing(subject, edition, renew) {
  shown = { subject, edition, renew };
  announceEdition();
}

function announceEdition() {
  const stale = overview.out_of_date.join(" ");
  if (!shown || shown.edition === shown.subject.edition()) return tell(stale);
  const { many } = shown.subject;
  const renew = h("button", { onclick: () => shown.renew() }, `Show the latest ${many}`);
  tell(`A new run or load has changed the ${many}. ${stale}`.trim(), renew);
}

export function watch() {
  setTimeout(async () => {
    if (!document.hidden) await refreshOverview("watch").catch((error) => tell(error.message));
    watch();
  }, 1000 * SECONDS_BETWEEN_LOOKS);
}
