// The shape of a torn edge as it is drawn. tearsim/draw/edges.py explains it and does the same sums: change both together.
import { between, gap, minus } from "./lines.js";

/**
 * @typedef {number[]} Point
 * @typedef {Point[]} Line
 * @typedef {"front" | "back"} Side
 * @typedef {{ at: Point, shift: Point, room: number, drawn: Point, front: Point, back: Point, fibre: Line }} EdgePoint
 *   A true point, where it is `drawn`, and where each face's printed skin ends beside it.
 * @typedef {{ outline: Line[], torn: EdgePoint[][], gaps: Line[] }} Edges
 */

// Lengths are in millimetres.
const SAMPLE_STEP = 0.375;
const ROUGHNESS = [
  [3.7, 0.42],
  [1.45, 0.23],
  [0.57, 0.12],
];
const MOST_RAGGED = 0.4;
const MOST_STRAY = 0.48;
const FIBRE = 0.42;
const [GAPE, HAIRLINE, TAPER] = [0.24, 0.04, 7];
const [CALM, CALM_SLOPE] = [0.3, 0.8];
const CALM_REACH = 3;
const ON_OUTLINE = 0.005;

/** @type {(a: Point, b: Point, times?: number) => Point} */
const added = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1]];

/** @type {(shift: Point, most: number) => Point} */
function clamped([x, y], most) {
  const scale = Math.min(1, most / Math.max(Math.sqrt(x * x + y * y), 1e-9));
  return [scale * x, scale * y];
}

/** @type {(x: number, y: number, channel: number) => number} */
function hashed(x, y, channel) {
  let bits = (Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(channel, 1442695041)) | 0;
  bits = Math.imul(bits ^ (bits >>> 13), 1274126177);
  bits = Math.imul(bits ^ (bits >>> 16), 1911520717);
  return bits ^ (bits >>> 15);
}

/**
 * Value noise: two numbers between -1 and 1.
 * @type {(point: Point, wavelength: number, channel: number) => Point}
 */
export function noise(point, wavelength, channel) {
  const [x, y] = [point[0] / wavelength, point[1] / wavelength];
  const [column, row] = [Math.floor(x), Math.floor(y)];
  let [first, second] = [0, 0];
  for (let corner = 0; corner < 4; corner++) {
    const [right, down] = [corner & 1, corner >> 1];
    const weight = (right ? x - column : 1 + column - x) * (down ? y - row : 1 + row - y);
    const bits = hashed(column + right, row + down, channel);
    first += weight * (bits & 0xffff);
    second += weight * (bits >>> 16);
  }
  return [first / 32767.5 - 1, second / 32767.5 - 1];
}

/**
 * The start of a segment, and the points at which it crosses the grid.
 * @type {(a: Point, b: Point) => Line}
 */
export function samples(a, b) {
  const shares = [0];
  for (const axis of [0, 1]) {
    const [start, stop] = [a[axis] / SAMPLE_STEP, b[axis] / SAMPLE_STEP];
    for (let line = Math.floor(Math.min(start, stop)) + 1; line < Math.max(start, stop); line++) {
      shares.push((line - start) / (stop - start));
    }
  }
  return shares.sort((one, other) => one - other).map((share) => between(a, b, share));
}

/** Segments by the cells of a grid, for distances of up to CALM_REACH. */
class SegmentGrid {
  /** Each cell has four numbers for each segment. @type {Map<number, number[]>} */
  #cells = new Map();

  /** @param {Line[]} rings */
  constructor(rings) {
    for (const ring of rings) {
      ring.forEach((a, n) => {
        const b = ring[(n + 1) % ring.length];
        const parts = Math.ceil(gap(a, b) / 1) || 1;
        for (let part = 0; part < parts; part++)
          this.#add(between(a, b, part / parts), between(a, b, (part + 1) / parts));
      });
    }
  }

  /** A part is at most 1 mm long, so a cell is half of that wider than the reach. @type {(at: number) => number} */
  static #cell = (at) => Math.floor(at / (CALM_REACH + 0.5));

