// The board's tool that turns a drag into a tear.
import { svg } from "./art.js";
import { between, gap, isInside, linePath, minus, nearestOn, thinned } from "./lines.js";
import { Opening } from "./opening.js";
import { tearingSound } from "./sound.js";

const START_PIXELS = { touch: 24, other: 14 };
const END_PIXELS = { touch: 10, other: 6 };
const MOST_START = 5; // mm; the same as REACH in quest/real_paper.py
const MOST_END = 2.5;
const STEP_PIXELS = 2; // a resting pen jitters by less, and would otherwise tie thousands of knots
const THINNING = 0.03;
const MOST_POINTS = 1500;
const METER_STEP = 0.5;
const MOST_STEPS = 400;
const APPROACH_STEPS = 11;

const rounded = (point) => point.map((at) => Math.round(at * 100) / 100);

/**
 * `onTear({side, points})` gets each finished tear, thinned and as seen on its side.
 * Optional: `fromEdge()` says whether tears must start at an edge, and `onMisstart()` hears of one that did not;
 * `allowance()` is the millimetres left; `onDraw(getTear, millimetres)` follows the pointer, with null at the end.
 */
export class TearTool {
  #board;
  #hooks;
  /** The start of a drag, in the millimetres of the face shown, until it is clear which piece it is meant for. */
  #approach = null;
  #trail = svg("path", { class: "ts-ink" });
  #stroke = null;
  #dot = svg("circle", { class: "ts-start" });

  constructor(board, hooks) {
    this.#board = board;
    this.#hooks = { fromEdge: () => false, allowance: () => Infinity, onMisstart() {}, onDraw() {}, ...hooks };
  }

