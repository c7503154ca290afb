// What buttons and keys do to the icons on the desk.
import { toast } from "../common/toast.js";
import { moved, renamed, sample, sizedTo, tidy, turnedTo, withChanged, without } from "./edits.js";
import { freeSpot } from "./shapes.js";

export const TURN_STEP = 15;
const COPY_GAP = 3;

export class Actions {
  #desk;
  #stage;

  constructor(desk, stage) {
    this.#desk = desk;
    this.#stage = stage;
  }

  /** Add an icon at a point of the face shown, or else where its own face has room. */
  add(kind, point = null) {
    const [desk, { board }] = [this.#desk, this.#stage];
    const icon = sample(desk, kind);
    if (!icon) return toast(`The kind ${kind} has no art. Import an SVG file under that name.`);
    if (point && icon.side !== board.side) point = board.mirror(point);
    desk.set("tab", "edit");
    board.setSide(icon.side);
    const at = (point ?? freeSpot(desk.view, icon.side, this.#stage.seen, icon.size)).map(tidy);
    this.#append(moved([{ ...icon, at }], [0, 0], desk.view.bounds));
  }

  /** One icon's copy goes to a free spot close by; several keep their arrangement. */
  duplicate() {
    const { pickedIcons: icons, view } = this.#desk;
    if (!icons.length) return;
    const [{ at, size, side }] = icons;
    const near = [-1, -1, 1, 1].map((way, n) => at[n % 2] + way * (size + COPY_GAP));
    const step = icons.length > 1 ? [size / 2, size / 2] : freeSpot(view, side, near, size).map((to, n) => to - at[n]);
    this.#append(moved(icons, step, view.bounds));
  }

  remove() {
    const desk = this.#desk;
    if (desk.picked.size) desk.change(without(desk.draft, desk.picked));
  }

  move(step) {
    this.#alter("move", (icons) => moved(icons, step, this.#desk.view.bounds));
  }

  /** `angle` and `size` give each icon's new value from its old one. */
  turn(angle) {
    this.#alter("turn", (icons) => icons.map((icon) => turnedTo(icon, angle(icon.rotate))));
  }

  resize(size) {
    this.#alter("resize", (icons) => icons.map((icon) => sizedTo(icon, size(icon.size))));
  }

  pickAll(kind = null) {
    this.#desk.pick(this.#stage.icons.filter((icon) => !kind || icon.kind === kind).map((icon) => icon.id));
  }

  /** Pick the next (1) or previous (-1) icon of the face, from the top down. */
  pickNext(way) {
    const icons = this.#stage.icons.toSorted((a, b) => way * (a.at[1] - b.at[1] || a.at[0] - b.at[0]));
    const next = icons[(icons.findLastIndex((icon) => this.#desk.picked.has(icon.id)) + 1) % icons.length];
    if (next) this.#stage.reveal([next.id]);
  }

  #alter(run, change) {
    const desk = this.#desk;
    if (desk.picked.size) desk.change(withChanged(desk.draft, change(desk.pickedIcons)), { run });
  }

  #append(icons) {
    const desk = this.#desk;
    const added = renamed(desk.draft, icons);
    desk.change({ ...desk.draft, icons: [...desk.draft.icons, ...added] });
    desk.pick(added.map((icon) => icon.id));
  }
}
