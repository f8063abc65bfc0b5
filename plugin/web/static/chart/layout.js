// Where nodes stand. Those that have a place keep it, so the chart never shifts under the analyst.

const TICKS = 250;
const STEP = 90;
const ROOM = 34;

/** Gives `x` and `y` to each node that has none. `aspect` is the width of the view over its height. */
export function arrange(d3, nodes, lines, aspect) {
  const isPlaced = (node) => node.x != null;
  if (nodes.every(isPlaced)) return;
  const bodies = new Map(nodes.map(({ key, x, y }) => [key, { key, x, y, fx: x, fy: y, others: [] }]));
  // One spring a pair, however many lines it has.
  const links = [...new Map(lines.map(({ a, b }) => [JSON.stringify([a, b].sort()), [a, b]])).values()].map(
    (ends) => ({ source: bodies.get(ends[0]), target: bodies.get(ends[1]) }),
  );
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
    .force("room", d3.forceCollide(ROOM))
    .force("x", d3.forceX().strength(0.08 / aspect))
    .force("y", d3.forceY().strength(0.08 * aspect))
    .stop()
    .tick(TICKS);
  for (const node of nodes) {
    const { x, y } = bodies.get(node.key);
    Object.assign(node, { x: Math.round(x), y: Math.round(y) });
  }
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * For each name in turn, the first side of its node where it covers no other name or node, or null.
 * A name is `{x, y, radius, width, always}`, in pixels.
 */
export function placeNames(names, view) {
  const box = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
  const taken = names.map(({ x, y, radius }) => box(x - radius, y - radius, 2 * radius, 2 * radius));
  const isInside = ({ left, right }) => left >= 0 && right <= view.width;
  return names.map(({ x, y, radius, width, always }) => {
    const gap = radius + 3;
    const sides = [
      box(x - width / 2, y + gap - 1, width, 14),
      box(x + gap, y - 7, width, 14),
      box(x - gap - width, y - 7, width, 14),
      box(x - width / 2, y - gap - 13, width, 14),
    ].filter(isInside);
    const free = sides.find((side) => !taken.some((other) => overlap(side, other))) ?? (always && sides[0]);
    if (!free) return null;
    taken.push(free);
    return { x: free.left + width / 2 - x, y: free.top + 11 - y };
  });
}
