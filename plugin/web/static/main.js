// Shows the view that the history names, and listens for keys.

import { ON_THE_CHART, showChart } from "./chart/view.js";
import { byId } from "./dom.js";
import { toggleFacts } from "./lead.js";
import { watch } from "./overview.js";
import { showPerson, stepFound } from "./people.js";
import { openEntity, place, switchTo } from "./places.js";
import { choose, setOpen, showQueue, turnPage } from "./queue.js";
import { showRuns } from "./runs.js";
import { subject } from "./subjects.js";
import { answer, give, isAsking, step } from "./verdict.js";

const VIEWS = { leads: showQueue, matches: showQueue, people: showPerson, chart: showChart, runs: showRuns };
const tabs = document.querySelectorAll("[data-view]");
const help = byId("help");

const panel = () => byId(subject() ? "queues" : place().view);

function show() {
  const { view } = place();
  for (const tab of tabs) tab.setAttribute("aria-current", tab.dataset.view === view && "page");
  for (const each of document.querySelectorAll(".view")) each.hidden = each !== panel();
  VIEWS[view](place());
  dispatchEvent(new Event("sight"));
}

function focusSearch() {
  if (place().view === "runs") switchTo("leads");
  panel().classList.remove("open");
  panel().querySelector("[name=search]").select();
}

function writeNote() {
  setOpen(true);
  byId("note").focus();
}

const openEnd = (end) => place().chosen && openEntity(place().chosen[`${end}_key`]);

const ANYWHERE = {
  1: () => switchTo("leads"),
  2: () => switchTo("people"),
  3: () => switchTo("runs"),
  m: () => switchTo("matches"),
  g: () => switchTo("chart"),
  "/": focusSearch,
  "?": () => help.showModal(),
};
const IN_QUEUE = {
  j: () => step(1),
  k: () => step(-1),
  "]": () => turnPage(1),
  "[": () => turnPage(-1),
  c: () => give("confirm"),
  r: () => give("reject"),
  u: () => give("unsure"),
  z: () => give("undo"),
  y: () => answer(true),
  n: writeNote,
  f: toggleFacts,
  a: () => openEnd("a"),
  b: () => openEnd("b"),
  Escape: () => (isAsking() ? answer(false) : setOpen(false)),
};
const IN_PEOPLE = {
  j: () => stepFound(1),
  k: () => stepFound(-1),
  Escape: () => byId("people").classList.remove("open"),
};
const ON_A_ROW = { ArrowDown: "j", ArrowUp: "k" };
const MOVES = ["j", "k", "ArrowDown", "ArrowUp"];
const NEED_THE_PAIR_IN_SIGHT = ["c", "r", "u", "z", "y"];

function actionFor({ key, target }) {
  if (document.querySelector("dialog[open]")) return null;
  if (target.matches("input:not([type=checkbox], [type=range])")) return key === "Escape" && (() => target.blur());
  if (!byId("keys-on").checked) return null;
  // A list of names is searched by typing in it.
  if (place().view === "chart") return !target.matches("select") && (ON_THE_CHART[key] ?? ANYWHERE[key]);
  const own = (target.matches(".row") && ON_A_ROW[key]) || key;
  if (!subject()) return ANYWHERE[key] ?? (place().view === "people" && IN_PEOPLE[own]);
  if (NEED_THE_PAIR_IN_SIGHT.includes(key) && !byId("lead").offsetParent) return () => setOpen(true);
  return ANYWHERE[key] ?? IN_QUEUE[own];
}

addEventListener("keydown", (event) => {
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const action = !modified && actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not judge one pair after another.
  if (!event.repeat || MOVES.includes(event.key)) action();
});

for (const form of document.forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("input"))
      (form.parentElement.querySelector(".row") ?? target).focus();
  });
}
for (const tab of tabs) tab.addEventListener("click", () => switchTo(tab.dataset.view));
byId("show-help").addEventListener("click", () => help.showModal());
byId("close-help").addEventListener("click", () => help.close());
addEventListener("choose", ({ detail }) => choose(detail));
addEventListener("popstate", show);
show();
watch();
