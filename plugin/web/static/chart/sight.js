// Which lines are in sight: the sliders of the period, and the legend's ticks.

import { byId, fill, h } from "../dom.js";
import { leastScore } from "../filters.js";
import { board } from "./board.js";
import { BASES, lineSample, nodeSample } from "./marks.js";

const DAY = 86_400_000;
const NODES = {
  Person: { type: "Person" },
  "Group or thing": {},
  Subject: { type: "Person", subject: true },
  Muted: { type: "Person", muted: true },
  Folded: { fold: true },
};

const [from, to, undated] = byId("chart-period").querySelectorAll("input");
const hidden = new Set();
const least = h("input", { type: "number", min: 0, step: 0.1, placeholder: 0, oninput: () => announce() });
// Days as ISO text, which sorts as they do. A slider at its own end sets no limit.
export const period = { start: null, end: null };

const dayOf = (text) => Date.parse(text) / DAY;
const textOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const announce = () => dispatchEvent(new Event("chart-sight"));

/** Stretch the sliders over the chart's dates, and over the period that is set. */
export function fitSliders() {
  const dates = board.lines.flatMap(({ periods }) => periods.flatMap(({ start, end }) => [start, end]));
  const known = dates.filter(Boolean).sort();
  byId("chart-period").hidden = !known.length;
  if (!known.length) {
    undated.checked = true;
    return Object.assign(period, { start: null, end: null });
  }
  // Some registers write the year 9999 for a term that has not ended.
  const latest = known.findLast((day) => Date.parse(day) <= Date.now()) ?? known.at(-1);
  const [min, max] = [dayOf(known[0]), dayOf(latest)];
  const set = [period.start, period.end].filter(Boolean).map(dayOf);
  for (const slider of [from, to]) Object.assign(slider, { min: Math.min(min, ...set), max: Math.max(max, ...set) });
  from.value = period.start ? dayOf(period.start) : from.min;
  to.value = period.end ? dayOf(period.end) : to.max;
  label();
}

function label() {
  for (const slider of [from, to])
    slider.nextElementSibling.value = slider.ariaValueText = textOf(slider.valueAsNumber);
}

function slide({ target }) {
  // One end pushes the other along.
  if (from.valueAsNumber > to.valueAsNumber) (target === from ? to : from).value = target.value;
  period.start = from.value === from.min ? null : textOf(from.valueAsNumber);
  period.end = to.value === to.max ? null : textOf(to.valueAsNumber);
  label();
  announce();
}

const isWithin = ({ start, end }) =>
  !(start && period.end && start > period.end) && !(end && period.start && end < period.start);

const isInTime = (line) => line.periods.some(isWithin) || (line.undated && undated.checked);

/** Every node, and the lines that are left. A node is idle if all its lines are hidden. */
export function inSight() {
  const isWanted = ({ basis, score }) => !hidden.has(basis) && (score ?? 1) >= leastScore(least.value);
  const lines = board.lines.filter((line) => isWanted(line) && (line.isFold || isInTime(line)));
  const degrees = new Map(board.lines.flatMap(({ a, b }) => [a, b]).map((key) => [key, 0]));
  for (const { a, b } of lines) for (const key of [a, b]) degrees.set(key, degrees.get(key) + 1);
  return {
    nodes: [...board.nodes.values()],
    lines,
    degree: ({ key }) => degrees.get(key) ?? 0,
    isIdle: ({ key }) => degrees.get(key) === 0,
  };
}

function tick([basis, { name, means }]) {
  const onchange = ({ target }) => {
    hidden[target.checked ? "delete" : "add"](basis);
    announce();
  };
  return h("label.tick", { title: means }, h("input", { type: "checkbox", checked: "", onchange }), lineSample({ basis }), name);
}

fill(
  byId("chart-legend"),
  Object.entries(BASES).map(tick),
  h("label.tick", "Score from", least),
  Object.entries(NODES).map(([name, node]) => h("span", nodeSample(node), name)),
);
byId("chart-period").addEventListener("input", slide);
