// A sheet on the table: either face, whole or in pieces, under a camera. Styled by board.css.
import { mirroring, svg } from "./art.js";
import { Gestures } from "./gestures.js";
import { boxOf, gap, isInside, linePath, middleOf, minus } from "./lines.js";
import { marksNode, pieceNode, wholeSheet } from "./pieces.js";

const MARGIN = 0.065; // of the sheet's shorter side: room to start a tear from the table
const MOST_ZOOM = 12;
const DRIFT = 1.3; // how far a loose piece lies from its place, in label units
const LABEL_PIXELS = [5.5, 11]; // a label unit stays readable on a phone, and modest when zoomed in
const AT_HOME = [0, 0];

const shifted = ([x, y], more = "") => `translate(${x}px, ${y}px) ${more}`;
const pieceKey = (piece) => `${piece.area} ${boxOf(piece.rings[0])}`;

/**
 * Fills `element`, which needs a height. Fires "ts-view" on it when the side, light or camera changes.
 *
 * `tool` takes the pointer: an object with any of down, move, up, hover and tap, each `(point, event)` in the
 * millimetres of the face shown, and cancel() and key(event). If `down` returns false or is absent, a drag pans
 * and a click is a tap. `key` returns true for a key that it used. `overlay` is an SVG group in the same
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

  #paper = svg("g");
  #ink = svg("g");
  #pendingPath = svg("path", { class: "ts-ink" });
  #layers = [svg("svg", {}, this.#paper), svg("svg", {}, this.#ink, this.overlay)];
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
    this.#ink.append(this.#pendingPath);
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
    const resized = String(sheet.bounds) !== String(this.sheet?.bounds);
    this.sheet = sheet;
    this.setResult(null);
    if (resized) this.fit();
  }

  /** Show a result_view; null is the untorn sheet. Returns how many pieces have newly come free. */
  setResult(result) {
    const known = new Set(this.pieces.map(pieceKey));
    this.pieces = result?.pieces ?? [wholeSheet(this.sheet)];
    const freed = this.pieces.map((piece, n) => n > 0 && !known.has(pieceKey(piece)));
    this.#offsets = this.pieces.map((_, n) => this.#gathered ?? (freed[n] ? AT_HOME : this.#restingPlace(n)));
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
    this.#draw();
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
    this.#centre = middleOf(this.sheet.bounds);
    this.#aim();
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
    return this.zoom * Math.min(this.element.clientWidth / width, this.element.clientHeight / height) || 1;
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
    this.#ink.replaceChildren(this.#pendingPath, node);
    this.#arrange();
  }

  letGo() {
    this.#gripped = false;
    this.#ink.replaceChildren(this.#pendingPath);
    this.#arrange();
  }

  get #size() {
    const [left, top, right, bottom] = this.sheet?.bounds ?? [0, 0, 1, 1];
    return [right - left, bottom - top];
  }

  get #extent() {
    return this.#size.map((length) => length + 2 * MARGIN * Math.min(...this.#size));
  }

  get #unit() {
    return Math.max(...this.#size) / 80;
  }

  #showPending(lines) {
    this.pending = lines;
    this.#pendingPath.setAttribute("d", linePath(lines));
  }

  #aim() {
    if (!this.sheet) return;
    const seen = [this.element.clientWidth / this.scale, this.element.clientHeight / this.scale];
    this.#centre = middleOf(this.sheet.bounds).map((middle, n) => {
      const slack = Math.max(0, (this.#extent[n] - seen[n]) / 2) + (seen[n] / 4) * Math.min(1, this.zoom - 1);
      return Math.min(middle + slack, Math.max(middle - slack, this.#centre[n]));
    });
    const viewBox = [...minus(this.#centre, seen.map((length) => length / 2)), ...seen].join(" ");
    for (const layer of this.#layers) layer.setAttribute("viewBox", viewBox);
    const pixels = this.#unit * this.scale;
    this.#paper.style.setProperty("--ts-label-scale", Math.min(LABEL_PIXELS[1], Math.max(LABEL_PIXELS[0], pixels)) / pixels);
    this.element.dispatchEvent(new CustomEvent("ts-view"));
  }

  #draw() {
    const { sheet, side } = this;
    const labelled = new Map(this.pieces.flatMap((piece) => (piece.marks ?? []).map((mark) => [mark.icon, piece])));
    const look = { sheet, side, labelled, icons: new Map(sheet.icons.map((icon) => [icon.id, icon])), unit: this.#unit };
    this.#nodes = this.pieces.map((piece) => [pieceNode(piece, look), marksNode(piece, look)]);
    this.#paper.replaceChildren(...this.#nodes.map(([paper]) => paper), ...this.#nodes.map(([, marks]) => marks));
    this.#paper.setAttribute("transform", side === "back" ? mirroring(sheet) : "");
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

  /** The largest piece stays; the others lie a little way out from its middle. */
  #restingPlace(index) {
    const [ours, largest] = [index, 0].map((n) => middleOf(boxOf(this.pieces[n].rings[0])));
    if (index === 0) return AT_HOME;
    const away = gap(ours, largest) > 1 ? minus(ours, largest) : [1, -1];
    return away.map((step) => (step / Math.hypot(...away)) * DRIFT * this.#unit);
  }

  #arrange(freed = []) {
    if (!this.#gripped && !this.pending.length) this.#gathered = null;
    else this.#gathered ??= AT_HOME;
    const turning = this.side === "back" ? mirroring(this.sheet) : "";
    this.#ink.setAttribute("transform", `${turning} translate(${this.#gathered ?? AT_HOME})`);
    this.pieces.forEach((_, n) => {
      const [from, to] = [this.#offsets[n], this.#gathered ?? this.#restingPlace(n)];
      if (gap(from, to) === 0) return;
      this.#lay(n, to);
      const lift = shifted(to.map((step) => 2 * step), `scale(1.07) rotate(${n % 2 ? 4 : -4}deg)`);
      const frames = [shifted(from), ...(freed[n] ? [lift] : []), shifted(to)].map((transform) => ({ transform }));
      for (const node of this.#nodes[n]) this.#animate(node, frames, freed[n] ? 650 : 110);
    });
  }

  #animate(node, frames, duration) {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) node.animate(frames, { duration, easing: "ease-out" });
  }
}
