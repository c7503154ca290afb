// A tear that is in no result yet: the paper opens along it, with the edge that it will have when it is scored.
import { svg } from "./art.js";
import { EdgeMaker, openings, samples, slitGap } from "./edges.js";
import { between, gap, isInside } from "./lines.js";
import { paperPath, shortPath } from "./paper.js";

/**
 * @typedef {import("./edges.js").Point} Point
 * @typedef {import("./edges.js").EdgePoint} EdgePoint
 */

const PULLED = 0.16; // mm by which each side gapes more than a finished slit's
const BARED = 0.65; // and by which the white of the paper shows
const [CHUNK, TIP] = [40, 30]; // points: only the last few are drawn again as the tear grows
const MOST_OPENED = 6000; // points; beyond them there is only the line of ink
const LARGEST_OPENED = 3000; // mm across a sheet, on which an opening would be too fine to see
const PROBE_STEP = 0.5;

export class Opening {
  /** In front coordinates. */
  node = svg("g", { class: "ts-opening" });
  #board;
  #whites = svg("g");
  #gaps = svg("g");
  /** The paths of the stretch that is still growing, and its points. @type {SVGElement[][]} */
  #growing = [];
  /** @type {EdgePoint[]} */
  #points = [];
  #left = MOST_OPENED;

  /**
   * @param {any} board
   * @param {Point[]} line Any part of the tear that is drawn already.
   */
  constructor(board, line = []) {
    this.#board = board;
    if (gap(board.sheet.bounds.slice(0, 2), board.sheet.bounds.slice(2)) > LARGEST_OPENED) this.#left = 0;
    this.node.append(this.#whites, this.#gaps);
    this.#restart([]);
    line.slice(1).forEach((to, n) => {
      const steps = this.#left > 0 ? Math.min(MOST_OPENED, Math.ceil(gap(line[n], to) / PROBE_STEP)) : 0;
      for (let step = 0; step < steps; step++) {
        const [a, b] = [step, step + 1].map((at) => between(line[n], to, at / steps));
        const [x, y] = between(a, b, 0.5);
        const isOnPaper = board.pieces.some((/** @type {any} */ { rings }) => isInside(rings, [x, y]));
        this.add(a, b, isOnPaper);
      }
    });
    this.draw();
  }

  /** The next short step of the tear. @type {(from: Point, to: Point, isOnPaper: boolean) => void} */
  add(from, to, isOnPaper) {
    if (isOnPaper && this.#left > 0) {
      const maker = EdgeMaker.of(this.#board.sheet);
      const points = samples(from, to).map((point) => maker.point(point));
      this.#left -= points.length;
      this.#points.push(...points);
      if (this.#points.length < CHUNK + TIP) return;
      this.#show(this.#points.slice(0, CHUNK + 1), false);
      this.#restart(this.#points.slice(CHUNK - 1));
    } else if (this.#points.length) {
      this.#show(this.#points, false);
      this.#restart([]);
    }
  }

  draw() {
    if (this.#points.length) this.#show(this.#points, true);
  }

  /** @type {(points: EdgePoint[], isTip: boolean) => void} */
  #show(points, isTip) {
    const { side } = this.#board;
    const opening = openings(
      points.map(({ at }) => at),
      [false, isTip],
    );
    const bevel = points.map((point, n) => {
      const skin = between(point.drawn, point[/** @type {"front" | "back"} */ (side)], opening[n]);
      return [point.drawn, skin];
    });
    const band = [...bevel.map(([edge]) => edge), ...bevel.map(([, skin]) => skin).reverse()];
    const [bared, gaping] = [BARED, PULLED].map((wider) => shortPath([slitGap(points, opening, wider)]));
    const [[wide, narrow], [opened]] = this.#growing;
    wide.setAttribute("d", shortPath([band]));
    narrow.setAttribute("d", bared);
    opened.setAttribute("d", gaping);
  }

  /** @param {EdgePoint[]} points */
  #restart(points) {
    this.#points = points;
    this.#growing = [[paperPath("bevel", ""), paperPath("bright", "")], [paperPath("gap", "")]];
    this.#whites.append(...this.#growing[0]);
    this.#gaps.append(...this.#growing[1]);
  }
}
