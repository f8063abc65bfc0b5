// Finding room for words in the picture, so that none covers another. All measures are in pixels.

const HEIGHT = 14;

const box = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
const square = (x, y, half) => box(x - half, y - half, 2 * half, 2 * half);
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const isClear = (one, others) => !others.some((other) => overlap(one, other));

/** Whatever asks first has first choice. */
export class Room {
  #words = [];
  #nodes;
  #width;

  constructor(nodes, width) {
    this.#nodes = nodes.map(({ x, y, radius }) => square(x, y, radius));
    this.#width = width;
  }

  /** Where the name goes, from the middle of its node, or null. An `urgent` one may cover other nodes. */
  beside({ x, y, radius }, width, urgent) {
    const gap = radius + 3;
    const sides = [
      box(x - width / 2, y + gap - 1, width, HEIGHT),
      box(x + gap, y - HEIGHT / 2, width, HEIGHT),
      box(x - gap - width, y - HEIGHT / 2, width, HEIGHT),
      box(x - width / 2, y - gap + 1 - HEIGHT, width, HEIGHT),
    ].filter((side) => side.left >= 0 && side.right <= this.#width && isClear(side, this.#words));
    const free = sides.find((side) => isClear(side, this.#nodes)) ?? (urgent && sides[0]);
    if (!free) return null;
    this.#words.push(free);
    return { x: free.left + width / 2 - x, y: free.top + HEIGHT - 3 - y };
  }

  /** Whether words of this width fit at that point and angle. */
  along([x, y], radians, width) {
    const parts = [];
    for (let at = -width / 2; at <= width / 2; at += HEIGHT / 2)
      parts.push(square(x + at * Math.cos(radians), y + at * Math.sin(radians), HEIGHT / 2 - 2));
    const fits = parts.every((part) => isClear(part, this.#words) && isClear(part, this.#nodes));
    if (fits) this.#words.push(...parts);
    return fits;
  }
}
