// What buttons and keys do to the icons on the desk.
import { toast } from "../common/toast.js";
import { moved, renamed, sample, sizedTo, tidy, turnedTo, withChanged, without } from "./edits.js";
import { boxOfStrays, copyStep, fittedToPaper, shifted, snappedBehind } from "./placing.js";
import { freeSpot } from "./shapes.js";

export const TURN_STEP = 15;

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
    if (!icon) return toast(`The kind ${kind} has no art. Add a picture under that name.`);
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
    this.#append(shifted(icons, copyStep(view, icons)));
  }

  /** Move by exactly this step, off the paper too. */
  shift(step) {
    this.#alter(null, (icons) => shifted(icons, step));
  }

  /** Put each picked back icon exactly behind the nearest front one. */
  snapBehind() {
    if (this.#desk.pickedIcons[0]?.side !== "back") return toast("Pick an icon on the back first.");
    if (!this.#desk.draft.icons.some(({ side }) => side === "front")) return toast("The front has no icons yet.");
    this.#alter(null, (icons) => icons.map((icon) => snappedBehind(this.#desk, icon).icon));
  }

  get hasStrays() {
    return Boolean(boxOfStrays(this.#desk));
  }

  fitToPaper() {
    this.#desk.change({ ...this.#desk.draft, icons: fittedToPaper(this.#desk) });
  }

  remove() {
    const desk = this.#desk;
    if (desk.picked.size) desk.change(without(desk.draft, desk.picked));
  }

  move(step) {
    this.#alter("move", (icons) => moved(icons, step, this.#desk.view.bounds));
  }

  /** `angle` and `size` give each icon's new value from its old one. With a null `run` it is an undo step of its own. */
  turn(angle, run = "turn") {
    this.#alter(run, (icons) => icons.map((icon) => turnedTo(icon, angle(icon.rotate))));
  }

  resize(size, run = "resize") {
    this.#alter(run, (icons) => icons.map((icon) => sizedTo(icon, size(icon.size))));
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
    this.#stage.reveal(added.map((icon) => icon.id));
  }
}
