// Where nodes stand. Those that have a place keep it, so the chart never shifts under the analyst.

const TICKS = 270;
const STEP = 90;
const ROOM = 46;

/** Gives `x` and `y` to each node that has none. `aspect` is the width of the view over its height. */
export function arrange(d3, nodes, lines, aspect) {
  const isPlaced = (node) => node.x != null;
  if (nodes.every(isPlaced)) return;
  const bodies = new Map(nodes.map(({ key, x, y }) => [key, { key, x, y, fx: x, fy: y, others: [] }]));
  // One spring a pair, however many lines it has.
  const pairs = new Map(lines.map(({ a, b }) => [JSON.stringify([a, b].sort()), [a, b]]));
  const links = [...pairs.values()].map(([a, b]) => ({ source: bodies.get(a), target: bodies.get(b) }));
  for (const { source, target } of links) {
    source.others.push(target);
    target.others.push(source);
  }
  const all = [...bodies.values()];
  const random = d3.randomLcg(1);
  for (const body of all.filter((each) => !isPlaced(each))) {
    const near = body.others.filter((other) => other.fx != null);
    const angle = 2 * Math.PI * random();
    body.x = (d3.mean(near, (other) => other.x) ?? 0) + STEP * Math.cos(angle);
    body.y = (d3.mean(near, (other) => other.y) ?? 0) + STEP * Math.sin(angle);
  }
  const length = ({ source, target }) => STEP + 8 * Math.sqrt(source.others.length + target.others.length);
  d3.forceSimulation(all)
    .force("link", d3.forceLink(links).distance(length))
    .force("apart", d3.forceManyBody().strength(-600))
    .force("x", d3.forceX().strength(0.08 / aspect))
    .force("y", d3.forceY().strength(0.08 * aspect))
    .stop()
    // Clusters must be able to pass through each other before their nodes take up room.
    .tick(TICKS / 3)
    .force("room", d3.forceCollide(ROOM).iterations(2))
    .alpha(0.4)
    .tick((2 * TICKS) / 3);
  for (const node of nodes) {
    const { x, y } = bodies.get(node.key);
    Object.assign(node, { x: Math.round(x), y: Math.round(y) });
  }
}
