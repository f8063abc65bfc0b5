// Dated facts against one scale of time. Repeats of a fact share a row.

import { h } from "./dom.js";
import { number } from "./words.js";

/** Each of `rows` has its `wording`, `citation` and `marks`: pairs of a start and an end, of which one may be null. */
export function timeline({ rows, shown, total }) {
  const dates = rows.flatMap(({ marks }) => marks.flat()).filter(Boolean).sort();
  const [first, last] = [dates[0], dates.at(-1)].map(Date.parse);
  // There is room at each side for a fact whose start or end is not recorded.
  const at = (time) => (last > first ? 6 + (88 * (Date.parse(time) - first)) / (last - first) : 50);
  const mark = ([start, end]) => {
    const [left, right] = [start ? at(start) : 0, end ? at(end) : 100];
    const style = { left: `${left}%`, width: `${right - left}%` };
    return h(`span.bar${start ? "" : ".no-start"}${end ? "" : ".no-end"}`, { style });
  };
  const row = ({ wording, citation, marks }) =>
    h("li", h("p", h("bdi", wording), h("bdi.hint", citation)), h("span.track", { "aria-hidden": true }, marks.map(mark)));
  const ends = [...new Set([dates[0], dates.at(-1)].map((time) => time.slice(0, 10)))];
  return h(
    "div.timeline",
    h("p.scale.hint", h("span", ends.map((day) => h("time", day)))),
    h("ol", rows.map(row)),
    total > shown && h("p.hint", `${number(shown)} of ${number(total)} dated facts, spread from the first to the last.`),
  );
}