  /** @type {(a: Point, b: Point) => void} */
  #add(a, b) {
    const key = SegmentGrid.#cell((a[0] + b[0]) / 2) * 65536 + SegmentGrid.#cell((a[1] + b[1]) / 2);
    const cell = this.#cells.get(key) ?? [];
    cell.push(a[0], a[1], b[0] - a[0], b[1] - a[1]);
    this.#cells.set(key, cell);
  }

  /** @param {Point} point */
  distance([x, y]) {
    const middle = SegmentGrid.#cell(x) * 65536 + SegmentGrid.#cell(y);
    let least = CALM_REACH ** 2;
    for (let near = 0; near < 9; near++) {
      const cell = this.#cells.get(middle + ((near % 3) - 1) * 65536 + Math.floor(near / 3) - 1) ?? [];
      for (let n = 0; n < cell.length; n += 4) {
        const offX = x - cell[n];
        const offY = y - cell[n + 1];
        const runX = cell[n + 2];
        const runY = cell[n + 3];
        const share = Math.min(1, Math.max(0, (offX * runX + offY * runY) / (runX * runX + runY * runY || 1)));
        least = Math.min(least, (offX - share * runX) ** 2 + (offY - share * runY) ** 2);
      }
    }
    return Math.sqrt(least);
  }
}

/**
 * An icon's silhouette as rings in front coordinates.
 * @type {(sheet: any, icon: any) => Line[]}
 */
function silhouetteRings(sheet, icon) {
  /** @type {string} */
  const path = icon.at ? sheet.kinds[icon.kind].outline : icon.outline;
  const [[x, y], size, angle] = icon.at ? [icon.at, icon.size, (icon.rotate * Math.PI) / 180] : [[0, 0], 1, 0];
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  const [origin, facing] = icon.side === "back" ? [sheet.bounds[0] + sheet.bounds[2], -1] : [0, 1];
  return (path.match(/[^MZ]+/g) ?? []).map((text) => {
    const numbers = text.split(" ").map(Number);
    return Array.from({ length: numbers.length / 2 }, (_, n) => {
      const [u, v] = [numbers[2 * n], numbers[2 * n + 1]];
      return [origin + facing * (x + cos * u - sin * v), y + sin * u + cos * v];
    });
  });
}

/** @type {(distance: number) => number} */
const roomAt = (distance) => CALM_SLOPE * Math.max(0, distance - CALM);

/** @type {WeakMap<object, EdgeMaker>} */
const edgeMakers = new WeakMap();

/** Holds the lines near which a sheet's edges calm down: its factory edge, and the outlines of each face's icons. */
export class EdgeMaker {
  #factory;
  #icons;

  /** @param {any} sheet A sheet_view. */
  static of(sheet) {
    const maker = edgeMakers.get(sheet) ?? new EdgeMaker(sheet);
    edgeMakers.set(sheet, maker);
    return maker;
  }

