// The board's tool that picks, drags, turns and resizes icons.
import { svg } from "../draw/art.js";
import { boxOf, gap, isInside, linePath, minus } from "../draw/lines.js";
import { TURN_STEP } from "./actions.js";
import { moved, sizedTo, turnedTo, withChanged } from "./edits.js";
import { handlesOf } from "./marks.js";
import { snappedBehind } from "./placing.js";
import { iconAt, isWithin } from "./shapes.js";

const REACH_PIXELS = { touch: 16, other: 8 };
const SLIP_PIXELS = { touch: 8, other: 3 }; // a click that slips by less moves nothing
const SNAP_PIXELS = 7;
const CURSORS = { turn: "grab", resize: "nwse-resize", move: "move" };

const forPointer = (pixels, event) => pixels[event.pointerType] ?? pixels.other;
const toStep = (number, step) => Math.round(number / step) * step;
const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

/** For each grip, the icons as a drag from `start` to `point` leaves them. Shift keeps to round steps or one axis. */
const GRIPS = {
  move({ icons, start, bounds }, point, shift) {
    const step = minus(point, start).map((length) => toStep(length, 0.1));
    if (shift) step[Math.abs(step[0]) < Math.abs(step[1]) ? 0 : 1] = 0;
    return moved(icons, step, bounds);
  },
  turn: ({ icons: [icon], start }, point, shift) => [
    turnedTo(icon, toStep(icon.rotate + bearing(icon.at, point) - bearing(icon.at, start), shift ? TURN_STEP : 1)),
  ],
  resize: ({ icons: [icon], start }, point, shift) => [
    sizedTo(icon, toStep((icon.size * gap(icon.at, point)) / gap(icon.at, start), shift ? 1 : 0.1)),
  ],
};

export class ArrangeTool {
  #desk;
  #stage;
  #drag = null;
  #lasso = svg("path", { class: "lasso" });

  constructor(desk, stage) {
    this.#desk = desk;
    this.#stage = stage;
    desk.on("draft", () => this.cancel()); // a key pressed in mid-drag has changed what was held
  }

  down(point, event) {
    const desk = this.#desk;
    this.#stage.board.element.focus({ preventScroll: true, focusVisible: false }); // a size just typed is for the icon picked until now
    const { grip, icon } = this.#find(point, event);
    const adding = event.shiftKey || event.ctrlKey || event.metaKey;
    if (!grip && event.pointerType === "touch") return false; // a finger on bare paper pans
    const before = [...desk.picked];
    if (!adding && !desk.picked.has(icon?.id)) desk.pick(icon ? [icon.id] : []);
    else if (icon) desk.pick([...before, icon.id]);
    this.#drag = { grip, icon, adding, before, start: point, icons: desk.pickedIcons, bounds: desk.view.bounds };
    return true;
  }

  move(point, event) {
    const drag = this.#drag;
    if (!drag || (!drag.to && gap(point, drag.start) * this.#stage.board.scale < forPointer(SLIP_PIXELS, event)))
      return;
    drag.to = point;
    if (drag.grip) {
      const held = GRIPS[drag.grip](drag, point, event.shiftKey);
      const maySnap = drag.grip === "move" && held.length === 1 && !event.altKey && !event.shiftKey;
      const snap = maySnap && snappedBehind(this.#desk, held[0], SNAP_PIXELS / this.#stage.board.scale);
      this.#stage.spotlight(snap ? [snap.id] : []);
      return this.#stage.hold((drag.held = snap ? [snap.icon] : held));
    }
    const [[left, top], [right, bottom]] = [drag.start, point];
    this.#lasso.setAttribute(
      "d",
      `${linePath([
        [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ],
      ])}Z`,
    );
    this.#stage.board.overlay.append(this.#lasso);
  }

  up() {
    const [desk, drag] = [this.#desk, this.#drag];
    this.cancel();
    if (drag?.held) {
      desk.change(withChanged(desk.draft, drag.held));
    } else if (drag?.to) {
      const caught = this.#stage.icons.filter((icon) => isWithin(boxOf([drag.start, drag.to]), icon.at));
      desk.pick([...desk.picked, ...caught.map((icon) => icon.id)]);
    } else if (drag?.icon && drag.before.includes(drag.icon.id)) {
      desk.pick(drag.adding ? drag.before.filter((id) => id !== drag.icon.id) : [drag.icon.id]);
    }
  }

  tap() {
    this.#desk.pick([]);
  }

  cancel() {
    if (this.#drag?.held) {
      this.#stage.spotlight([]);
      this.#stage.hold([]);
    }
    this.#drag = null;
    this.#lasso.remove();
  }

  hover(point, event) {
    this.#stage.board.element.style.cursor = (point && CURSORS[this.#find(point, event).grip]) ?? "";
  }

  /** The `grip` at a point, and the `icon` that it holds. */
  #find(point, event) {
    const { view, pickedIcons } = this.#desk;
    const pixel = 1 / this.#stage.board.scale;
    const reach = forPointer(REACH_PIXELS, event) * pixel;
    const [only] = pickedIcons.length === 1 ? pickedIcons : [];
    const handles = only && handlesOf(only, view, pixel);
    if (handles && gap(handles.knob, point) <= reach) return { grip: "turn", icon: only };
    if (handles?.corners.some((corner) => gap(corner, point) <= reach)) return { grip: "resize", icon: only };
    const framed = handles && isInside([[...handles.corners, handles.corners[0]]], point);
    const { icons } = this.#stage;
    // A picked icon wins over one that covers it, or it could never be dragged out from underneath.
    const icon =
      iconAt(view, pickedIcons, point, 0) ?? iconAt(view, icons, point, framed ? 0 : reach) ?? (framed && only);
    return icon ? { grip: "move", icon } : {};
  }
}
