// The chart's view: it joins the board to the picture, the list and the panel.

import { get } from "../api.js";
import { byId, debounced, fill, load } from "../dom.js";
import { onceLoaded } from "../empty.js";
import { learn } from "../overview.js";
import { searchResults } from "../people.js";
import { remember } from "../places.js";
import { counted, number } from "../words.js";
import { act, addSubjects, board, canUndo, rearrange, refresh, remove, select, undo } from "./board.js";
import { draw, fit, prepareCanvas, zoomBy } from "./canvas.js";
import "./files.js";
import { drawList, focusList } from "./list.js";
import { showChosen } from "./panel.js";
import { fitSliders, inSight } from "./sight.js";

const ZOOM_STEP = 1.4;
const FIRST_STEPS = [
  "Search for a person or a company and choose them, or choose “Put on the chart” on any person, lead or match.",
  "Then add their ties, or find the chains that join two of them. Nothing needs to be scored first.",
];
const search = byId("chart-finder").elements.search;

let asList = false;

export function showChart({ adding }) {
  remember("chart", { adding: null });
  // Verdicts, merges and loads may have changed the lines since the chart was last in sight.
  act(async () => {
    const [{ reason }] = await Promise.allSettled([prepareCanvas()]);
    asList ||= Boolean(reason);
    learn(await get("standing"));
    fill(byId("chart-empty"), onceLoaded("The chart is empty", ...FIRST_STEPS));
    if (!adding) await refresh();
    if (!adding && !board.nodes.size) search.focus();
    return reason?.message;
  });
  if (adding) addSubjects(adding);
}

function render() {
  const [seen, isEmpty] = [inSight(), !board.nodes.size];
  byId("chart-empty").hidden = !isEmpty;
  byId("chart-legend").hidden = isEmpty;
  byId("chart-frame").hidden = isEmpty || asList;
  byId("chart-list").hidden = isEmpty || !asList;
  byId("chart-as-list").ariaPressed = asList;
  const [inView, all] = [seen, board].map(({ lines }) => lines.length);
  const part = inView < all ? `${number(inView)} of ` : "";
  fill(byId("chart-size"), !isEmpty && `${counted(board.nodes.size, "node")}, ${part}${counted(all, "line")}`);
  draw(seen);
  drawList(seen);
}

function showName() {
  const unsaved = board.isChanged && board.nodes.size > 0;
  fill(byId("chart-name"), board.name || "New chart", unsaved && " (not saved)");
  byId("chart-undo").ariaDisabled = !canUndo();
}

const focusChart = () => (asList ? focusList() : byId("chart-picture").focus({ preventScroll: true }));

function toggleList() {
  asList = !asList;
  render();
  focusChart();
}

function find() {
  load(byId("chart-found"), () => search.value.trim() !== "" && searchResults(search.value, add));
}

function add(key) {
  search.value = "";
  find();
  search.focus();
  addSubjects([key]);
}

function removeChosen() {
  const key = document.activeElement.dataset.key ?? board.chosen;
  if (board.nodes.has(key)) remove([key]);
}

export const ON_THE_CHART = {
  l: toggleList,
  z: undo,
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: fit,
  Delete: removeChosen,
  Escape: () => (byId("chart-chosen").contains(document.activeElement) ? focusChart() : select(null)),
};

const BUTTONS = { "as-list": toggleList, undo, in: ON_THE_CHART["+"], out: ON_THE_CHART["-"], fit, arrange: rearrange };
for (const [name, action] of Object.entries(BUTTONS)) byId(`chart-${name}`).addEventListener("click", action);
search.addEventListener("input", debounced(find));
addEventListener("chart-changed", () => {
  fitSliders();
  render();
  showChosen();
});
addEventListener("chart-sight", render);
addEventListener("chart-chosen", () => showChosen());
addEventListener("chart-kept", showName);
