// What the server last said of the workspace, and the banner that tells of a new or outdated run, or a lost connection.

import { get } from "./api.js";
import { byId, fill, h, withCode } from "./dom.js";

const SECONDS_BETWEEN_LOOKS = 5;

export const overview = { kinds: [], verdicts: {}, out_of_date: [] };
let shown = { edition: null, renew: null };
let told = "";

function tell(text, ...more) {
  if (text !== told) fill(byId("banner"), text && h("p", withCode(text), more));
  told = text;
}

export async function refreshOverview(route = "overview") {
  Object.assign(overview, await get(route));
  byId("workspace").textContent = overview.workspace;
  dispatchEvent(new Event("overview"));
  announceEdition();
}

/** Say which edition of the leads the queue holds, and how to bring it up to date. */
export function showing(edition, renew) {
  shown = { edition, renew };
  announceEdition();
}

function announceEdition() {
  const stale = overview.out_of_date.join(" ");
  if (!shown.edition || shown.edition === overview.edition) return tell(stale);
  const renew = h("button", { onclick: () => shown.renew() }, "Show the latest leads");
  tell(`A new run or load has changed the leads. ${stale}`.trim(), renew);
}

export function watch() {
  setTimeout(async () => {
    if (!document.hidden) await refreshOverview("watch").catch((error) => tell(error.message));
    watch();
  }, 1000 * SECONDS_BETWEEN_LOOKS);
}
