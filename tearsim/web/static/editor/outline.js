// The board's tool that draws the paper's outline, and moves, adds and removes its points.

import { toast } from "../common/toast.js";
import { svg } from "../draw/art.js";
import { between, boxOf, gap, linePath, middleOf, nearestOn, thinned } from "../draw/lines.js";
import { withPaper } from "./edits.js";

/** @import { Desk, Draft, Json, Point } from "./types.js" */

const REACH_PIXELS = { touch: 18, other: 9 };
const SLIP_PIXELS = 4;
const THINNING = 0.4; // mm that a freehand line may move when its points are thinned out
const ON_OUTLINE = 0.01;
const LEAST_SIDE = 10;

/** @type {(point: Point) => Point} */
const rounded = (point) => point.map((at) => Math.round(at * 2) / 2);

/** @type {(ring: Point[]) => Point[]} */
const closed = (ring) => [...ring, ring[0]];

/** @type {(a: Point, b: Point, c: Point) => number} */
const turn = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));

/** @param {Point[]} ring */
function crossesItself(ring) {
  const sides = ring.map((point, n) => [point, ring[(n + 1) % ring.length]]);
  return sides.some(([a, b], n) =>
    sides.slice(n + 2).some(([c, d]) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0),
  );
}

/**
 * The draft on paper of this outline. It keeps those of its listed corners that are still on the outline.
 * @param {Draft} draft
 * @param {Point[]} outline
 * @param {Point[]} [corners]
 * @returns {Draft}
 */
function withOutline(draft, outline, corners = draft.paper.corners) {
  const kept = corners?.filter((corner) => nearestOn([closed(outline)], corner, ON_OUTLINE));
  return withPaper(draft, { outline, corners: kept?.length ? kept : undefined });
}

/** Ready-made outlines, each as its number of points and the angle of its first. */
export const SHAPES = { Oval: [72, 0], Hexagon: [6, 90], Octagon: [8, 22.5] };

/**
 * The draft on one of SHAPES, as wide and as tall as its paper is now.
 * @param {Desk} desk
 * @param {number[]} shape
 */
export function withShape({ draft, view: { bounds } }, [count, first]) {
  const angles = Array.from({ length: count }, (_, n) => ((first + (360 * n) / count) * Math.PI) / 180);
  const unit = angles.map((angle) => [Math.cos(angle), Math.sin(angle)]);
  const [, , ...half] = boxOf(unit);
  const middle = middleOf(bounds);
  const outline = unit.map((point) =>
    point.map((at, n) => Math.round((middle[n] + (at / half[n]) * (bounds[n + 2] - middle[n])) * 100) / 100),
  );
  return withOutline(draft, outline);
}

/** Its `mode` is "" while it rests, "points" or "draw". It tells of a change by the desk's event "outlining". */
export class OutlineTool {
  mode = "";
  #desk;
  #board;
  #marks = svg("g");
  /** The outline being drawn, or as a drag leaves it, in front coordinates. @type {Point[]} */
  #points = [];
  /** @type {{index: number, start: Point, isNew?: boolean, moved?: boolean} | null} */
  #drag = null;
  /** The point last touched, which Delete removes. */
  #picked = -1;

  /** What keys do while this is the board's tool. */
  keys = {
    enter: () => this.finish(),
    escape: () => this.setMode(""),
    delete: () => this.removePoint(),
    backspace: () => this.removePoint(),
  };

