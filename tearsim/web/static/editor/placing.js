// Where icons go when the editor chooses: copies, icons behind others, and icons that are off the paper.
import { boxOf, gap, isInside, middleOf, minus } from "../draw/lines.js";
import { sizedTo, tidy } from "./edits.js";

/** @import { Draft, Icon, Json, Point } from "./types.js" */

const STEPS = 24; // tried each way across the paper
const SAMPLED = 30; // icons of a large group that are tried at each step
const RADIUS = 0.6; // of an icon's size, with room for a tear
const EDGE = 3;

/** @type {(view: Json, point: Point) => Point} */
const mirrored = ({ bounds }, [x, y]) => [bounds[0] + bounds[2] - x, y];

/** @type {(view: Json, side: string, point: Point) => boolean} */
const isOnPaper = (view, side, point) => {
  const [x, y] = side === "back" ? mirrored(view, point) : point;
  return isInside([view.outline], [x, y]);
};

/** @type {(icons: Icon[], step: Point) => Icon[]} */
export const shifted = (icons, step) =>
  icons.map((icon) => ({ ...icon, at: icon.at.map((at, n) => (step[n] ? tidy(at + step[n]) : at)) }));

/**
 * The shortest step that takes copies of these icons to free paper; on a full sheet, the one that overlaps least.
 * It is never so short that they would hide their originals.
 * @param {Json} view
 * @param {Icon[]} icons
 */
export function copyStep(view, icons) {
  const [{ side, size }] = icons;
  /** @type {Icon[]} */
  const others = view.icons.filter((/** @type {Icon} */ icon) => icon.side === side);
  const tried = icons.filter((_, n) => n % Math.ceil(icons.length / SAMPLED) === 0);
  /** @type {(icon: Icon) => number} */
  const overlap = ({ at, size }) => {
    const rim = [-1, 1].flatMap((way) => [at.with(0, at[0] + (way * size) / 2), at.with(1, at[1] + (way * size) / 2)]);
    const outside = rim.filter((point) => !isOnPaper(view, side, point)).length * size;
    return others.reduce((sum, other) => sum + Math.max(0, RADIUS * (size + other.size) - gap(at, other.at)), outside);
  };
  const reach = minus(view.bounds.slice(2), view.bounds);
  const shares = Array.from({ length: 2 * STEPS + 1 }, (_, n) => 1 - n / STEPS);
  const steps = shares
    .flatMap((down) => shares.map((right) => [right * reach[0], down * reach[1]]))
    .filter((step) => Math.hypot(...step) >= size / 2)
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  let [best, least] = [[size / 2, size / 2], Number.POSITIVE_INFINITY];
  for (const step of steps) {
    let sum = 0;
    for (const icon of shifted(tried, step)) if (sum < least) sum += overlap(icon);
    if (sum < least) [best, least] = [step, sum];
  }
  return best;
}

/**
 * A back icon moved exactly behind the nearest front one, with that one's `id`; null if none is within reach.
 * @param {{draft: Draft, view: Json}} desk
 * @param {Icon} icon
 * @param {number} reach
 */
export function snappedBehind({ draft, view }, icon, reach = Number.POSITIVE_INFINITY) {
  let [found, least] = [/** @type {{id: string, icon: Icon} | null} */ (null), reach];
  for (const front of icon.side === "back" ? draft.icons.filter(({ side }) => side === "front") : []) {
    const at = mirrored(view, front.at).map(tidy);
    if (gap(at, icon.at) <= least) [found, least] = [{ id: front.id, icon: { ...icon, at } }, gap(at, icon.at)];
  }
  return found;
}

/**
 * The box round all icons in front coordinates, if the middle of one is beyond the paper's own box; else null.
 * @param {{draft: Draft, view: Json}} desk
 */
export function boxOfStrays({ draft, view }) {
  const [left, top, right, bottom] = view.bounds;
  const isStray = draft.icons.some(({ at: [x, y] }) => x < left || x > right || y < top || y > bottom);
  return isStray ? boxOfIcons(view, draft.icons) : null;
}

/** @type {(view: Json, icons: Icon[]) => any} */
const boxOfIcons = (view, icons) =>
  boxOf(
    icons.flatMap(({ side, at, size }) => {
      const middle = side === "back" ? mirrored(view, at) : at;
      return [-RADIUS, RADIUS].map((share) => middle.map((length) => length + share * size));
    }),
  );

/**
 * Both faces' icons, shrunk together and centred so that they lie within the paper's box.
 * @param {{draft: Draft, view: Json}} desk
 */
export function fittedToPaper({ draft, view }) {
  const box = boxOfIcons(view, draft.icons);
  const rooms = [0, 1].map((n) => (view.bounds[n + 2] - view.bounds[n] - 2 * EDGE) / (box[n + 2] - box[n]));
  const scale = Math.min(1, ...rooms.map(Math.abs));
  return draft.icons.map((icon) => {
    const from = icon.side === "back" ? mirrored(view, middleOf(box)) : middleOf(box);
    const at = middleOf(view.bounds).map((middle, n) => tidy(middle + scale * (icon.at[n] - from[n])));
    return sizedTo({ ...icon, at }, icon.size * scale);
  });
}
