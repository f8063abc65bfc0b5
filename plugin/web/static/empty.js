// A screen with nothing on it says why, and what to do next.

import { h, withCode } from "./dom.js";
import { overview } from "./overview.js";
import { switchTo } from "./places.js";

/** Each step is a sentence or a button. */
export const empty = (title, ...steps) =>
  h(
    "div.empty",
    h("h2", title),
    steps.map((step) => step && h("p", typeof step === "string" ? withCode(step) : step)),
  );

/** Whatever a screen lacks, a workspace with no data needs that first. */
export const onceLoaded = (title, ...steps) =>
  overview.has_data
    ? empty(title, ...steps)
    : empty(
        title,
        "This workspace has no data. Load a file with `tiefinder loaders ingest FILE`, and reload this page.",
      );

export const notScored = (title) =>
  onceLoaded(
    title,
    "The data is loaded. Run `tiefinder score` to look for ties that it lacks.",
    "The chart needs no score: it shows what is recorded.",
    h("button", { onclick: () => switchTo("chart") }, "Open the chart"),
  );
