// Numbers, times, kinds and verdicts, as they are read.

import { h } from "./dom.js";

export const isForecast = (lead) => lead.job === "next";

export const number = (value) => value.toLocaleString("en");
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;
export const signed = (value) => `${value <= -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const kindWords = (kind) =>
  (kind === kind.toUpperCase() && !["SMS", "MMS"].includes(kind) ? kind.toLowerCase() : kind).replaceAll("_", " ");

/** Never rounded to certainty. */
export function scoreText(score) {
  if (score == null) return "–";
  if (score >= 0.995) return ">0.99";
  return score < 0.005 ? "<0.01" : score.toFixed(2);
}

export const VERDICTS = {
  confirmed: "✓ Confirmed",
  rejected: "✕ Rejected",
  unsure: "? Unsure",
  same: "= Same",
  different: "≠ Different",
};
export const verdictTag = ({ verdict }) => h(`span.tag.${verdict}`, VERDICTS[verdict]);

export const READ_ONLY =
  "Writing to this graph is off. To give verdicts, set `write = true` under `[graph]` in tiefinder.toml.";
