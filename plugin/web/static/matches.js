// What the queue needs to know of matches: pairs of records that may be one.

import { get, post } from "./api.js";
import { h } from "./dom.js";
import { empty, onceLoaded } from "./empty.js";
import { matchPage } from "./match.js";
import { learn, overview, whyReadOnly } from "./overview.js";
import { go } from "./places.js";

const NEVER_MERGES =
  "On a graph of your own, tiefinder proposes and never merges. " +
  "Merge two records with your own tools; “Different” is remembered here.";
const SETTLED = { same: "Already one", different: "Already apart" };

export const MATCHES = {
  one: "match",
  many: "matches",
  buttons: {
    confirm: { name: "Same", verdict: "same" },
    reject: { name: "Different", verdict: "different" },
    unsure: { name: "Skip" },
  },
  fields: [],
  kinds: () => ["Person", "Organization"],
  counts: ({ counts }) => counts,

  async page(parameters) {
    const found = await get("matches", parameters);
    learn(found.overview);
    return found;
  },
  edition: () => overview.match_edition,
  above: () => !overview.merges && "This is your own graph: tiefinder proposes, and never merges.",
  marks: ({ kind, conflicts, settled }) => ({
    basis: settled === "same" ? "confirmed" : "possibly the same",
    kind,
    tags: [SETTLED[settled] ?? (conflicts > 0 && `≠ ${conflicts} against`)],
  }),
  nothing,

  async open(row) {
    const found = await get("match", { a: row.a_key, b: row.b_key });
    const { verdict, settled, sides, record } = found;
    const item = { ...row, verdict, settled, record, records: sides?.map((side) => side.key) };
    return { item, content: matchPage(row, found) };
  },

  barred({ verdict, settled, records }, action) {
    if (!overview.writable) return whyReadOnly();
    if (action === "confirm" && !overview.merges) return NEVER_MERGES;
    if (action === "undo" || verdict) return false;
    if (settled) return "Other decisions settle this pair, so it needs none.";
    return !records && "One or both are no longer in the graph.";
  },
  advice: () => "Not decided yet. “Same” merges the two records, and can be undone.",
  judged: ({ verdict, step }) => (step ? "Merged in bulk" : verdict === "same" ? "Merged" : "Kept apart"),
  save({ verdict, records }, action, given) {
    const [a, b] = verdict ? [verdict.a_key, verdict.b_key] : records;
    return post("decide", { action: MATCHES.buttons[action]?.verdict ?? action, a, b, ...given });
  },
};

function nothing({ counts, proposed }) {
  const { writable, matched } = overview;
  const onclick = () => go({ view: "matches", filters: { verdict: "all" } });
  const decided = Object.keys(counts).length > 0 && h("button", { onclick }, "Show the decided pairs");
  if (!matched) {
    const next = writable
      ? "Run `tiefinder match` to find the records that may be one person or one organization."
      : "Writing to this graph is off, so run `tiefinder match --no-write --output matches.csv`.";
    return onceLoaded("No matches yet", next, decided);
  }
  if (proposed || decided) {
    const next = "Run `tiefinder match` to look again with what you decided, and then `tiefinder score`.";
    return empty("Every match is decided", next, decided);
  }
  const next = "That does not show that nobody has two. After loading more, run `tiefinder match` again.";
  return empty("No two records look like one", next);
}
