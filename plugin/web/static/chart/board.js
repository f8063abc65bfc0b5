// What is on the chart, and every change to it. The tab keeps the nodes. The lines are always read anew.

import { post } from "../api.js";
import { byId, fill, withCode } from "../dom.js";
import { counted } from "../words.js";

const UNDOS_KEPT = 20;

const past = [];
let turn = Promise.resolve();
// What the present change has met that the analyst should know.
let notices = [];
// What the tab kept through a reload, until the server has drawn it.
let { places: undrawn, ...kept } = JSON.parse(sessionStorage.getItem("chart")) ?? {};

export const board = {
  name: "",
  revision: null,
  isChanged: false,
  // The keys of those in the saved chart who have left the graph. They stay in it, as a load may bring them back.
  absent: [],
  ...kept,
  nodes: new Map(),
  lines: [],
  // The key of a node or a line, and the steps of the chains that were last found.
  chosen: null,
  steps: [],
};

export const entities = () => [...board.nodes.values()].filter((node) => !node.fold);
export const canUndo = () => past.length > 0;

/** The nodes as the server takes them. A fold has its hub's key. */
export const places = (nodes) =>
  (!nodes && undrawn) ||
  (nodes ?? [...board.nodes.values()]).map(({ key, name, x, y, subject, fold }) =>
    fold ? { key: fold.hub, x, y, fold: fold.kind } : { key, name, x, y, subject },
  );

export function keep(changes = {}) {
  const { name, revision, isChanged, absent } = Object.assign(board, changes);
  sessionStorage.setItem("chart", JSON.stringify({ name, revision, isChanged, absent, places: places() }));
  dispatchEvent(new Event("chart-kept"));
}

export function select(key) {
  board.chosen = key;
  if (key) board.steps = [];
  dispatchEvent(new Event("chart-chosen"));
}

export function say(text, failed = false) {
  fill(byId("chart-said"), withCode(text)).classList.toggle("failed", failed);
}

/** One change at a time, so that a slow answer never undoes a later one. `work` resolves to what to say. */
export function act(work) {
  return (turn = turn.then(async () => {
    byId("chart-said").setAttribute("aria-busy", "true");
    try {
      notices = [];
      const said = await work();
      say([said, ...notices].filter(Boolean).join(" "), notices.length > 0);
    } catch (error) {
      say(error.message, true);
    }
    byId("chart-said").removeAttribute("aria-busy");
  }));
}

/** Put the server's `chart` on the board. */
function show(chart, changes) {
  undrawn = null;
  board.nodes = new Map(chart.nodes.map((node) => [node.key, node]));
  board.lines = chart.lines.map((line) => ({
    ...line,
    key: JSON.stringify([line.a, line.b, line.basis]),
    isFold: Boolean(board.nodes.get(line.b).fold),
  }));
  if (chart.gone.length) notices.push(`No longer in the graph, and left out: ${names(chart.gone)}.`);
  for (const { name, was } of chart.nodes.filter((node) => node.was))
    notices.push(`${name} was called ${was}. Check that it is the same record.`);
  keep(changes);
  dispatchEvent(new Event("chart-changed"));
}

const names = (nodes) => nodes.map(({ name }) => name).join(", ");

/** As `show`, and it can be undone. With a `name`, it is another chart. */
export function replace(chart, changes = {}) {
  const { name, revision, absent } = board;
  past.push({ places: places(), ...("name" in changes && { name, revision, absent }) });
  past.splice(0, past.length - UNDOS_KEPT);
  show(chart, { isChanged: true, steps: [], ...changes });
}

export const drawn = (given) => post("chart", { places: given });

/** With these too. Of a node that is given twice, the later place counts. */
const drawnWith = (others) => drawn([...others, ...places()]);

export const refresh = async () => show(await drawn(places()));

export const undo = () =>
  act(async () => {
    if (!canUndo()) return "There is nothing to undo.";
    const { places: earlier, ...identity } = past.at(-1);
    const chart = await drawn(earlier);
    past.pop();
    show(chart, { isChanged: true, steps: [], ...identity });
    return "Undone.";
  });

export const addSubjects = (keys) =>
  act(async () => {
    replace(await drawnWith(keys.map((key) => ({ key, subject: true }))), { chosen: keys[0] });
    const found = keys.map((key) => board.nodes.get(key)).filter(Boolean);
    return found.length > 0 && `On the chart: ${names(found)}.`;
  });

/** A page of a node's neighbours of one kind who are not on the chart, and their `total`. */
export const neighbours = (key, kind, offset = 0) => post("neighbours", { places: places(), key, kind, offset });

async function add(nodes, hub) {
  const chart = await drawnWith(nodes.map(({ key }) => ({ key })));
  // A fold goes once it is empty.
  replace(chart, { chosen: chart.nodes.some(({ key }) => key === board.chosen) ? board.chosen : hub });
  return `Added ${nodes.length === 1 ? names(nodes) : counted(nodes.length, "node")}.`;
}

export const unfold = (nodes, hub) => act(() => add(nodes, hub));

/** More than a page of them are folded into one node. */
export const expand = (key, kind) =>
  act(async () => {
    const { nodes, total } = await neighbours(key, kind);
    if (total === nodes.length) return add(nodes, key);
    const chart = await drawnWith([{ key, fold: kind }]);
    replace(chart, { chosen: chart.nodes.find(({ fold }) => fold?.hub === key && fold.kind === kind)?.key });
    return `${counted(total, "neighbour")} are folded into one node. Add those that you need.`;
  });

export const remove = (keys, chosen = null) =>
  act(async () => {
    const all = [...board.nodes.values()];
    const leaving = all.filter(({ key }) => keys.includes(key));
    const staying = all.filter(({ key, fold }) => !keys.includes(key) && !keys.includes(fold?.hub));
    replace(await drawn(places(staying)), { chosen });
    return `Taken off the chart: ${leaving.length === 1 ? names(leaving) : counted(leaving.length, "node")}.`;
  });

export const rearrange = () =>
  act(async () => replace(await drawn(places().map((place) => ({ ...place, x: null, y: null })))));

export const setMuted = ({ key, name }, muted) =>
  act(async () => {
    await post("mute", { key, muted });
    await refresh();
    return muted
      ? `${name} is muted: left out of chains and evidence. Leads that cited them are withdrawn.`
      : `${name} is no longer muted. Leads can return with the next \`tiefinder score\`.`;
  });
