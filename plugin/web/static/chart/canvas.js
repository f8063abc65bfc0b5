// The picture. Zooming moves nodes apart and leaves their size alone, so that more names find room.

import { byId, plain } from "../dom.js";
import { board, keep, select } from "./board.js";
import { arrange } from "./layout.js";
import { Room } from "./lettering.js";
import { lineClass, lineSentence, lineWords, nameOf, nodeClass, nodeWords, shape } from "./marks.js";

const LONGEST_NAME = 26;
const BEND = 22;
const MARGIN = 36;
const NUDGE = 30;
// With more lines than this, only those in focus are named, and the rest are drawn faintly.
const FEW_LINES = 24;
const MANY_LINES = 150;
const WEAK_SCORE = 0.5;

const frame = byId("chart-picture");
const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.body).fontFamily;
const letters = new Intl.Segmenter();

let d3, svg, zoom, nodes, lines, hovered;
// Until the analyst moves something, the whole chart is kept in view.
let isFitted = true;
let shown = { nodes: [], lines: [] };

export async function prepareCanvas() {
  if (d3) return;
  await import("/library/d3.js").catch(() => {
    throw new Error("The library that draws the chart could not be loaded. The list still works.");
  });
  ({ d3 } = globalThis);
  svg = d3.select(frame);
  zoom = d3.zoom().scaleExtent([0.05, 6]).clickDistance(4).on("zoom", moved);
  svg.call(zoom).on("dblclick.zoom", null);
  addEventListener("chart-chosen", () => nodes && emphasise());
  svg.on("click", ({ target }) => target === frame && select(null));
  frame.addEventListener("keydown", nudge);
  new ResizeObserver(() => (isFitted ? fit() : position())).observe(frame.parentElement);
}

const view = () => frame.getBoundingClientRect();
const radius = (node) => (node.fold ? 13 : node.subject ? 10 : Math.min(3 + 6 * d3.zoomTransform(frame).k, 7));
const isMarked = (node) => Boolean(node.subject || node.fold);

function widthOf(text, font) {
  ruler.font = `${font} ${family}`;
  return ruler.measureText(text).width;
}

function shortened(text) {
  const all = [...letters.segment(plain(text))].map(({ segment }) => segment);
  if (all.length > LONGEST_NAME) all.splice(LONGEST_NAME / 2, all.length - LONGEST_NAME + 1, "…");
  return all.join("");
}

/** Names that would be shortened to the same are left whole. */
function label(all) {
  for (const alike of Map.groupBy(all, ({ name }) => shortened(name)).values())
    for (const node of alike) node.label = alike.length > 1 ? plain(nameOf(node)) : shortened(node.name);
}

/** `seen` is what `inSight` gives. */
export function draw(seen) {
  if (!d3) return;
  const { width, height } = byId("chart-list").parentElement.getBoundingClientRect();
  const hasNew = seen.nodes.some((node) => node.x == null);
  const aspect = Math.sqrt(Math.min(Math.max(width / (0.75 * height) || 1.5, 0.6), 2));
  arrange(d3, seen.nodes, board.lines, aspect);
  if (hasNew) keep();
  const wasEmpty = !shown.nodes.length;
  shown = seen;
  drawLines();
  drawNodes();
  svg.classed("crowded", seen.lines.length > MANY_LINES);
  emphasise();
  if (hasNew || wasEmpty) fit();
}

function drawLines() {
  // Between a person and a group, the direction goes without saying.
  const isPerson = (key) => board.nodes.get(key).type === "Person";
  const bends = new Map();
  for (const parallel of d3.group(shown.lines, ({ a, b }) => JSON.stringify([a, b].sort())).values())
    parallel.forEach((line, at) =>
      bends.set(line, (at - (parallel.length - 1) / 2) * (line.a < line.b ? BEND : -BEND)),
    );
  lines = svg
    .select(".lines")
    .selectAll("g")
    .data(
      shown.lines.map((line) => ({ line, bend: bends.get(line) })),
      ({ line }) => line.key,
    )
    .join((entering) => {
      const group = entering.append("g");
      for (const part of ["reach", "stroke", "core"]) group.append("path").attr("class", part);
      for (const tag of ["text", "title"]) group.append(tag);
      return group;
    })
    .attr("class", ({ line }) => `line ${lineClass(line)}`)
    .classed("weak", ({ line }) => line.score != null && line.score < WEAK_SCORE)
    .classed("directed", ({ line }) => line.directed && isPerson(line.a) === isPerson(line.b))
    .on("click", (_, { line }) => select(line.isFold ? line.b : line.key));
  lines.select("text").text(({ line }) => lineWords({ ...line, label: shortened(line.label) }));
  lines.select("title").text(({ line }) => plain(lineSentence(line)));
}

function drawNodes() {
  const drag = d3
    .drag()
    .clickDistance(4)
    .on("drag", ({ dx, dy }, node) => move(node, dx, dy))
    .on("end", () => keep());
  const hover = (key) => {
    hovered = key;
    emphasise();
  };
  nodes = svg
    .select(".nodes")
    .selectAll("g")
    .data(shown.nodes.toSorted((a, b) => isMarked(a) - isMarked(b)), (node) => node.key)
    .join((entering) => {
      const group = entering.append("g");
      for (const tag of ["circle", "path", "text", "title"]) group.append(tag);
      return group;
    })
    .attr("class", nodeClass)
    .classed("idle", shown.isIdle)
    .on("click", (_, node) => select(node.key))
    .on("pointerenter", ({ pointerType }, node) => pointerType === "mouse" && hover(node.key))
    .on("pointerleave", () => hover(null))
    .call(drag);
  nodes.select("title").text((node) => plain(`${node.name} · ${nodeWords(node)}`));
  label(shown.nodes);
  nodes.select("text").text((node) => node.label);
  for (const node of shown.nodes) node.width = widthOf(node.label, node.subject ? "600 12px" : "12px");
}

