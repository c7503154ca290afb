// One piece of paper as SVG, in front coordinates: its shadow, print, torn edges and verdict marks.
import { freshId, iconArt, iconOutline, imageNode, mirroring, svg } from "./art.js";
import { linePath } from "./lines.js";
import { backgroundNodes, bevelNodes, grainPattern, paperPath, shadowNode } from "./paper.js";

/** The whole sheet, in the form of a result's piece. */
export function wholeSheet(sheet) {
  const icons = sheet.icons.map((icon) => icon.id);
  return { rings: [sheet.outline], slits: [], icons, fresh: true };
}

/** What all pieces refer to: the grain, and each face's background with any scan that lies over it. */
export function sharedNodes(sheet, id, underlays) {
  const face = (side) => onFace(sheet, side, { id: `${id}-${side}` }, ...backgroundNodes(sheet, side), underlays[side] ? imageNode(underlays[side]) : "");
  return svg("defs", {}, grainPattern(`${id}-grain`), face("front"), face("back"));
}

/**
 * `paths` are its edgePaths. `look` has the `sheet`, its `icons` by id, the `side` shown, the `unit` that sizes labels,
 * and the `shared` id of sharedNodes, or null for bare paper.
 */
export function pieceNode(piece, paths, look) {
  const { outline: d, gaps, slits } = paths;
  const { side, shared } = look;
  const [clip, fray] = [freshId(), paths.fray?.[side]];
  const clipped = (className, ...nodes) => svg("g", { class: className, "clip-path": `url(#${clip})` }, ...nodes);
  const far = side === "front" ? "back" : "front";
  const under = [
    shared ? svg("use", { class: "ts-background", href: `#${shared}-${side}` }) : "",
    shared ? svg("path", { d: linePath([piece.rings[0]]), fill: `url(#${shared}-grain)` }) : "",
    fray ? paperPath("core", fray.core) : "",
  ];
  // Marks on the far face show faintly, and under the near face's icons, which they would otherwise hide.
  const ghosts = marksOf(piece, look, far).map((mark) => ghostNode(mark, look));
  // A slit shows at its full width across the icons that it tears, and goes under those that stay whole.
  const partial = (slits && piece.partial) || [];
  const torn = partial.length ? [faceNode(partial, look, side, "ts-near")] : [];
  if (slits) torn.push(paperPath("core", slits), paperPath("slit", slits));
  const whole = piece.icons.filter((id) => !partial.includes(id));
  const print = [faceNode(piece.icons, look, far, "ts-far"), ...ghosts, ...torn, faceNode(whole, look, side, "ts-near")];
  const over = fray ? bevelNodes(fray) : [];
  return svg(
    "g",
    { class: "ts-piece", "data-verdict": piece.points ? "scores" : (piece.reason ?? "none") },
    clipNode(clip, d),
    shadowNode(piece.rings),
    paperPath("halo", linePath(piece.rings)),
    paperPath("paper", d),
    ...(piece.fresh ? [clipped("", ...under), clipped("ts-print", ...print)] : [clipped("", ...under, ...print, ...over)]),
    paperPath("rim", d),
    fray ? paperPath("fibres", fray.fibres) : "",
    gaps ? paperPath("gap", gaps) : "",
  );
}

const clipNode = (id, d) => svg("clipPath", { id }, svg("path", { d, "clip-rule": "evenodd" }));
const marksOf = (piece, { icons }, side) => (piece.marks ?? []).filter((mark) => icons.get(mark.icon)?.side === side);

function ghostNode({ icon: id, mark }, { sheet, icons }) {
  const icon = icons.get(id);
  const nodes = [iconArt(sheet, icon), iconOutline(sheet, icon, { class: "ts-ring" })];
  return onFace(sheet, icon.side, { class: `ts-ghost ts-${mark}`, "data-marks": id }, ...nodes);
}

function onFace(sheet, side, attributes, ...children) {
  return svg("g", side === "back" ? { transform: mirroring(sheet), ...attributes } : attributes, ...children);
}

function faceNode(ids, { sheet, icons }, side, className) {
  const carried = ids.map((id) => icons.get(id)).filter((icon) => icon?.side === side);
  return onFace(sheet, side, { class: className }, ...carried.map((icon) => iconArt(sheet, icon)));
}

/**
 * What is drawn above all paper for a piece: the icons on the face shown that decide its verdict, and its points.
 * A torn icon is marked on each piece that has a part of it, and labelled on the one that `look.labelled` names.
 */
export function marksNode(piece, look) {
  const marks = marksOf(piece, look, look.side);
  const clip = freshId();
  const node = svg("g", { class: "ts-marks" }, ...marks.map((mark) => markNode(mark, piece, clip, look)));
  if (marks.length) node.append(clipNode(clip, linePath(piece.rings)));
  const top = piece.rings[0].reduce((best, point) => (point[1] < best[1] ? point : best));
  if (piece.points) node.append(labelNode(`+${piece.points}`, top, "ts-points", 1.5, look));
  if (piece.reason === "kept") node.append(labelNode(look.keepLabel, top, "ts-keep", 1.3, look));
  return node;
}

function markNode({ icon: id, mark, label }, piece, clip, look) {
  const { sheet, icons } = look;
  const icon = icons.get(id);
  const isLabelled = mark !== "spoiled" || look.labelled.get(id) === piece;
  const x = icon.side === "back" ? sheet.bounds[0] + sheet.bounds[2] - icon.box[0] : icon.box[2];
  return svg(
    "g",
    { class: `ts-mark ts-${mark}`, "data-marks": id },
    svg("g", { "clip-path": `url(#${clip})` }, onFace(sheet, icon.side, {}, iconOutline(sheet, icon, { class: "ts-ring" }))),
    isLabelled ? labelNode(label.replace("-", "−"), piece.torn[id] ?? [x - 1, icon.box[1] + 1], "", 0.9, look) : "",
  );
}

function labelNode(text, [x, y], className, size, { side, unit }) {
  const width = Math.max(2, 0.85 * text.length + 0.5 * (text.match(/[\u3000-\u9fff]/g)?.length ?? 0) + 0.8);
  const scale = size * unit;
  return svg(
    "g",
    { class: `ts-label ${className}`, transform: `translate(${x} ${y}) scale(${side === "back" ? -scale : scale} ${scale})` },
    svg("g", {}, svg("rect", { x: -width / 2, y: -1, width, height: 2, rx: 1 }), svg("text", { transform: "scale(0.1)", y: 4.6 }, text)),
  );
}
