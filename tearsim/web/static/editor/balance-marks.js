// Findings and tuned changes on the sheet, numbered as in the Balance tab's list.
import { iconOutline, svg } from "../draw/art.js";
import { linePath } from "../draw/lines.js";
import { lookOf } from "./shapes.js";

/** @import { Desk, Icon, Json } from "./types.js" */

export class BalanceMarks {
  #desk;
  #board;
  #node = svg("g");
  /** @type {Json[]} */
  #entries = [];

  /**
   * @param {Desk} desk
   * @param {Json} board
   */
  constructor(desk, board) {
    this.#desk = desk;
    this.#board = board;
    board.overlay.prepend(this.#node);
    board.element.addEventListener("ts-view", () => this.#draw());
    desk.on("draft tab", () => this.#draw());
  }

  /** Each has `icons`, and either a finding's `level` or what tuning did as its `change`. @param {Json[]} entries */
  show(entries) {
    this.#entries = entries;
    this.#draw();
  }

  #draw() {
    const { draft, tab } = this.#desk;
    // An icon that several are about carries the first one's number.
    const marks = (tab === "balance" ? draft.icons : [])
      .filter((icon) => icon.side === this.#board.side)
      .flatMap((icon) => {
        const index = this.#entries.findIndex(({ icons }) => icons.includes(icon.id));
        return index < 0 ? [] : [this.#mark(icon, this.#entries[index], index + 1)];
      });
    this.#node.replaceChildren(...marks);
  }

  /** @type {(icon: Icon, entry: Json, number: number) => Element} */
  #mark(icon, { level = "change", change, from }, number) {
    const pixel = 1 / this.#board.scale;
    const away = Math.max(0.35 * icon.size, 8 * pixel);
    const transform = `translate(${icon.at[0] + away} ${icon.at[1] - away}) scale(${pixel})`;
    return svg(
      "g",
      { class: `balance-mark ${level}`, "data-marks": icon.id },
      change === "move" ? svg("path", { class: "trail", d: linePath([[from, icon.at]]) }) : "",
      iconOutline(this.#desk.view, { ...icon, kind: lookOf(icon) }),
      svg("g", { transform }, svg("circle", { r: 8 }), svg("text", { y: 3.8 }, number)),
    );
  }
}
