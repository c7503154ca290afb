// A draft's geometry: the view that the board draws, icons' outlines, and what lies where.
import { boxOf, gap, isInside, middleOf, minus, nearestOn } from "../draw/lines.js";

const SPOTS = 24; // tried each way across the paper

const parsed = new WeakMap();

/** The name in the view's `kinds` of the art that draws an icon. */
export const lookOf = (icon) => icon.stencil ?? icon.kind;

export function outlineOf({ size, outline }) {
  const points = outline ?? [[0, 0], [size[0], 0], size, [0, size[1]]];
  return [...points, points[0]];
}

/** The draft in the form of a sheet_view. */
export function viewOf(draft, stock) {
  const kinds = Object.assign(Object.create(null), stock.looks, draft.looks); // a kind may be called "constructor"
  const outline = outlineOf(draft.paper);
  const icons = draft.icons.map((icon) => ({
    ...icon,
    kind: lookOf(icon),
    get box() {
      return boxOf(
        unitRings(kinds[this.kind])
          .flat()
          .map((point) => fromUnit(icon, point)),
      );
    },
  }));
  return { outline, bounds: boxOf(outline), kinds, icons };
}

/** A look's closed outlines, centred on (0, 0) and 1 long. */
export function unitRings(look) {
  if (!parsed.has(look)) {
    const rings = look.outline
      .split("M")
      .slice(1)
      .map((text) => {
        const numbers = text.split(" ").map(parseFloat);
        return Array.from({ length: numbers.length / 2 + 1 }, (_, n) =>
          [0, 1].map((k) => numbers[(2 * n + k) % numbers.length]),
        );
      });
    parsed.set(look, rings);
  }
  return parsed.get(look);
}

function turned([x, y], degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  return [x * cos - y * sin, x * sin + y * cos];
}

export const fromUnit = (icon, point) => turned(point, icon.rotate).map((step, n) => icon.at[n] + step * icon.size);
const toUnit = (icon, point) => turned(minus(point, icon.at), -icon.rotate).map((step) => step / icon.size);

/** The topmost of the icons under a point; or else the nearest within reach, since a bow is mostly air. */
export function iconAt(view, icons, point, reach) {
  let nearest = null;
  for (const icon of icons.toReversed()) {
    if (gap(icon.at, point) > icon.size + reach) continue;
    const [rings, spot] = [unitRings(view.kinds[lookOf(icon)]), toUnit(icon, point)];
    if (isInside(rings, spot)) return icon;
    const edge = nearestOn(rings, spot, reach / icon.size);
    if (edge) [nearest, reach] = [icon, gap(edge, spot) * icon.size];
  }
  return nearest;
}

export const isWithin = ([left, top, right, bottom], [x, y]) => left <= x && x <= right && top <= y && y <= bottom;

/** The spot in a box that is furthest from a face's icons and edges, or among roomy ones the nearest to the middle. */
export function freeSpot(view, side, box, size) {
  const [left, top, right, bottom] = box.map((edge, n) => (n < 2 ? Math.max : Math.min)(edge, view.bounds[n]));
  const outline = view.outline.map(([x, y]) => [side === "back" ? view.bounds[0] + view.bounds[2] - x : x, y]);
  const icons = view.icons.filter((icon) => icon.side === side).map(({ at, size }) => [at, size / 2]);
  const middle = middleOf([left, top, right, bottom]);
  let [best, most] = [middle, -Infinity];
  for (let row = 1; row < 2 * SPOTS; row++) {
    for (let column = 1; column < 2 * SPOTS; column++) {
      const spot = [left + ((right - left) * column) / (2 * SPOTS), top + ((bottom - top) * row) / (2 * SPOTS)];
      let room = size;
      for (const [at, radius] of icons) room = Math.min(room, gap(at, spot) - radius);
      if (room <= most || !isInside([outline], spot)) continue;
      room = Math.min(room, gap(nearestOn([outline], spot, Infinity), spot)) - gap(spot, middle) / 1e4;
      if (room > most) [best, most] = [spot, room];
    }
  }
  return best;
}
