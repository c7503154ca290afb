// The draft on the table's board, with the marks that the editor lays over it.
import { placement, svg } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { minus } from "../draw/lines.js";
import { findingMarks, pickedMarks, spotlightMarks } from "./marks.js";
import { boxOfStrays } from "./placing.js";
import { isWithin, lookOf } from "./shapes.js";

const SCAN_OPACITY = 0.7;

export class Stage {
  #desk;
  #marks = svg("g");
  #nodes = new Map();
  /** The draft whose icons the board has nodes for, or null while it shows torn pieces. */
  #drawn = null;
  /** Icons in mid-drag, by id. */
  #held = new Map();
  #spotlit = [];
  #scans = {};
  /** The box round all icons while some are off the paper. */
  #strays = null;

  constructor(desk, element) {
    this.#desk = desk;
    this.board = new Board(element);
    this.board.overlay.append(this.#marks);
    element.addEventListener("ts-view", () => {
      this.#dropUnseen();
      this.#mark();
    });
    desk.on("draft tab", () => this.#draw());
    desk.on("backgrounds", () => {
      this.#drawn = null;
      this.#draw();
      this.#place([...this.#held.values()]);
    });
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
    const { draft, tab } = this.#desk;
    const view = this.#withBackgrounds();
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
    for (const side of ["front", "back"]) {
      const scan = tab !== "tear" && draft.paper.scans?.[side];
      if (scan !== this.#scans[side]) this.board.setUnderlay(side, scan ? { href: scan.data, box: scan.box, opacity: SCAN_OPACITY } : null);
      this.#scans[side] = scan;
    }
    const strays = boxOfStrays(this.#desk);
    if (String(strays) !== String(this.#strays)) this.board.include(strays);
    if (Boolean(strays) !== Boolean(this.#strays)) this.board.fit();
    this.#strays = strays;
    this.#dropUnseen();
    this.#mark();
  }

  /** The checks' answer leaves out the pictures' bytes, which the draft has. */
  #withBackgrounds() {
    const { draft, view, backgrounds } = this.#desk;
    const filled = Object.entries(backgrounds ?? {}).map(([side, { picture, ...drawn }]) => {
      const href = draft.paper.background?.[side];
      return [side, picture && href ? { ...drawn, picture: { ...picture, href } } : drawn];
    });
    return backgrounds ? { ...view, backgrounds: Object.fromEntries(filled) } : view;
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
      findingMarks(tab === "balance" ? null : findings, scene),
      pickedMarks(picked, scene),
    );
  }
}