/** What is pointed at or chosen stands out with its neighbours, or else the chains that were last found. */
function emphasise() {
  const focus = board.nodes.has(hovered) ? hovered : board.chosen;
  const isOnChain = ({ a, b, basis }) =>
    board.steps.some(({ ends, bases }) => ends.includes(a) && ends.includes(b) && bases.includes(basis));
  const isNear = focus ? (line) => [line.key, line.a, line.b].includes(focus) : isOnChain;
  const near = new Set(shown.lines.filter(isNear));
  shown.near = new Set([focus, ...[...near].flatMap(({ a, b }) => [a, b])]);
  const named = near.size ? near : new Set(shown.lines);
  shown.named = named.size <= FEW_LINES ? named : new Set();
  svg.classed("focused", near.size > 0);
  lines.classed("near", ({ line }) => near.has(line));
  nodes.classed("near", ({ key }) => shown.near.has(key)).classed("chosen", ({ key }) => key === board.chosen);
  position();
}

function position() {
  if (!nodes) return;
  const transform = d3.zoomTransform(frame);
  const spot = (node) => ({ x: transform.applyX(node.x), y: transform.applyY(node.y), radius: radius(node) });
  const spots = new Map(shown.nodes.map((node) => [node.key, spot(node)]));
  const room = new Room([...spots.values()], view().width);
  positionNodes(spots, room);
  positionLines(spots, room);
}

function positionNodes(spots, room) {
  const isPointedAt = ({ key }) => key === board.chosen || key === hovered;
  const rank = (node) =>
    1e8 * isPointedAt(node) + 1e6 * isMarked(node) + 1e4 * shown.near.has(node.key) + shown.degree(node);
  const place = (node) => room.beside(spots.get(node.key), node.width, isPointedAt(node) || isMarked(node));
  const names = new Map(shown.nodes.toSorted((a, b) => rank(b) - rank(a)).map((node) => [node, place(node)]));
  nodes.attr("transform", ({ key }) => `translate(${spots.get(key).x},${spots.get(key).y})`);
  nodes.select("circle").attr("r", (node) => radius(node) + 4);
  nodes.select("path").attr("d", (node) => shape(node, radius(node)));
  nodes
    .select("text")
    .attr("display", (node) => (names.get(node) ? null : "none"))
    .attr("x", (node) => names.get(node)?.x)
    .attr("y", (node) => names.get(node)?.y);
}

function positionLines(spots, room) {
  lines.each(function ({ line, bend }) {
    const [a, b] = [spots.get(line.a), spots.get(line.b)];
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const length = Math.hypot(dx, dy) || 1;
    const aside = (by) => [a.x + dx / 2 - (by * dy) / length, a.y + dy / 2 + (by * dx) / length];
    const curve = bend * Math.min(length / 120, 1);
    const [reach, stroke, core, text] = this.children;
    const path = `M${a.x},${a.y}Q${aside(2 * curve)} ${b.x},${b.y}`;
    for (const part of [reach, stroke, core]) part.setAttribute("d", path);
    const [angle, middle] = [Math.atan(dy / dx) || 0, aside(curve + (dx < 0 ? 7 : -7))];
    const width = shown.named.has(line) ? widthOf(text.textContent, "11px") : Infinity;
    const fits = width < length && room.along(middle, angle, width);
    text.setAttribute("display", fits ? "inline" : "none");
    if (fits) text.setAttribute("transform", `translate(${middle}) rotate(${(180 * angle) / Math.PI})`);
  });
}

function move(node, dx, dy) {
  const { k } = d3.zoomTransform(frame);
  Object.assign(node, { x: node.x + dx / k, y: node.y + dy / k });
  board.isChanged = true;
  moved();
}

function moved() {
  isFitted = false;
  position();
}

/** The arrows move the chosen node, or else the view. */
function nudge(event) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!way || event.altKey) return;
  event.preventDefault();
  const [dx, dy] = way.map((each) => each * NUDGE);
  const [node, { k }] = [board.nodes.get(board.chosen), d3.zoomTransform(frame)];
  if (!node) return svg.call(zoom.translateBy, -dx / k, -dy / k);
  move(node, dx, dy);
  keep();
}

export const zoomBy = (factor) => svg?.call(zoom.scaleBy, factor);

export function fit() {
  const { width, height } = view();
  if (!width || !shown.nodes.length) return;
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => d3.extent(shown.nodes, (node) => node[axis]));
  // Names need more room at the sides.
  const side = Math.min(2.5 * MARGIN, width / 10);
  const k = Math.min((width - 2 * side) / (right - left), (height - 2 * MARGIN) / (bottom - top), 2.2);
  const centred = d3.zoomIdentity.translate(width / 2, height / 2).scale(Math.max(k, 0.05));
  svg.call(zoom.transform, centred.translate(-(left + right) / 2, -(top + bottom) / 2));
  isFitted = true;
}
