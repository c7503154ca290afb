// Paper as SVG, in front coordinates: its shadow, grain and background, and the look of its torn edges.
import { imageNode, paint, svg } from "./art.js";
import { EdgeMaker, noise } from "./edges.js";
import { between, gap, linePath } from "./lines.js";

/**
 * @typedef {import("./edges.js").Line} Line
 * @typedef {import("./edges.js").Side} Side
 * @typedef {import("./edges.js").EdgePoint} EdgePoint
 * @typedef {{ rings: Line[], slits: Line[], fresh?: boolean }} Shape
 * @typedef {{ core: string, bevel: string, bright: string, skin: string, fibres: string }} FrayPaths
 * @typedef {{ outline: string, gaps: string, slits: string, fray: Record<Side, FrayPaths> | null }} EdgePaths
 */

const MOST_TORN = 12000; // mm of edges in a result, and as many vertices; more are drawn clean
const MOST_TORN_PIECES = 200;
const [CORE_SHARE, BRIGHT_SHARE] = [0.14, 0.55]; // how far across the bevel these lie
const SHADOW_WIDTHS = [0.4, 1, 1.8, 2.8];
const [GRAIN_TILE, GRAIN_PIXELS, GRAIN_ALPHA] = [32, 256, 22];
const GRAIN_COLOUR = [110, 84, 48];

/** @type {(lines: Line[]) => string} */
export const shortPath = (lines) =>
  lines.map((line) => `M${line.map(([x, y]) => `${Math.round(100 * x) / 100} ${Math.round(100 * y) / 100}`)}`).join("");

/** @type {(stretches: EdgePoint[][], side: Side) => FrayPaths} */
function frayPaths(stretches, side) {
  /** @type {(points: EdgePoint[], share: number) => Line} */
  const across = (points, share) => points.map((point) => between(point.drawn, point[side], share));
  /** @type {(share: number) => string} */
  const band = (share) =>
    shortPath(stretches.map((points) => [...across(points, 0), ...across(points, share).reverse()]));
  return {
    core: shortPath(stretches.map((points) => across(points, CORE_SHARE))),
    bevel: band(1),
    bright: band(BRIGHT_SHARE),
    skin: shortPath(stretches.map((points) => across(points, 1))),
    fibres: shortPath(stretches.flatMap((points) => points.map(({ fibre }) => fibre).filter((ends) => ends.length))),
  };
}

/** For each sheet, the paths of the pieces last shown. Most pieces stay as they were when another is torn. */
/** @type {WeakMap<object, Map<string, EdgePaths>>} */
const lastPaths = new WeakMap();

/** @type {(sheet: any, pieces: Shape[]) => EdgePaths[]} */
export function edgePaths(sheet, pieces) {
  const lines = pieces.flatMap(({ rings, slits }) => [...rings, ...slits]);
  const length = lines.reduce((sum, line) => line.reduce((more, b, n) => more + gap(b, line[n - 1] ?? b), sum), 0);
  const vertices = lines.reduce((sum, line) => sum + line.length, 0);
  const isPlain = pieces.length > MOST_TORN_PIECES || Math.max(length, vertices) > MOST_TORN;
  const [before, now] = [lastPaths.get(sheet), new Map()];
  lastPaths.set(sheet, now);
  return pieces.map((piece) => {
    const [outline, slits] = [linePath(piece.rings), linePath(piece.slits)];
    if (isPlain || piece.fresh) return { outline, slits, gaps: "", fray: null };
    const key = `${outline} ${slits}`;
    now.set(key, before?.get(key) ?? tornPaths(sheet, piece));
    return now.get(key);
  });
}

