// What is on the chart, and every change to it. The tab keeps the nodes. The lines are always read anew.

import { post } from "../api.js";
import { byId, fill, withCode } from "../dom.js";
import { counted, kindWords, number } from "../words.js";

const UNDOS_KEPT = 20;

const kept = JSON.parse(sessionStorage.getItem("chart")) ?? { nodes: [], name: "", revision: null };
const past = [];
let turn = Promise.resolve();
// What the present change has met that the analyst should know.
let notices = [];

export const board = {
  name: kept.name,
  revision: kept.revision,
  isChanged: kept.isChanged,
  nodes: new Map(kept.nodes.map((node) => [node.key, node])),
  lines: [],
  // The key of a node or a line, and the steps of the chains that were last found.
  chosen: null,
  steps: [],
};

export const entities = () => [...board.nodes.values()].filter((node) => !node.fold);
export const canUndo = () => past.length > 0;

/** The nodes as the server takes them. */
export const stated = (nodes = [...board.nodes.values()]) =>
  nodes.map(({ key, id, name, type, x, y, subject, fold }) => ({ key, id, name, type, x, y, subject, fold }));

export function keep(changes = {}) {
  const { name, revision, isChanged } = Object.assign(board, changes);
  sessionStorage.setItem("chart", JSON.stringify({ name, revision, isChanged, nodes: stated() }));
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
export function show(chart, changes) {
  const folded = chart.nodes
    .filter((node) => node.fold)
    .map(({ key, fold }) => ({ a: fold.hub, b: key, basis: "folded", label: kindWords(fold.kind), periods: [] }));
  board.nodes = new Map(chart.nodes.map((node) => [node.key, node]));
  board.lines = [...chart.lines, ...folded];
  for (const line of board.lines) line.key = JSON.stringify([line.a, line.b, line.basis, line.job]);
  if (chart.gone.length) notices.push(`No longer in the graph, and left out: ${names(chart.gone)}.`);
  for (const { name, was } of chart.nodes.filter((node) => node.was))
    notices.push(`${name} was called ${was}. Check that it is the same record.`);
  keep(changes);
  dispatchEvent(new Event("chart-changed"));
}

const names = (nodes) => nodes.map(({ name }) => name || "one record").join(", ");
const snapshot = () => ({ nodes: stated(), name: board.name, revision: board.revision });

/** As `show`, and it can be undone. */
export function replace(chart, changes) {
  past.push(snapshot());
  past.splice(0, past.length - UNDOS_KEPT);
  show(chart, { isChanged: true, steps: [], ...changes });
}

const drawn = (nodes) => post("chart", { nodes });

/** These nodes and `others`. Those that are already there stay as they are. */
export const withNodes = (others, nodes = stated()) =>
  drawn([...nodes, ...others.filter(({ key }) => !nodes.some((node) => node.key === key))]);

export const refresh = async () => show(await drawn(stated()));

export const undo = () =>
  act(async () => {
    if (!canUndo()) return "There is nothing to undo.";
    const { nodes, name, revision } = past.at(-1);
    const chart = await drawn(nodes);
    past.pop();
    // A save since then has a later revision, which stays.
    show(chart, { isChanged: true, steps: [], ...(name !== board.name && { name, revision }) });
    return "Undone.";
  });

export const addSubjects = (keys) =>
  act(async () => {
    const nodes = stated().map((node) => ({ ...node, subject: node.subject || keys.includes(node.key) }));
    const added = keys.map((key) => ({ key, id: "", name: "", type: "", subject: true }));
    replace(await withNodes(added, nodes), { chosen: keys[0] });
    const found = keys.map((key) => board.nodes.get(key)).filter(Boolean);
    return found.length > 0 && `On the chart: ${names(found)}.`;
  });

/** A page of a node's neighbours of one kind. The rest are folded into one node. */
export const expand = (hub, kind) =>
  act(async () => {
    const before = entities().length;
    const chart = await post("expand", { nodes: stated(), hub, kind });
    const fold = chart.nodes.find(({ fold }) => fold?.hub === hub && fold.kind === kind)?.fold;
    const stays = chart.nodes.some(({ key }) => key === board.chosen);
    replace(chart, { chosen: stays ? board.chosen : hub });
    const rest = fold ? ` ${number(fold.count)} more are folded into one node.` : "";
    return `Added ${counted(entities().length - before, "node")}.${rest}`;
  });

export const remove = (keys, chosen = null) =>
  act(async () => {
    const leaving = entities().filter(({ key }) => keys.includes(key));
    const nodes = stated().filter(({ key, fold }) => !keys.includes(key) && !keys.includes(fold?.hub));
    replace(await drawn(nodes), { chosen });
    return `Taken off the chart: ${leaving.length === 1 ? names(leaving) : counted(keys.length, "node")}.`;
  });

export const rearrange = () =>
  act(async () => replace(await drawn(stated().map((node) => ({ ...node, x: null, y: null })))));

export const setMuted = ({ key, name }, muted) =>
  act(async () => {
    await post("mute", { key, muted });
    await refresh();
    return muted
      ? `${name} is muted: left out of chains and evidence. Leads that cited them are withdrawn.`
      : `${name} is no longer muted. Leads can return with the next \`tiefinder score\`.`;
  });
