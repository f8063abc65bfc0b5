// The picture. Zooming moves nodes apart and leaves their size alone, so that more names find room.

import { byId, plain } from "../dom.js";
import { board, keep, select } from "./board.js";
import { arrange, placeNames } from "./layout.js";
import { lineClass, lineSentence, lineWords, nodeClass, nodeWords, shape } from "./marks.js";

const LONGEST_NAME = 26;
const BEND = 22;
const MARGIN = 50;
const NUDGE = 30;
// With more lines than this, only those in focus are named, and the rest are drawn faintly.
const FEW_LINES = 24;
const MANY_LINES = 150;

const frame = byId("chart-picture");
const ruler = document.createElement("canvas").getContext("2d");
const letters = new Intl.Segmenter();

let d3, svg, zoom, nodes, lines, hovered;
let shown = { nodes: [], lines: [] };

export async function prepareCanvas() {
  if (d3) return;
  await import("/library/d3.js").catch(() => {
    throw new Error("The library that draws the chart could not be loaded. The list still works.");
  });
  ({ d3 } = globalThis);
  svg = d3.select(frame);
  zoom = d3.zoom().scaleExtent([0.05, 6]).clickDistance(4).on("zoom", position);
  svg.call(zoom).on("dblclick.zoom", null);
  addEventListener("chart-chosen", () => nodes && emphasise());
  svg.on("click", ({ target }) => target === frame && select(null));
  frame.addEventListener("keydown", nudge);
  new ResizeObserver(fit).observe(frame.parentElement);
}

const view = () => frame.getBoundingClientRect();
const radius = (node) => (node.fold ? 13 : node.subject ? 10 : shown.nodes.length > 80 ? 5 : 7);

function shortened(text) {
  const all = [...letters.segment(plain(text))].map(({ segment }) => segment);
  return all.length > LONGEST_NAME ? `${all.slice(0, LONGEST_NAME - 1).join("")}…` : all.join("");
}

/** `seen` is what `inSight` gives. */
export function draw(seen) {
  if (!d3) return;
  const { width, height } = byId("chart-list").parentElement.getBoundingClientRect();
  const hasNew = seen.nodes.some((node) => node.x == null);
  const aspect = Math.sqrt(Math.min(Math.max(width / (0.75 * height) || 1.5, 0.6), 2));
  arrange(d3, seen.nodes, board.lines, aspect);
  if (hasNew) keep();
  shown = seen;
  ruler.font = `600 12px ${getComputedStyle(frame).fontFamily}`;
  drawLines();
  drawNodes();
  svg.classed("crowded", seen.lines.length > MANY_LINES);
  emphasise();
  if (hasNew) fit();
}

function drawLines() {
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
    .on("click", (_, { line }) => select(line.isFold ? line.b : line.key));
  lines.select("text").text(({ line }) => shortened(lineWords(line)));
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
    .data(shown.nodes, (node) => node.key)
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
  nodes.select("circle").attr("r", (node) => radius(node) + 5);
  nodes.select("path").attr("d", (node) => shape(node, radius(node)));
  nodes.select("title").text((node) => plain(`${node.name} · ${nodeWords(node)}`));
  nodes.select("text").text((node) => (node.label = shortened(node.name)));
  for (const node of shown.nodes) node.width = ruler.measureText(node.label).width;
}

/** What is pointed at or chosen stands out with its neighbours, or else the chains that were last found. */
function emphasise() {
  const focus = board.nodes.has(hovered) ? hovered : board.chosen;
  const isOnChain = ({ a, b }) => board.steps.some((ends) => ends.includes(a) && ends.includes(b));
  const isNear = focus ? (line) => [line.key, line.a, line.b].includes(focus) : isOnChain;
  const near = new Set(shown.lines.filter(isNear));
  shown.near = new Set([focus, ...[...near].flatMap(({ a, b }) => [a, b])]);
  const named = near.size ? near : new Set(shown.lines);
  svg.classed("focused", near.size > 0);
  lines.classed("near", ({ line }) => near.has(line));
  lines.classed("named", ({ line }) => named.size <= FEW_LINES && named.has(line));
  nodes.classed("near", ({ key }) => shown.near.has(key)).classed("chosen", ({ key }) => key === board.chosen);
  position();
}

function position() {
  if (!nodes) return;
  const transform = d3.zoomTransform(frame);
  const points = new Map(shown.nodes.map(({ key, x, y }) => [key, transform.apply([x, y])]));
  nodes.attr("transform", ({ key }) => `translate(${points.get(key)})`);
  lines.each(function ({ line, bend }) {
    const [[ax, ay], [bx, by]] = [points.get(line.a), points.get(line.b)];
    const length = Math.hypot(bx - ax, by - ay) || 1;
    const [nx, ny] = [(ay - by) / length, (bx - ax) / length];
    const middle = (aside) => [(ax + bx) / 2 + aside * nx, (ay + by) / 2 + aside * ny];
    const [reach, stroke, core, text] = this.children;
    for (const path of [reach, stroke, core]) path.setAttribute("d", `M${ax},${ay}Q${middle(2 * bend)} ${bx},${by}`);
    const angle = (Math.atan((by - ay) / (bx - ax || 1e-9)) * 180) / Math.PI;
    text.setAttribute("transform", `translate(${middle(bend)}) rotate(${angle}) translate(0,-5)`);
    text.classList.toggle("cramped", 6 * text.textContent.length + 30 > length);
  });
  const rank = (node) => 1e6 * shown.near.has(node.key) + 1e4 * Boolean(node.subject || node.fold) + shown.degree(node);
  const ranked = shown.nodes.toSorted((a, b) => rank(b) - rank(a));
  const names = ranked.map((node) => {
    const [x, y] = points.get(node.key);
    const always = node.key === board.chosen || node.key === hovered || node.subject || Boolean(node.fold);
    return { x, y, radius: radius(node), width: node.width, always };
  });
  const places = new Map(placeNames(names, view()).map((place, at) => [ranked[at], place]));
  nodes
    .select("text")
    .attr("display", (node) => (places.get(node) ? null : "none"))
    .attr("x", (node) => places.get(node)?.x)
    .attr("y", (node) => places.get(node)?.y);
}

function move(node, dx, dy) {
  const { k } = d3.zoomTransform(frame);
  Object.assign(node, { x: node.x + dx / k, y: node.y + dy / k });
  board.isChanged = true;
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
  const margin = Math.min(MARGIN, width / 12);
  const k = Math.min((width - 2 * margin) / (right - left), (height - margin) / (bottom - top), 1.8);
  const centred = d3.zoomIdentity.translate(width / 2, height / 2).scale(Math.max(k, 0.05));
  svg.call(zoom.transform, centred.translate(-(left + right) / 2, -(top + bottom) / 2));
}
