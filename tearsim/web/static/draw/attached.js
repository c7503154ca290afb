// Where a tear has stopped just short of freeing a piece.
import { svg } from "./art.js";
import { slitTips } from "./edges.js";
import { between, gap, linePath, nearestOn } from "./lines.js";

/**
 * @typedef {import("./edges.js").Point} Point
 * @typedef {import("./edges.js").Line} Line
 * @typedef {{ tip: Point, edge: Point, length: number }} Bridge The paper between a slit's tip and the nearest edge.
 */

const LONGEST_BRIDGE = 8; // mm
const DETOUR = 3; // a slit must be this many times as long as its bridge, or it was no attempt at a piece
const MOST_SLITS = 60;

/** @type {(line: Line) => number} */
const lengthOf = (line) => line.reduce((sum, point, n) => sum + gap(point, line[n - 1] ?? point), 0);

/**
 * The short bridges that, once torn, would free a piece.
 * @type {(piece: { rings: Line[], slits: Line[] }) => Bridge[]}
 */
export function bridgesOf(piece) {
  if (piece.slits.length > MOST_SLITS) return [];
  const tips = new Set(slitTips(piece));
  /** @type {(slit: Line) => boolean} */
  const isLoose = (slit) => tips.has(slit[0]) && tips.has(slit[slit.length - 1]);
  const found = piece.slits.flatMap((slit) => {
    const others = piece.slits.filter((other) => other !== slit && !isLoose(other));
    const bridges = [slit, slit.toReversed()].flatMap((line) => {
      const tip = line[0];
      if (!tips.has(tip)) return [];
      const far = line.findIndex((point) => gap(point, tip) > 1.5 * LONGEST_BRIDGE);
      const reach = Math.min(LONGEST_BRIDGE, lengthOf(line) / DETOUR);
      const loop = far < 0 ? null : nearestOn([line.slice(far)], tip, reach);
      const edge = nearestOn([...piece.rings, ...others], tip, loop ? gap(loop, tip) : reach) ?? loop;
      return edge ? [{ tip, edge, length: gap(tip, edge), isLoop: Boolean(loop) }] : [];
    });
    // A slit that touches nothing frees a piece only as a loop, or if both of its ends are torn on.
    return isLoose(slit) && bridges.length < 2 ? bridges.filter(({ isLoop }) => isLoop) : bridges;
  });
  // Two tips that face each other are one bridge.
  const middles = found.map(({ tip, edge }) => between(tip, edge, 0.5));
  return found.filter((_, n) => middles.findIndex((middle) => gap(middle, middles[n]) < 1) === n);
}

/** @type {(bridge: Bridge) => SVGElement} */
export function bridgeNode({ tip, edge, length }) {
  const [cx, cy] = between(tip, edge, 0.5);
  const ring = svg("circle", { cx, cy, r: length / 2 + 2.5 });
  return svg("g", { class: "ts-attached" }, ring, svg("path", { d: linePath([[tip, edge]]) }));
}
