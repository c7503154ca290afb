// A sheet on the table: either face, whole or in pieces, under a camera. Styled by board.css.
import { freshId, mirroring, svg } from "./art.js";
import { bridgeNode, bridgesOf } from "./attached.js";
import { prefersStill } from "./counting.js";
import { Gestures } from "./gestures.js";
import { boxOf, gap, isInside, linePath, middleOf, minus } from "./lines.js";
import { Opening } from "./opening.js";
import { edgePaths } from "./paper.js";
import { marksNode, pieceNode, sharedNodes, wholeSheet } from "./pieces.js";
import { restingPlaces } from "./resting.js";

const MARGIN = 0.065; // of the sheet's shorter side: room to start a tear from the table
const MOST_ZOOM = 12;
const DRIFT = 1.3; // how far a loose piece lies from its place, in label units
const LABEL_PIXELS = [5.5, 11]; // a label unit stays readable on a phone, and modest when zoomed in
const SMALLEST_FRAME = 0.3; // of the sheet: the view comes no closer to a kept scrap by itself
const MOST_DECORATED = 60; // pieces; more get no background or grain
const MOST_SLIDING = 8; // pieces; more close up in one step, since each frame of sliding paints them all again
const MOST_OPENINGS = 30;
const AT_HOME = [0, 0];

const shifted = ([x, y], more = "") => `translate(${x}px, ${y}px) ${more}`;
const pieceKey = (piece) => `${piece.area} ${boxOf(piece.rings[0])}`;

/**
 * Fills `element`, which needs a height. Fires "ts-view" on it when the side, light or camera changes,
 * and "ts-draw" before the pieces are drawn anew.
 *
 * `tool` takes the pointer: an object with any of down, move, up, hover and tap, each `(point, event)` in the
 * millimetres of the face shown, and cancel() and key(event). If `down` returns false or is absent, a drag pans
 * and a click is a tap; drag() hears once of each such drag. `key` returns true for a key that it used. `overlay` is an SVG group in the same
 * millimetres, for the caller to fill.
 */
export class Board {
  sheet = null;
  side = "front";
  light = false;
  zoom = 1;
  tool = null;
  overlay = svg("g");
  /** The pieces shown, largest first. An untorn sheet is one piece. */
  pieces = [];
  /** Lines in front coordinates that are drawn but not yet in a result. */
  pending = [];
  /** Whether to mark where a tear stopped just short; and the millimetres of such a gap that the last result added. */
  showAttached = false;
  attached = null;
  /** The label on a kept piece, and the least pixels between the fitted paper and the board's left and right. */
  keepLabel = "keep";
  sideRoom = 0;

  #id = freshId();
  #shared = svg("g");
  #raised = svg("g");
  #openings = svg("g");
  #opened = new Map();
  #underlays = {};
  /** Boxes in front coordinates: the paper that the view fits, if not the sheet, and what else it must reach. */
  #frame = null;
  #included = null;
  #paths = [];
  #bridges = [];
  #rests = [];
  #paper = svg("g");
  #ink = svg("g");
  #pendingPath = svg("path", { class: "ts-ink" });
  #layers = [svg("svg", {}, this.#shared, this.#paper), svg("svg", {}, this.#raised, this.#ink, this.overlay)];
  #stage = document.createElement("div");
  #centre = [0, 0];
  #nodes = [];
  /** Where each piece lies now, and where all gather while somebody tears. */
  #offsets = [];
  #gathered = null;
  #gripped = false;
  #stop = new AbortController();
  #resizing = new ResizeObserver(() => this.#aim());