/** @type {(sheet: any, piece: Shape) => EdgePaths} */
function tornPaths(sheet, piece) {
  const { outline, torn, gaps } = EdgeMaker.of(sheet).edges(piece);
  const middles = torn.slice(torn.length - gaps.length).map((points) => points.map(({ drawn }) => drawn));
  /** @type {Partial<Record<Side, FrayPaths>>} */
  const made = {};
  /** @type {(side: Side) => FrayPaths} */
  const of = (side) => {
    made[side] ??= frayPaths(torn, side);
    return made[side];
  };
  const fray = {
    get front() {
      return of("front");
    },
    get back() {
      return of("back");
    },
  };
  return { outline: shortPath(outline), slits: shortPath(middles), gaps: shortPath(gaps), fray };
}

/** @type {(name: string, d: string) => SVGElement} */
export const paperPath = (name, d) => svg("path", { class: `ts-${name}`, d });

/**
 * What lies over the print, from the bottom up.
 * @type {(fray: FrayPaths) => SVGElement[]}
 */
export const bevelNodes = ({ bevel, bright, skin }) => [
  paperPath("bevel", bevel),
  paperPath("bright", bright),
  paperPath("skin", skin),
];

/**
 * Faint strokes of several widths: a blur filter would be slow to move.
 * @type {(rings: Line[]) => SVGElement}
 */
export function shadowNode(rings) {
  const d = linePath(rings);
  return svg("g", { class: "ts-shadow" }, ...SHADOW_WIDTHS.map((width) => svg("path", { d, "stroke-width": width })));
}

let grainAddress = "";

/**
 * A pattern to fill paper with: specks, and fibres that lie two ways, as the opacity of a brown tint.
 * @type {(id: string) => SVGElement}
 */
export function grainPattern(id) {
  if (!grainAddress) {
    const image = new ImageData(GRAIN_PIXELS, GRAIN_PIXELS);
    for (let n = 0; n < GRAIN_PIXELS ** 2; n++) {
      const [x, y] = [n % GRAIN_PIXELS, Math.floor(n / GRAIN_PIXELS)];
      const tint =
        noise([x, y], 1, 8)[0] +
        noise([(x + y) / 9, (x - y) / 2.2], 1, 9)[0] +
        noise([(x - 0.4 * y) / 8, (y + 0.4 * x) / 1.7], 1, 10)[0];
      image.data.set(GRAIN_COLOUR, 4 * n);
      image.data[4 * n + 3] = GRAIN_ALPHA * Math.min(1, 0.2 + 0.4 * tint);
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: GRAIN_PIXELS, height: GRAIN_PIXELS });
    canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
    grainAddress = canvas.toDataURL();
  }
  const tile = imageNode({ href: grainAddress, box: [0, 0, GRAIN_TILE, GRAIN_TILE] });
  return svg("pattern", { id, width: GRAIN_TILE, height: GRAIN_TILE, patternUnits: "userSpaceOnUse" }, tile);
}

/**
 * What lies under a face's icons, in that face's coordinates. It overhangs the paper.
 * @type {(sheet: any, side: Side) => SVGElement[]}
 */
export function backgroundNodes(sheet, side) {
  const { colour, picture, art = [], title } = sheet.backgrounds?.[side] ?? {};
  const [x, y, right, bottom] = sheet.bounds;
  const nodes = [
    colour && svg("rect", { x: x - 1, y: y - 1, width: right - x + 2, height: bottom - y + 2, fill: colour }),
    picture && imageNode(picture),
    ...paint(art),
    title && titleNode(title),
  ];
  return nodes.filter(Boolean);
}

/** @param {{ text: string, x: number, y: number, size: number, width: number, colour: string }} title */
function titleNode({ text, x, y, size, width, colour }) {
  // The page's font is not the printed one, so the length is set. Small text would be spaced badly, so it is scaled.
  const length = Math.min(width / size, 0.58 * [...text].length + (/[\u2e80-\uffff]/.test(text) ? width : 0));
  const look = { class: "ts-title", fill: colour, y: 36, textLength: 100 * length, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { ...look, transform: `translate(${x} ${y}) scale(${size / 100})` }, text);
}