  down(point, event) {
    if (!this.#board.pieces.length) return false;
    this.#dot.remove();
    tearingSound.ready();
    this.#approach = { line: [point], event, crossed: [] };
    return true;
  }

  move(point) {
    if (this.#approach) return this.#near(point);
    const stroke = this.#stroke;
    if (!stroke) return;
    const at = minus(this.#board.turned(point), stroke.offset);
    if (gap(at, stroke.line.at(-1)) * this.#board.scale < STEP_PIXELS) return;
    stroke.moved = true;
    if (!this.#extend(at)) return this.finish();
    stroke.path.setAttribute("d", linePath([stroke.line]));
    stroke.opening.draw();
    tearingSound.follow(stroke.torn);
    this.#hooks.onDraw(() => this.#tear(stroke.line), stroke.torn);
  }

  up(point) {
    this.move(point);
    this.#begin();
    const stroke = this.#stroke;
    const edge = stroke?.moved && this.#endFor(stroke);
    if (edge) this.#extend(edge);
    tearingSound.ready();
    this.finish();
  }

  /** End the tear where it is, as when time is up. */
  finish() {
    this.#begin();
    const stroke = this.#stroke;
    this.#stroke = null;
    if (stroke?.moved && stroke.torn > 0) this.#hooks.onTear(this.#tear(stroke.line));
    this.cancel();
  }

  cancel() {
    this.#stroke = this.#approach = null;
    this.#trail.remove();
    this.#dot.remove();
    this.#board.letGo();
    this.#hooks.onDraw(null, 0);
  }

  /** Show where a tear from here would start. */
  hover(point, event) {
    const board = this.#board;
    const start = point && board.pieces.length && this.#startAt(point, event);
    if (!start?.edge || !this.#isPaper(start.at)) return this.#dot.remove();
    const [cx, cy] = board.turned(minus(start.edge, board.offsetOf(start.index).map((step) => -step)));
    for (const [name, value] of Object.entries({ cx, cy, r: 4 / board.scale })) this.#dot.setAttribute(name, value);
    board.overlay.append(this.#dot);
  }

  /** Loose pieces slide together under a tear. The one that it heads into must not move, so first see which that is. */
  #near(point) {
    const [board, { line, crossed }] = [this.#board, this.#approach];
    const from = line.at(-1);
    if (gap(from, point) * board.scale < STEP_PIXELS) return;
    const steps = Math.min(MOST_STEPS, Math.ceil(gap(from, point) / METER_STEP));
    for (let n = 1; n <= steps && crossed.length < APPROACH_STEPS; n++) {
      const index = board.pieceAt(between(from, point, n / steps));
      if (index >= 0) crossed.push(index);
    }
    line.push(point);
    this.#trail.setAttribute("d", linePath([line]));
    board.overlay.append(this.#trail);
    if (crossed.length === APPROACH_STEPS || board.pieces.length === 1) this.#begin();
  }

  #begin() {
    if (!this.#approach) return;
    const [board, { line, event, crossed }] = [this.#board, this.#approach];
    this.#approach = null;
    this.#trail.remove();
    if (line.length < 2) return;
    const { index, at, edge } = this.#startAt(line[0], event, crossed.at(-1));
    if (!edge && this.#isPaper(at) && this.#hooks.fromEdge()) return this.#hooks.onMisstart();
    const path = svg("path", { class: "ts-ink" });
    const start = edge && this.#isPaper(at) ? edge : at;
    const opening = new Opening(board);
    this.#stroke = { path, opening, offset: board.offsetOf(index), line: [start], torn: 0, event };
    board.grip(index, svg("g", {}, path, opening.node));
    if (gap(start, at) > 0) this.#extend(at);
    line.slice(1).forEach((point) => this.move(point));
  }

  #reach(pixels, most, event) {
    return Math.min(most, (pixels[event.pointerType] ?? pixels.other) / this.#board.scale);
  }

  #edges() {
    const { pieces, pending } = this.#board;
    return [...pieces.flatMap((piece) => [...piece.rings, ...piece.slits]), ...pending];
  }

  #isPaper(point) {
    return this.#board.pieces.some((piece) => isInside(piece.rings, point));
  }

  /** The piece at hand, the point on it in front coordinates, and the nearest edge in reach. */
  #startAt(point, event, index = this.#board.pieceAt(point)) {
    const board = this.#board;
    const on = (index) => minus(board.turned(point), board.offsetOf(index));
    const reach = this.#reach(START_PIXELS, MOST_START, event);
    if (index < 0) index = board.pieces.findLastIndex((piece, n) => nearestOn(piece.rings, on(n), 2 * MOST_START));
    const at = on(index);
    // In the gap beside a loose piece the pointer is on the table, though there will be paper once they close up.
    const edge = nearestOn(this.#edges(), at, board.pieceAt(point) === index ? reach : MOST_START);
    return { index, at, edge: this.#hooks.fromEdge() || (edge && gap(edge, at) < reach / 2) ? edge : null };
  }

  /** The edge, or earlier part of itself, that a tear has stopped just short of. */
  #endFor({ line, event }) {
    const [end, reach] = [line.at(-1), this.#reach(END_PIXELS, MOST_END, event)];
    const behind = line.findLastIndex((point) => gap(point, end) > 3 * reach);
    if (behind < 0 || !this.#isPaper(end)) return null;
    return nearestOn([...this.#edges(), line.slice(0, behind + 1)], end, reach);
  }

  /** Go on to a point, counting what is torn. False if the meter ran out on the way. */
  #extend(to) {
    const stroke = this.#stroke;
    const from = stroke.line.at(-1);
    const steps = Math.min(MOST_STEPS, Math.ceil(gap(from, to) / METER_STEP));
    for (let n = 1; n <= steps; n++) {
      const isPaper = this.#isPaper(between(from, to, (n - 0.5) / steps));
      if (isPaper) stroke.torn += gap(from, to) / steps;
      stroke.opening.add(between(from, to, (n - 1) / steps), between(from, to, n / steps), isPaper);
      if (stroke.torn < this.#hooks.allowance()) continue;
      stroke.line.push(between(from, to, n / steps));
      return false;
    }
    stroke.line.push(to);
    return true;
  }

  #tear(line) {
    let points = thinned(line, THINNING);
    for (let tolerance = 2 * THINNING; points.length > MOST_POINTS; tolerance *= 2) points = thinned(points, tolerance);
    return { side: this.#board.side, points: points.map((point) => rounded(this.#board.turned(point))) };
  }
}
