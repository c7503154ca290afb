// One piece of paper as SVG, in front coordinates: its shadow, print, torn edges and verdict marks.
import { freshId, iconArt, iconOutline, mirroring, svg } from "./art.js";
import { between, gap, linePath } from "./lines.js";

const FRAY_STEP = 0.7;
const FRAY_POINTS = 3000;

/** The whole sheet, in the form of a result's piece. */
export function wholeSheet(sheet) {
  const icons = sheet.icons.map((icon) => icon.id);
  return { rings: [sheet.outline], slits: [], icons, fresh: true };
}

/** `look` has the `sheet`, its `icons` by id, the `side` shown, and the `unit` that sizes labels. */
export function pieceNode(piece, look) {
  const d = linePath(piece.rings);
  const clip = freshId();
  const far = look.side === "front" ? "back" : "front";
  const printed = svg(
    "g",
    { "clip-path": `url(#${clip})` },
    svg("path", { class: "ts-fray", d: piece.fresh ? "" : linePath(frayed(piece, look.sheet)) }),
    faceNode(piece, look, far, "ts-far"),
    faceNode(piece, look, look.side, "ts-near"),
  );
  return svg(
    "g",
    { class: "ts-piece", "data-verdict": piece.points ? "scores" : (piece.reason ?? "none") },
    clipNode(clip, piece),
    svg("path", { class: "ts-shadow", d }),
    svg("path", { class: "ts-paper", d }),
    printed,
    svg("path", { class: "ts-rim", d }),
    svg("path", { class: "ts-slit", d: linePath(piece.slits) }),
  );
}

const clipNode = (id, piece) => svg("clipPath", { id }, svg("path", { d: linePath(piece.rings), "clip-rule": "evenodd" }));

function onFace(sheet, side, attributes, ...children) {
  return svg("g", side === "back" ? { transform: mirroring(sheet), ...attributes } : attributes, ...children);
}

function faceNode(piece, { sheet, icons }, side, className) {
  const carried = piece.icons.map((id) => icons.get(id)).filter((icon) => icon?.side === side);
  return onFace(sheet, side, { class: className }, ...carried.map((icon) => iconArt(sheet, icon)));
}

/** Ragged lines along every edge that was torn, not cut: the white fibre that a tear lays bare. */
function frayed(piece, { bounds }) {
  const isCut = (a, b) => bounds.some((edge, n) => a[n % 2] === edge && b[n % 2] === edge);
  const segments = [...piece.rings, ...piece.slits]
    .flatMap((line) => line.slice(1).map((b, n) => [line[n], b]))
    .filter(([a, b]) => !isCut(a, b));
  const step = Math.max(FRAY_STEP, segments.reduce((sum, [a, b]) => sum + gap(a, b), 0) / FRAY_POINTS);
  return segments.map(([a, b]) => {
    const steps = Math.ceil(gap(a, b) / step) || 1;
    return Array.from({ length: steps + 1 }, (_, n) => ragged(between(a, b, n / steps)));
  });
}

// The same spot always frays the same way, so edges hold still when they are drawn again.
function ragged([x, y]) {
  const noise = (seed) => ((Math.sin(x * 91.7 + y * 47.3 + seed) * 4375.85) % 1) * 0.4;
  return [(x + noise(0)).toFixed(2), (y + noise(1)).toFixed(2)];
}

/**
 * What is drawn above all paper for a piece: the icons that decide its verdict, and its points.
 * A torn icon is marked on each piece that has a part of it, and labelled on the one that `look.labelled` names.
 */
export function marksNode(piece, look) {
  const marks = (piece.marks ?? []).filter((mark) => look.icons.has(mark.icon));
  const clip = freshId();
  const node = svg("g", { class: "ts-marks" }, ...marks.map((mark) => markNode(mark, piece, clip, look)));
  if (marks.length) node.append(clipNode(clip, piece));
  const top = piece.rings[0].reduce((best, point) => (point[1] < best[1] ? point : best));
  if (piece.points) node.append(labelNode(`+${piece.points}`, top, "ts-points", 1.5, look));
  if (piece.reason === "kept") node.append(labelNode("keep", top, "ts-keep", 1.3, look));
  return node;
}

function markNode({ icon: id, mark, label }, piece, clip, look) {
  const { sheet, icons, side } = look;
  const icon = icons.get(id);
  const isLabelled = mark !== "spoiled" || look.labelled.get(id) === piece;
  const ghost = icon.side === side ? "" : svg("g", { class: "ts-ghost" }, iconArt(sheet, icon));
  const x = icon.side === "back" ? sheet.bounds[0] + sheet.bounds[2] - icon.box[0] : icon.box[2];
  return svg(
    "g",
    { class: `ts-mark ts-${mark}`, "data-marks": id },
    svg("g", { "clip-path": `url(#${clip})` }, onFace(sheet, icon.side, {}, ghost, iconOutline(sheet, icon, { class: "ts-ring" }))),
    isLabelled ? labelNode(label.replace("-", "−"), piece.torn[id] ?? [x - 1, icon.box[1] + 1], "", 0.9, look) : "",
  );
}

function labelNode(text, [x, y], className, size, { side, unit }) {
  const width = Math.max(2, 0.85 * text.length + 0.8);
  const scale = size * unit;
  return svg(
    "g",
    { class: `ts-label ${className}`, transform: `translate(${x} ${y}) scale(${side === "back" ? -scale : scale} ${scale})` },
    svg("g", {}, svg("rect", { x: -width / 2, y: -1, width, height: 2, rx: 1 }), svg("text", { transform: "scale(0.1)", y: 4.6 }, text)),
  );
}
