// Turning a scan. A sheet file gives a scan an upright box, so its pixels are turned.
import { middleOf } from "../draw/lines.js";
import { tidy } from "./edits.js";

/** @import { Json, Point } from "./types.js" */
/** @typedef {{quarters: number, skew: number}} Turn Clockwise; `skew` is in degrees. */

const MOST_PIXELS = 2800;
const QUALITY = 0.9;

/**
 * By a turned scan's data. Every turn starts from the picture as it came, so that blur and borders don't add up.
 * @type {Map<string, Turn & {original: Json}>}
 */
const turned = new Map();

/** @type {(scan: Json) => Turn & {original: Json}} */
export const turnOf = (scan) => turned.get(scan.data) ?? { quarters: 0, skew: 0, original: scan };

/** @type {(box: number[]) => Point} */
const sizeOf = ([left, top, right, bottom]) => [right - left, bottom - top];

/** @type {(turn: Turn) => number} */
const radians = ({ quarters, skew }) => ((90 * quarters + skew) * Math.PI) / 180;

/** The size of the upright box around a turned one. @type {(size: Point, angle: number) => Point} */
function uprightSize([width, height], angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map(Math.abs);
  return [width * cos + height * sin, width * sin + height * cos];
}

/** @type {(original: Json, angle: number) => Promise<string>} */
async function turnedData({ data, box }, angle) {
  if (!angle) return data;
  const image = Object.assign(new Image(), { src: data });
  await image.decode();
  const [width, height] = sizeOf(box);
  const outer = uprightSize([width, height], angle);
  const density = Math.min(image.naturalWidth / width, MOST_PIXELS / Math.max(...outer));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = outer.map((length) => Math.max(1, Math.round(length * density)));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(density, 0, 0, density, canvas.width / 2, canvas.height / 2);
  context.rotate(angle);
  context.drawImage(image, -width / 2, -height / 2, width, height);
  return canvas.toDataURL("image/jpeg", QUALITY);
}

/**
 * A quarter turn keeps the scan's top left corner. Straightening keeps the spot under the middle of the `paper`.
 * @type {(scan: Json, change: Partial<Turn>, paper: [number, number, number, number]) => Promise<Json>}
 */
export async function turnedScan(scan, change, paper) {
  const before = turnOf(scan);
  const after = { ...before, ...change };
  const [was, will] = [before, after].map((turn) => uprightSize(sizeOf(before.original.box), radians(turn)));
  const isQuarter = after.quarters !== before.quarters;
  const [width] = sizeOf(scan.box);
  // A scan of unknown size was laid as wide as the paper, and by the wrong side if it lay sideways.
  const isFitted = isQuarter && tidy(width) === tidy(sizeOf(paper)[0]);
  const size = will.map((length) => (length * width) / (isFitted ? will : was)[0]);
  const angle = radians(after) - radians(before);
  const pivot = middleOf(paper);
  const [x, y] = middleOf(scan.box).map((at, n) => at - pivot[n]);
  const offset = [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
  const [left, top] = isQuarter ? scan.box : offset.map((step, n) => pivot[n] + step - size[n] / 2);
  const data = await turnedData(before.original, radians(after));
  if (data !== before.original.data) turned.set(data, after);
  return { ...scan, data, box: [left, top, left + size[0], top + size[1]].map(tidy) };
}
