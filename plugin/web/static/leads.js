// What the queue needs to know of leads.

import { get, post } from "./api.js";
import { empty, notScored } from "./empty.js";
import { leadPage } from "./lead.js";
import { overview, refreshOverview, whyReadOnly } from "./overview.js";
import { capital, isForecast, kindWords, number } from "./words.js";

export const LEADS = {
  one: "lead",
  many: "leads",
  buttons: {
    confirm: { name: "Confirm", verdict: "confirmed" },
    reject: { name: "Reject", verdict: "rejected" },
    unsure: { name: "Unsure", verdict: "unsure" },
  },
  fields: ["new"],
  kinds: () => overview.kinds,
  counts: () => overview.verdicts,

  page: async (parameters) => (await Promise.all([get("queue", parameters), refreshOverview()]))[0],
  edition: () => overview.edition,
  above: ({ expected }) => expected && `On this page: ${expected.sentence}`,
  marks: (lead) => ({
    basis: lead.verdict?.verdict === "confirmed" ? "confirmed" : "predicted",
    kind: capital(kindWords((lead.verdict ?? lead).kind)),
    tags: [
      isForecast(lead) && "Forecast",
      lead.ties > 0 && `${number(lead.ties)} ties`,
      lead.same_person && "One person?",
      lead.new && !overview.all_new && "New",
    ],
  }),
  nothing,

  async open(row) {
    const found = await get("pair", { a: row.a_key, b: row.b_key, job: row.job });
    const item = { ...row, kind: found.lead?.kind ?? row.kind, verdict: found.verdict, record: found.record };
    return { item, content: leadPage(row, found) };
  },

  barred: whyReadOnly,
  advice: () => "No verdict yet. Check other sources before you confirm.",
  judged: ({ kind }) => `Reviewed as “${kindWords(kind)}”`,
  save({ a_key: a, b_key: b, job, kind, verdict }, action, given) {
    const stays = verdict && verdict.verdict === LEADS.buttons[action]?.verdict;
    return post("review", { action, a, b, job, kind: stays ? verdict.kind : kind, ...given });
  },
};

function nothing() {
  if (overview.leads) return empty("Every lead has a verdict", "Run `tiefinder score` to learn from them.");
  if (overview.out_of_date.length) return empty("No leads", "The data has changed. Run `tiefinder score` to look again.");
  if (!overview.scored) return notScored("No leads yet");
  return empty(
    "Nothing found",
    "No unrecorded tie has enough evidence to be a lead. That does not show that none is missing.",
    "After loading more, run `tiefinder score` again.",
  );
}
