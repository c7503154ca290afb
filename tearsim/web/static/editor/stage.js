// The draft on the table's board, with the marks that the editor lays over it.
import { placement, svg } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { minus } from "../draw/lines.js";
import { findingMarks, pickedMarks, spotlightMarks } from "./marks.js";
import { isWithin, lookOf } from "./shapes.js";

export class Stage {
  #desk;
  #marks = svg("g");
  #nodes = new Map();
  /** The draft whose icons the board has nodes for, or null while it shows torn pieces. */
  #drawn = null;
  /** Icons in mid-drag, by id. */
  #held = new Map();
  #spotlit = [];

  constructor(desk, element) {
    this.#desk = desk;
    this.board = new Board(element);
    this.board.overlay.append(this.#marks);
    element.addEventListener("ts-view", () => {
      this.#dropUnseen();
      this.#mark();
    });
    desk.on("draft tab", () => this.#draw());
    desk.on("picked findings", () => this.#mark());
  }

  /** The icons of the face shown. */
  get icons() {
    return this.#desk.draft.icons.filter((icon) => icon.side === this.board.side);
  }

  /** The box of the face shown that is in sight. */
  get seen() {
    const { left, top, right, bottom } = this.board.element.getBoundingClientRect();
    return [...this.board.pointAt([left, top]), ...this.board.pointAt([right, bottom])];
  }

  /** Show icons as they would be, without changing the draft. An empty list puts them back. */
  hold(icons) {
    const dropped = this.#desk.draft.icons.filter((icon) => this.#held.has(icon.id));
    this.#held = new Map(icons.map((icon) => [icon.id, icon]));
    this.#place(icons.length ? icons : dropped);
    this.#mark();
  }

  /** Draw the eye to icons on either face. */
  spotlight(ids) {
    this.#spotlit = ids;
    this.#mark();
  }

  /** Turn to the first of these icons, bring it into sight, and pick those on its face. */
  reveal(ids) {
    const icons = this.#desk.draft.icons.filter((icon) => ids.includes(icon.id));
    const first = icons.find((icon) => icon.side === "back") ?? icons[0]; // a finding about both faces is about treasure
    if (!first) return;
    const { board } = this;
    board.setSide(first.side);
    const [left, top, right, bottom] = this.seen;
    const away = minus([(left + right) / 2, (top + bottom) / 2], first.at);
    if (!isWithin(this.seen, first.at)) board.panBy(away.map((length) => length * board.scale));
    this.#desk.pick(icons.filter((icon) => icon.side === first.side).map((icon) => icon.id));
  }

  #draw() {
    const { draft, view, tab } = this.#desk;
    const before = this.#drawn;
    const alike = (icon, n) => icon.id === before.icons[n].id && lookOf(icon) === lookOf(before.icons[n]);
    this.#drawn = tab === "tear" ? null : draft;
    this.board.element.classList.toggle("arranging", tab !== "tear");
    if (
      this.#drawn &&
      before?.paper === draft.paper &&
      before.icons.length === draft.icons.length &&
      draft.icons.every(alike)
    ) {
      this.board.sheet = view;
      this.#place(draft.icons.filter((icon, n) => icon !== before.icons[n]));
    } else {
      this.board.setSheet(view);
    }
    this.#dropUnseen();
    this.#mark();
  }

  #place(icons) {
    if (icons.some((icon) => !this.#nodes.get(icon.id)?.isConnected)) {
      const nodes = [...this.board.element.querySelectorAll(".ts-piece [data-icon]")];
      this.#nodes = new Map(nodes.map((node) => [node.dataset.icon, node]));
    }
    for (const icon of icons) this.#nodes.get(icon.id)?.setAttribute("transform", placement(icon));
  }

  /** A key must never move or delete what can't be seen. */
  #dropUnseen() {
    const { picked, tab } = this.#desk;
    const left = this.icons.filter((icon) => tab !== "tear" && picked.has(icon.id));
    if (left.length !== picked.size) this.#desk.pick(left.map((icon) => icon.id));
  }

  #mark() {
    const { draft, view, picked, findings, tab } = this.#desk;
    if (tab === "tear") return this.#marks.replaceChildren();
    const icons = new Map(draft.icons.map((icon) => [icon.id, this.#held.get(icon.id) ?? icon]));
    const named = (ids) => [...ids].map((id) => icons.get(id)).filter(Boolean);
    const scene = { view, named, side: this.board.side, pixel: 1 / this.board.scale };
    this.#marks.replaceChildren(
      spotlightMarks(this.#spotlit, scene),
      findingMarks(findings, scene),
      pickedMarks(picked, scene),
    );
  }
}
