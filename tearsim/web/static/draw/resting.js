// Which way each loose piece slides, so that it comes clear of the paper that it was torn from.
import { between, boxOf, gap, isInside, middleOf, minus, thinned } from "./lines.js";

const DIRECTIONS = 16;
const MOST_PROBES = 60;
const MOST_CLEARED = 40; // pieces; of more, each just moves away from the middle

/** @type {(piece: { rings: number[][][] }) => number[]} */
export const middleOfPiece = ({ rings }) => middleOf(/** @type {[number, number, number, number]} */ (boxOf(rings[0])));

/**
 * An offset for each piece. The largest, which is the first, stays where it is.
 * @type {(pieces: { rings: number[][][] }[], distance: number) => number[][]}
 */
export function restingPlaces(pieces, distance) {
  const middles = pieces.map(middleOfPiece);
  const largest = pieces.length > 1 ? pieces[0].rings.map((ring) => thinned(ring, distance / 8)) : [];
  return pieces.map(({ rings }, index) => {
    if (index === 0) return [0, 0];
    const [x, y] = gap(middles[index], middles[0]) > 1 ? minus(middles[index], middles[0]) : [1, -1];
    const probes = pieces.length > MOST_CLEARED ? [] : probesAlong(rings[0]);
    let best = { offset: [0, 0], cost: Infinity };
    for (let n = 0; n < DIRECTIONS; n++) {
      const turn = (2 * Math.PI * n) / DIRECTIONS;
      const offset = [Math.cos, Math.sin].map((part) => distance * part(Math.atan2(y, x) + turn));
      const covering = probes.filter((probe) => isInside(largest, [probe[0] + offset[0], probe[1] + offset[1]]));
      const cost = covering.length - 3 * Math.cos(turn);
      if (cost < best.cost) best = { offset, cost };
    }
    return best.offset;
  });
}

/**
 * Evenly spaced points.
 * @type {(ring: number[][]) => number[][]}
 */
function probesAlong(ring) {
  const lengths = ring.slice(1).map((point, n) => gap(ring[n], point));
  const step = lengths.reduce((sum, length) => sum + length) / MOST_PROBES;
  const probes = [];
  let ahead = step / 2;
  for (const [n, length] of lengths.entries()) {
    for (; ahead < length; ahead += step) probes.push(between(ring[n], ring[n + 1], ahead / length));
    ahead -= length;
  }
  return probes;
}