  /** @param {any} sheet */
  constructor(sheet) {
    /** @type {any[]} */
    const icons = sheet.icons;
    this.#factory = new SegmentGrid([sheet.outline]);
    this.#icons = ["front", "back"].map(
      (side) => new SegmentGrid(icons.flatMap((icon) => (icon.side === side ? silhouetteRings(sheet, icon) : []))),
    );
  }

  /** @type {(at: Point, opening?: number) => EdgePoint} */
  point(at, opening = 1) {
    const [front, back] = this.#icons.map((outlines) => roomAt(outlines.distance(at)));
    const room = Math.min(front, back, roomAt(this.#factory.distance(at)));
    const ragged = ROUGHNESS.reduce((sum, [length, size], n) => added(sum, noise(at, length, n), size), [0, 0]);
    const shift = clamped(ragged, Math.min(room, MOST_RAGGED));
    const slant = clamped(added([0, 0], noise(at, 17, 3), 4), 1);
    const fray = added(added([0, 0], noise(at, 1.3, 5), 0.42), noise(at, 0.47, 6), 0.2);
    const bevel = added(fray, slant, 1.5 + 0.9 * noise(at, 4.7, 4)[0]);
    const hair = noise(at, 0.11, 7);
    return {
      at,
      shift,
      room,
      drawn: added(at, shift),
      front: added(at, clamped(added(shift, bevel, opening), front)),
      back: added(at, clamped(added(shift, bevel, -opening), back)),
      fibre: (room ? [FIBRE, -FIBRE] : []).map((length) =>
        added(at, clamped(added(shift, hair, length), Math.min(room, MOST_STRAY))),
      ),
    };
  }

  /** @type {(piece: { rings: Line[], slits: Line[] }) => Edges} */
  edges({ rings, slits }) {
    /** @type {EdgePoint[][]} */
    const torn = [];
    const outline = rings.map((ring) => {
      /** @type {EdgePoint[]} */
      let stretch = [];
      const drawn = ring.slice(1).flatMap((b, n) => {
        const a = ring[n];
        const isTorn = [a, between(a, b, 0.5), b].some((point) => this.#factory.distance(point) > ON_OUTLINE);
        const points = (isTorn ? samples(a, b) : [a]).map((point) => this.point(point));
        if (isTorn) stretch.push(...points);
        if (stretch.length && (!isTorn || n === ring.length - 2)) {
          torn.push([...stretch, this.point(isTorn ? b : a)]);
          stretch = [];
        }
        return points.map((point) => point.drawn);
      });
      return [...drawn, drawn[0]];
    });
    const tips = new Set(slitTips({ rings, slits }));
    const gaps = slits.map((slit) => {
      const [first, last] = [slit[0], slit[slit.length - 1]];
      const line = [...slit.slice(1).flatMap((b, n) => samples(slit[n], b)), last];
      const opening = openings(line, [tips.has(first), tips.has(last)]);
      const points = line.map((point, n) => this.point(point, opening[n]));
      torn.push(points);
      return slitGap(points, opening);
    });
    return { outline, torn, gaps };
  }
}

/**
 * The ends of slits that meet nothing.
 * @type {(piece: { rings: Line[], slits: Line[] }) => Point[]}
 */
export function slitTips({ rings, slits }) {
  const ends = slits.flatMap((slit) => [slit[0], slit[slit.length - 1]]);
  const meetings = new Map(ends.map((end) => [String(end), 0]));
  for (const point of ends.length ? [...rings, ...slits].flat() : []) {
    const count = meetings.get(String(point));
    if (count !== undefined) meetings.set(String(point), count + 1);
  }
  return ends.filter((end) => meetings.get(String(end)) === 1);
}

/**
 * From 0 to 1 along a slit: it closes toward each of its two ends that `closes` names.
 * @type {(line: Line, closes: boolean[]) => number[]}
 */
export function openings(line, closes) {
  let length = 0;
  const along = line.map((point, n) => {
    length += gap(point, line[n - 1] ?? point);
    return length;
  });
  return along.map((at) => Math.sqrt(Math.min(TAPER, closes[0] ? at : TAPER, closes[1] ? length - at : TAPER) / TAPER));
}

/**
 * A slit's opening as a ring. `wider` is for paper that is still being pulled.
 * @type {(points: EdgePoint[], opening: number[], wider?: number) => Line}
 */
export function slitGap(points, opening, wider = 0) {
  const [left, right] = [1, -1].map((side) =>
    points.map(({ at, shift, room }, n) => {
      const [x, y] = minus(points[Math.min(n + 2, points.length - 1)].at, points[Math.max(n - 2, 0)].at);
      const half = Math.max((GAPE + wider) * opening[n], HAIRLINE) / Math.max(Math.hypot(x, y), 1e-9);
      return added(at, clamped(added(shift, [-y, x], side * half), Math.min(room + HAIRLINE, MOST_STRAY + wider)));
    }),
  );
  return [...left, ...right.reverse()];
}