  /**
   * @param {Desk} desk
   * @param {Json} board
   */
  constructor(desk, board) {
    this.#desk = desk;
    this.#board = board;
    board.overlay.append(this.#marks);
    board.element.addEventListener("ts-view", () => this.#draw());
    desk.on("draft", () => this.mode === "points" && this.setMode("points"));
    desk.on("tab", () => this.mode && this.setMode(""));
  }

  get canRemove() {
    return this.mode === "draw" ? this.#points.length > 0 : this.#picked >= 0 && this.#points.length > 3;
  }

  /** @param {string} mode */
  setMode(mode) {
    const points = mode === "points" ? this.#desk.view.outline.slice(0, -1) : [];
    if (mode !== this.mode || points.length !== this.#points.length) this.#picked = -1;
    [this.mode, this.#points, this.#drag] = [mode, points, null];
    this.#tell();
  }

  /** Go on with the outline that was being drawn before a reload. */
  resume() {
    if (!this.#desk.kept.outline) return;
    [this.mode, this.#points] = ["draw", [...this.#desk.kept.outline.points]];
    this.#tell();
  }

  finish() {
    if (this.mode !== "draw" || !this.#points.length) this.setMode("");
    else if (this.#apply(this.#points)) this.setMode("points");
  }

  removePoint() {
    if (!this.canRemove) return;
    if (this.mode === "points") this.#apply(this.#points.toSpliced(this.#picked, 1));
    else this.#points.pop();
    this.#tell();
  }

  /** @type {(point: Point, event: PointerEvent) => boolean} */
  down(point, event) {
    this.#board.element.focus({ preventScroll: true });
    const start = this.#board.turned(point);
    const reach = this.#reach(event);
    const points = this.#points;
    if (this.mode === "draw") {
      if (points.length > 2 && gap(points[0], start) <= reach) this.finish();
      else this.#drag = { index: points.push(rounded(start)) - 1, start };
    } else {
      const distances = points.map((other) => gap(other, start));
      const nearest = distances.indexOf(Math.min(...distances));
      const side = points.findIndex((_, n) => nearestOn([closed(points).slice(n, n + 2)], start, reach));
      if (distances[nearest] <= reach) this.#drag = { index: nearest, start };
      else if (side < 0) return false;
      else {
        this.#points = points.toSpliced(side + 1, 0, start);
        this.#drag = { index: side + 1, start, isNew: true };
      }
    }
    this.#draw();
    return true;
  }

  /** @param {Point} point */
  move(point) {
    const [drag, at] = [this.#drag, this.#board.turned(point)];
    if (!drag || (!drag.moved && gap(at, drag.start) * this.#board.scale < SLIP_PIXELS)) return;
    drag.moved = true;
    if (this.mode === "draw") this.#points.push(at);
    else this.#points = this.#points.with(drag.index, rounded(at));
    this.#draw();
  }

  /** @type {(point: Point, event: PointerEvent) => void} */
  up(_point, event) {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag) return;
    const points = this.#points;
    if (this.mode === "draw") {
      if (drag.moved) points.push(...thinned(points.splice(drag.index), THINNING).map(rounded));
      /** @param {Point} point */
      const isHome = (point) => gap(point, points[0]) <= 2 * this.#reach(event);
      // A freehand line that comes back to its start ends there, without the overshoot.
      const last = points.findLastIndex((point) => !isHome(point));
      if (drag.moved && last > 1 && last < points.length - 1) {
        points.length = last + 1;
        this.finish();
      }
    } else {
      const old = drag.isNew ? null : this.#desk.view.outline[drag.index];
      /** @type {Point[] | undefined} */
      const corners = this.#desk.draft.paper.corners;
      const followed = corners?.map((corner) => (old && gap(corner, old) < ON_OUTLINE ? points[drag.index] : corner));
      const isApplied = drag.moved && this.#apply(points, followed);
      this.setMode("points");
      this.#picked = isApplied || !drag.isNew ? drag.index : -1;
    }
    this.#tell();
  }

  cancel() {
    if (this.#drag && this.mode === "draw") this.#points.length = this.#drag.index;
    else if (this.#drag) this.setMode(this.mode);
    this.#drag = null;
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #reach(event) {
    return REACH_PIXELS[event.pointerType === "touch" ? "touch" : "other"] / this.#board.scale;
  }

  /**
   * @param {Point[]} points
   * @param {Point[]} [corners]
   */
  #apply(points, corners) {
    const outline = points.filter((point, n) => gap(point, points[(n + 1) % points.length]) > 0);
    const [left, top, right, bottom] = boxOf(outline);
    const isSmall = outline.length < 3 || Math.min(right - left, bottom - top) < LEAST_SIDE;
    if (isSmall) toast(`An outline needs three points or more, and ${LEAST_SIDE} mm each way.`);
    else if (crossesItself(outline)) toast("The outline can't cross itself.");
    else {
      this.#desk.change(withOutline(this.#desk.draft, outline, corners));
      return true;
    }
    return false;
  }

  #tell() {
    this.#draw();
    const isBegun = this.mode === "draw" && this.#points.length > 0;
    this.#desk.keep("outline", isBegun ? { points: [...this.#points], unfinished: true } : undefined);
    this.#desk.set("outlining", this.mode);
  }

  #draw() {
    const points = this.#points.map((point) => this.#board.turned(point));
    if (!points.length) return this.#marks.replaceChildren();
    const pixel = 1 / this.#board.scale;
    /** @type {(point: Point, pixels: number, className: string) => Element} */
    const dot = ([cx, cy], pixels, className) => svg("circle", { class: className, cx, cy, r: pixels * pixel });
    const isDrawing = this.mode === "draw";
    const line = isDrawing ? points : closed(points);
    const middles = line
      .slice(1)
      .flatMap((point, n) => (gap(point, line[n]) > 40 * pixel ? [between(point, line[n], 0.5)] : []));
    const shown = isDrawing && this.#drag?.moved ? points.slice(0, this.#drag.index + 1) : points;
    this.#marks.replaceChildren(
      svg("path", { class: "outline", d: linePath([line]) }),
      ...(isDrawing ? [] : middles.map((point) => dot(point, 3.5, "handle spare"))),
      ...shown.map((point, n) => dot(point, 5, n === (isDrawing ? 0 : this.#picked) ? "handle chosen" : "handle")),
    );
  }
}
