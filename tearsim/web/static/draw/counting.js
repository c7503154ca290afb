// Scoring counted up piece by piece: each lifts, shows its back if that changes its points, and gets its label.
import { middleOf, minus } from "./lines.js";
import { middleOfPiece } from "./resting.js";

const [WITH_BACK, WITHOUT_BACK] = [1700, 600]; // milliseconds for a piece
const LONGEST_COUNT = 7000;
const RAISED = 1.3;
const INWARD = 0.2; // of the way to the middle of the view, so that a raised piece stays in sight

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Count up the scored result that a board shows. A tap on the board, or anything that redraws it, ends the count.
 * @param {any} board
 * @param {(total: number, index: number | null) => void} onTotal Hears the running total, and the piece just counted.
 *   The last call always has the whole total.
 */
export async function countUp(board, onTotal = () => {}) {
  /** @type {{ points?: number, marks?: object[] }[]} */
  const pieces = board.pieces;
  const pointsOf = (/** @type {number} */ index) => pieces[index].points ?? 0;
  const order = [...pieces.keys()].filter(pointsOf).sort((a, b) => pointsOf(a) - pointsOf(b));
  const whole = order.reduce((sum, index) => sum + pointsOf(index), 0);
  if (prefersStill() || !order.length) return onTotal(whole, null);

  const stop = new AbortController();
  for (const type of ["pointerdown", "ts-draw"]) {
    board.element.addEventListener(type, () => stop.abort(), { signal: stop.signal });
  }
  const labels = order.map((index) => board.nodesOf(index)[1]);
  for (const label of labels) label.classList.add("ts-uncounted");
  const times = order.map((index) => (pieces[index].marks?.length ? WITH_BACK : WITHOUT_BACK));
  const haste = Math.min(1, LONGEST_COUNT / times.reduce((sum, time) => sum + time));
  let total = 0;
  onTotal(total, null);
  for (const [n, index] of order.entries()) {
    await raise(board, index, times[n] === WITH_BACK, haste * times[n], stop.signal);
    if (stop.signal.aborted) break;
    labels[n].classList.remove("ts-uncounted");
    total += pointsOf(index);
    onTotal(total, index);
  }
  stop.abort();
  for (const label of labels) label.classList.remove("ts-uncounted");
  if (total < whole) onTotal(whole, null);
}

/**
 * Copies of the piece move above the paper, so that the rest of the sheet is not painted again for each frame.
 * @type {(board: any, index: number, turns: boolean, duration: number, signal: AbortSignal) => Promise<void>}
 */
async function raise(board, index, turns, duration, signal) {
  const [middle, home] = [middleOfPiece(board.pieces[index]), board.offsetOf(index)];
  const { left, top, right, bottom } = board.element.getBoundingClientRect();
  const toCentre = minus(board.turned(board.pointAt(middleOf([left, top, right, bottom]))), middle);
  const up = home.map((/** @type {number} */ at, /** @type {number} */ n) => at + INWARD * toCentre[n]);
  /** @type {(offset: number, place: number[], across: number, down: number) => Keyframe} */
  const frame = (offset, [x, y], across, down) => ({
    offset,
    easing: "ease-in-out",
    transform: `translate(${x}px, ${y}px) scale(${across}, ${down})`,
  });
  const held = (/** @type {number} */ offset, /** @type {number} */ width) => frame(offset, up, width * RAISED, RAISED);
  const turning = turns && board.side === "front";
  const near = turning ? [held(0.13, 1), held(0.22, 0), held(0.8, 0), held(0.88, 1)] : [held(0.3, 1), held(0.7, 1)];
  /** @type {[string, Keyframe[]][]} */
  const faces = [[board.side, [frame(0, home, 1, 1), ...near, frame(1, home, 1, 1)]]];
  if (turning)
    faces.push(["back", [held(0, 0), held(0.22, 0), held(0.31, -1), held(0.72, -1), held(0.8, 0), held(1, 0)]]);

  const lying = board.nodesOf(index);
  const copies = faces.map(([side]) => board.raisedCopy(index, side));
  for (const node of lying) node.style.visibility = "hidden";
  const motions = copies.map((copy, n) => {
    copy.style.transformOrigin = `${middle[0]}px ${middle[1]}px`;
    return copy.animate(faces[n][1], { duration, fill: "both" });
  });
  await new Promise((resolve) => {
    motions[0].onfinish = resolve;
    signal.addEventListener("abort", resolve);
  });
  for (const copy of copies) copy.remove();
  for (const node of lying) node.style.visibility = "";
}