  constructor(element, { wheelNeedsCtrl = false } = {}) {
    this.element = element;
    element.classList.add("ts-board");
    element.tabIndex = 0;
    this.#stage.className = "ts-stage";
    this.#stage.append(...this.#layers);
    this.#ink.append(this.#pendingPath, this.#openings);
    element.append(this.#stage);
    new Gestures(this, { wheelNeedsCtrl, signal: this.#stop.signal });
    this.#resizing.observe(element);
  }

  destroy() {
    this.#stop.abort();
    this.#resizing.disconnect();
    this.#stage.remove();
  }

  /** Show a sheet_view, untorn. The camera stays if the sheet's size does. */
  setSheet(sheet) {
    const resized = String(sheet.bounds) !== String(this.sheet?.bounds) || this.#frame;
    this.sheet = sheet;
    this.#frame = null;
    this.#share();
    this.setResult(null);
    if (resized) this.fit();
  }

  /** Show a result_view; null is the untorn sheet. Returns how many pieces have newly come free. */
  setResult(result) {
    const known = new Set(this.pieces.map(pieceKey));
    this.pieces = result?.pieces ?? [wholeSheet(this.sheet)];
    const freed = this.pieces.map((piece, n) => n > 0 && !known.has(pieceKey(piece)));
    this.#paths = edgePaths(this.sheet, this.pieces);
    this.#rests = restingPlaces(this.pieces, DRIFT * this.#unit);
    this.#findBridges();
    this.#offsets = this.pieces.map((_, n) => this.#gathered ?? (freed[n] ? AT_HOME : this.#rests[n]));
    this.#draw();
    this.#arrange(freed);
    return freed.filter(Boolean).length;
  }

  /** Show a result and the lines still pending in one step, so that new pieces spring from where they were torn. */
  settle(result, pending) {
    this.#showPending(pending);
    return this.setResult(result);
  }

  setPending(lines) {
    this.#showPending(lines);
    this.#arrange();
  }

  /** Pick out one piece, by its place in `pieces`; null for none. */
  highlight(index) {
    this.#nodes.forEach(([paper], n) => paper.classList.toggle("ts-picked", n === index));
  }

  setSide(side) {
    if (side === this.side) return;
    this.side = side;
    this.#centre = this.mirror(this.#centre);
    this.#opened.clear();
    this.#showPending(this.pending);
    this.#draw();
    this.#arrange();
    this.#aim();
    const turn = (degrees) => ({ transform: `perspective(1600px) rotateY(${degrees}deg)` });
    this.#animate(this.#stage, [turn(side === "back" ? 85 : -85), turn(0)], 260);
  }

  flip() {
    this.setSide(this.side === "front" ? "back" : "front");
  }

  /** Held to the light, the far face shows through. */
  setLight(on) {
    this.light = on;
    this.element.classList.toggle("ts-lit", on);
    this.#aim();
  }

  fit() {
    this.zoom = 1;
    this.#centre = this.turned(middleOf(this.#box));
    this.#aim();
  }

  /** Fit the view to the pieces shown, such as a kept one, in place of the sheet. It holds until `setSheet`. */
  fitPaper() {
    const points = this.pieces.flatMap((piece) => piece.rings[0]);
    this.#frame = points.length ? boxOf(points) : null;
    this.fit();
  }

  /** Let the view reach a box beyond the paper, in front coordinates, and show the icons there; null for none. */
  include(box) {
    this.#included = box;
    this.element.classList.toggle("ts-overhanging", Boolean(box));
    this.#aim();
  }

  /** Lay a picture, {href, box, opacity} in a face's own millimetres, under that face's icons; null for none. */
  setUnderlay(side, picture) {
    this.#underlays[side] = picture;
    if (this.sheet) this.#share();
  }

  /** A piece's paper and its marks. */
  nodesOf(index) {
    return this.#nodes[index];
  }

  /** A new drawing of either face of a piece, in front coordinates and above all paper. The caller removes it. */
  raisedCopy(index, side) {
    const [piece, look] = [this.pieces[index], { ...this.#look(), side }];
    const marks = marksNode(piece, look);
    marks.classList.add("ts-uncounted");
    return this.#raised.appendChild(svg("g", { class: "ts-raised", "data-side": side }, pieceNode(piece, this.#paths[index], look), marks));
  }

  /** Zoom about a pixel, in client coordinates; by default about the middle. */
  zoomBy(factor, pixel = null) {
    if (!this.sheet) return;
    const before = pixel && this.pointAt(pixel);
    this.zoom = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor));
    if (pixel) this.#centre = minus(this.#centre, minus(this.pointAt(pixel), before));
    this.#aim();
  }

  panBy(pixels) {
    if (!this.sheet) return;
    this.#centre = minus(this.#centre, pixels.map((distance) => distance / this.scale));
    this.#aim();
  }

  /** Pixels to the millimetre. */
  get scale() {
    const [width, height] = this.#extent;
    const clearOfSides = Math.max(1, this.element.clientWidth - 2 * this.sideRoom) / (this.#box[2] - this.#box[0]);
    return this.zoom * Math.min(clearOfSides, this.element.clientWidth / width, this.element.clientHeight / height) || 1;
  }

  /** The point of the face shown that lies under a pixel in client coordinates. */
  pointAt([x, y]) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [this.#centre[0] + (x - left - width / 2) / this.scale, this.#centre[1] + (y - top - height / 2) / this.scale];
  }

  /** The same spot, seen from the other face. */
  mirror([x, y]) {
    return [this.sheet.bounds[0] + this.sheet.bounds[2] - x, y];
  }

  /** From the face shown to front coordinates, or back again. */
  turned(point) {
    return this.side === "back" ? this.mirror(point) : point;
  }

  /** A tear's points in front coordinates, as `pending` holds them. */
  frontLine({ side, points }) {
    return side === "back" ? points.map((point) => this.mirror(point)) : points;
  }

  /** The place in `pieces` of the piece that lies under a point of the face shown; -1 for none. */
  pieceAt(point) {
    return this.pieces.findLastIndex((piece, n) => isInside(piece.rings, minus(this.turned(point), this.#offsets[n])));
  }

  /** How far a piece lies from its true place, in front coordinates. */
  offsetOf(index) {
    return this.#offsets[index] ?? this.#gathered ?? AT_HOME;
  }

  /** Slide all pieces back together around one that stays put, until `letGo`. `node` is drawn on them. */
  grip(index, node) {
    this.#gathered = this.offsetOf(index);
    this.#gripped = true;
    this.#ink.replaceChildren(this.#pendingPath, this.#openings, node);
    this.#arrange();
  }

  letGo() {
    this.#gripped = false;
    this.#ink.replaceChildren(this.#pendingPath, this.#openings);
    this.#arrange();
  }

  get #size() {
    const [left, top, right, bottom] = this.sheet?.bounds ?? [0, 0, 1, 1];
    return [right - left, bottom - top];
  }

  /** What the view fits, in front coordinates. */
  get #box() {
    const boxes = [this.#frame ?? this.sheet?.bounds ?? [0, 0, 1, 1], this.#included].filter(Boolean);
    return boxOf(boxes.flatMap((box) => [box.slice(0, 2), box.slice(2)]));
  }

  get #extent() {
    const [box, size] = [this.#box, this.#size];
    return size.map((length, n) => Math.max(box[n + 2] - box[n], SMALLEST_FRAME * length) + 2 * MARGIN * Math.min(...size));
  }

  get #unit() {
    return Math.max(...this.#size) / 80;
  }

  #showPending(lines) {
    this.pending = lines;
    this.#pendingPath.setAttribute("d", linePath(lines));
    const known = this.#opened;
    this.#opened = new Map(lines.slice(-MOST_OPENINGS).map((line) => [String(line), known.get(String(line)) ?? new Opening(this, line).node]));
    this.#openings.replaceChildren(...this.#opened.values());
  }

  #share() {
    this.#shared.replaceChildren(sharedNodes(this.sheet, this.#id, this.#underlays));
  }

  #findBridges() {
    const known = new Set(this.#bridges.flat().map(({ tip }) => String(tip)));
    this.#bridges = this.pieces.map((piece) => (this.showAttached ? bridgesOf(piece) : []));
    const fresh = this.#bridges.flat().filter(({ tip }) => !known.has(String(tip)));
    this.attached = fresh.length ? Math.max(...fresh.map(({ length }) => length)) : null;
  }

  #aim() {
    if (!this.sheet) return;
    const seen = [this.element.clientWidth / this.scale, this.element.clientHeight / this.scale];
    this.#centre = this.turned(middleOf(this.#box)).map((middle, n) => {
      const slack = Math.max(0, (this.#extent[n] - seen[n]) / 2) + (seen[n] / 4) * Math.min(1, this.zoom - 1);
      return Math.min(middle + slack, Math.max(middle - slack, this.#centre[n]));
    });
    const viewBox = [...minus(this.#centre, seen.map((length) => length / 2)), ...seen].join(" ");
    for (const layer of this.#layers) layer.setAttribute("viewBox", viewBox);
    const pixels = this.#unit * this.scale;
    for (const node of [this.#paper, this.#raised]) node.style.setProperty("--ts-label-scale", Math.min(LABEL_PIXELS[1], Math.max(LABEL_PIXELS[0], pixels)) / pixels);
    this.element.dispatchEvent(new CustomEvent("ts-view"));
  }

  #look() {
    const { sheet, side } = this;
    const shared = this.pieces.length > MOST_DECORATED ? null : this.#id;
    const labelled = new Map(this.pieces.flatMap((piece) => (piece.marks ?? []).map((mark) => [mark.icon, piece])));
    return { sheet, side, shared, labelled, icons: new Map(sheet.icons.map((icon) => [icon.id, icon])), unit: this.#unit, keepLabel: this.keepLabel };
  }

  #draw() {
    const [{ sheet, side }, look] = [this, this.#look()];
    this.element.dispatchEvent(new CustomEvent("ts-draw"));
    this.#nodes = this.pieces.map((piece, n) => [pieceNode(piece, this.#paths[n], look), marksNode(piece, look)]);
    this.#bridges.forEach((bridges, n) => this.#nodes[n][1].append(...bridges.map(bridgeNode)));
    this.#paper.replaceChildren(...this.#nodes.map(([paper]) => paper), ...this.#nodes.map(([, marks]) => marks));
    for (const node of [this.#paper, this.#raised]) node.setAttribute("transform", side === "back" ? mirroring(sheet) : "");
    this.element.dataset.side = side;
    this.#offsets.forEach((offset, n) => this.#lay(n, offset));
  }

  #lay(index, offset) {
    this.#offsets[index] = offset;
    for (const node of this.#nodes[index]) {
      node.style.transformOrigin = middleOf(boxOf(this.pieces[index].rings[0])).map((at) => `${at}px`).join(" ");
      node.style.transform = shifted(offset);
    }
  }

  #arrange(freed = []) {
    if (!this.#gripped && !this.pending.length) this.#gathered = null;
    else this.#gathered ??= AT_HOME;
    this.#paper.classList.toggle("ts-gathered", Boolean(this.#gathered) && this.pieces.length > 1);
    const turning = this.side === "back" ? mirroring(this.sheet) : "";
    this.#ink.setAttribute("transform", `${turning} translate(${this.#gathered ?? AT_HOME})`);
    this.pieces.forEach((_, n) => {
      const [from, to] = [this.#offsets[n], this.#gathered ?? this.#rests[n]];
      if (gap(from, to) === 0) return;
      this.#lay(n, to);
      if (!freed[n] && this.pieces.length > MOST_SLIDING) return;
      const lift = shifted(to.map((step) => 2 * step), `scale(1.07) rotate(${n % 2 ? 4 : -4}deg)`);
      const frames = [shifted(from), ...(freed[n] ? [lift] : []), shifted(to)].map((transform) => ({ transform }));
      for (const node of this.#nodes[n]) this.#animate(node, frames, freed[n] ? 650 : 110);
      if (freed[n]) this.#animate(this.#nodes[n][0].querySelector(".ts-shadow"), [{}, { transform: shifted([0, this.#unit]) }, {}], 650);
    });
  }

  #animate(node, frames, duration) {
    if (!prefersStill()) node.animate(frames, { duration, easing: "ease-out" });
  }
}
