// Pointers, wheel and keys on a board. One pointer works the board's tool; two fingers zoom and pan.
import { between, gap, minus } from "./lines.js";

const TAP_PIXELS = 6;
const SETTLED_PIXELS = 30; // a finger that has drawn this far is not at once taken for the first half of a pinch
const JOINING_PIXELS = 16; // a later touch that moves this far is a second finger; one that rests is a palm
const KEY_PIXELS = 50;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Gestures {
  #board;
  #pointers = new Map();
  /** The pointer that leads: its id, where it began, how far it has strayed, and the tool that took it. */
  #lead = null;
  /** Where each touch landed that came while a finger was tearing. */
  #late = new Map();

  constructor(board, { wheelNeedsCtrl, signal }) {
    this.#board = board;
    const on = (type, listener) => board.element.addEventListener(type, listener, { signal, passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", (event) => this.#up(event));
    on("pointerleave", (event) => board.tool?.hover?.(null, event));
    // Chromium takes a quick stroke for a fling even under touch-action: none, and then drops the next tap.
    on("touchmove", (event) => event.cancelable && event.preventDefault());
    on("contextmenu", (event) => event.preventDefault());
    on("wheel", (event) => (event.ctrlKey || event.metaKey || !wheelNeedsCtrl) && this.#wheel(event));
    on("keydown", (event) => this.#key(event));
  }

  #down(event) {
    const pixel = pixelOf(event);
    if (event.pointerType === "pen") this.#drop(); // what touched first was the hand that holds it
    else if (this.#lead && this.#lead.type !== "touch") return; // a palm
    this.#board.element.setPointerCapture(event.pointerId);
    if (this.#lead?.tool && this.#lead.strayed > SETTLED_PIXELS) return this.#late.set(event.pointerId, pixel);
    this.#pointers.set(event.pointerId, pixel);
    if (this.#pointers.size > 1) return this.#cancel();
    const { tool } = this.#board;
    const taken = event.button === 0 && tool?.down && tool.down(this.#board.pointAt(pixel), event) !== false;
    this.#lead = { id: event.pointerId, type: event.pointerType, start: pixel, strayed: 0, tool: taken ? tool : null };
  }

  #cancel() {
    this.#lead?.tool?.cancel?.();
    this.#lead = null;
    this.#late.clear();
  }

  #drop() {
    this.#cancel();
    this.#pointers.clear();
  }

  #move(event) {
    const landed = this.#late.get(event.pointerId);
    if (landed && gap(landed, pixelOf(event)) > JOINING_PIXELS) {
      this.#pointers.set(event.pointerId, landed);
      this.#cancel();
    }
    const [board, lead, pixel] = [this.#board, this.#lead, pixelOf(event)];
    const before = this.#pointers.get(event.pointerId);
    if (!before) return this.#pointers.size || board.tool?.hover?.(board.pointAt(pixel), event);
    this.#pointers.set(event.pointerId, pixel);
    const isNewDrag = lead && !lead.tool && lead.strayed < TAP_PIXELS && gap(lead.start, pixel) >= TAP_PIXELS;
    if (isNewDrag && event.buttons === 1) board.tool?.drag?.();
    if (lead) lead.strayed = Math.max(lead.strayed, gap(lead.start, pixel));
    if (lead?.tool) {
      const samples = event.getCoalescedEvents?.() ?? []; // absent on plain http
      for (const sample of samples.length ? samples : [event]) lead.tool.move?.(board.pointAt(pixelOf(sample)), event);
      return;
    }
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return board.panBy(minus(pixel, before));
    board.panBy(minus(between(pixel, other, 0.5), between(before, other, 0.5)));
    board.zoomBy((gap(pixel, other) || 1) / (gap(before, other) || 1), between(pixel, other, 0.5));
  }

  #up(event) {
    const lead = this.#lead;
    this.#pointers.delete(event.pointerId);
    this.#late.delete(event.pointerId);
    if (lead?.id !== event.pointerId) return;
    this.#lead = null;
    this.#late.clear();
    const point = this.#board.pointAt(pixelOf(event));
    if (event.type === "pointercancel") lead.tool?.cancel?.();
    else if (lead.tool) lead.tool.up?.(point, event);
    else if (lead.strayed < TAP_PIXELS && event.button === 0) this.#board.tool?.tap?.(point, event);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    this.#board.zoomBy(Math.exp(-Math.max(-150, Math.min(150, pixels)) / 500), pixelOf(event));
  }

  #key(event) {
    if (event.defaultPrevented || this.#board.tool?.key?.(event)) return event.preventDefault();
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    this.#board.panBy(arrow.map((step) => step * KEY_PIXELS));
  }
}

const pixelOf = (event) => [event.clientX, event.clientY];
