// The keyboard, and the dialog that lists it.
import { html } from "../common/page.js";
import { TURN_STEP } from "./actions.js";
import { dialog } from "../common/dialog.js";
import { openPrint } from "./printing.js";
import { save, saveAs } from "./saving.js";
import { seeThrough, ZOOM_STEP } from "./viewing.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

const HELP = [
  ["Click, Shift+click", "Pick an icon; pick another too"],
  ["Drag on bare paper", "Pick all in a box; a finger pans instead"],
  ["Wheel, pinch, right-drag", "Zoom and pan"],
  ["N, Shift+N", "Pick the next or the previous icon"],
  ["Ctrl+A, Esc", "Pick all on this face, or none"],
  ["Arrows", "Move 1 mm; with Shift 5 mm, with Alt 0.1 mm"],
  ["R, Shift+R", `Turn ${TURN_STEP}° right or left`],
  ["Full stop, comma", "Turn 1° right or left"],
  ["+, −", "Larger or smaller by 1 mm"],
  ["D, Delete", "Duplicate; delete"],
  ["B", "Snap a back icon behind the nearest front one"],
  ["Alt+drag", "Move a back icon without snapping"],
  ["F, L", "Turn the sheet over; show the other face through"],
  ["Z, Shift+Z, 0", "Zoom in, out, or to fit"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo; redo"],
  ["Ctrl+S, Ctrl+Shift+S, Ctrl+P", "Save; save as; print"],
];

export function openHelp() {
  const rows = HELP.map(([keys, words]) => [html("dt", {}, keys), html("dd", {}, words)]);
  return dialog("Mouse and keys", html("dl", { class: "help" }, rows), {}, { cancel: "Close" });
}

export function listenToKeys(desk, actions, board, history) {
  const way = (event) => (event.shiftKey ? -1 : 1);
  const grow = (step) => () => actions.resize((size) => size + step);
  const plain = {
    n: (event) => actions.pickNext(way(event)),
    r: (event) => actions.turn((angle) => angle + way(event) * TURN_STEP),
    ".": () => actions.turn((angle) => angle + 1),
    ",": () => actions.turn((angle) => angle - 1),
    "+": grow(1),
    "=": grow(1),
    "-": grow(-1),
    b: () => actions.snapBehind(),
    d: () => actions.duplicate(),
    delete: () => actions.remove(),
    backspace: () => actions.remove(),
    escape() {
      board.tool.cancel();
      desk.pick([]);
    },
    f: () => board.flip(),
    l: () => seeThrough(board),
    z: (event) => board.zoomBy(ZOOM_STEP ** way(event)),
    0: () => board.fit(),
    "?": openHelp,
  };
  const anywhere = { s: (event) => (event.shiftKey ? saveAs : save)(desk), p: () => openPrint(desk) };
  const withCtrl = {
    a: () => actions.pickAll(),
    d: plain.d,
    y: history.redo,
    z: (event) => (event.shiftKey ? history.redo() : history.undo()),
  };

  function actionFor(event) {
    const [key, ctrl] = [event.key?.toLowerCase(), event.ctrlKey || event.metaKey];
    if (ctrl && anywhere[key]) return anywhere[key];
    // A box that changes the draft at once has no history of its own.
    if (ctrl && "zy".includes(key) && event.target.matches(".live :is(input, select)")) return withCtrl[key];
    if (event.target.matches("input:not([type=checkbox]), select, textarea")) return null;
    if (ctrl) return withCtrl[key];
    if (board.tool.keys?.[key] && !event.target.matches("button")) return board.tool.keys[key];
    const length = event.shiftKey ? 5 : event.altKey ? 0.1 : 1;
    const onTabs = event.target.matches("[role=tab]");
    if (ARROWS[key] && desk.picked.size && !onTabs) return () => actions.move(ARROWS[key].map((step) => step * length));
    return event.altKey ? null : plain[key];
  }

  const listener = (event) => {
    const action = !event.defaultPrevented && !document.querySelector("dialog") && actionFor(event);
    if (!action) return;
    event.preventDefault(); // the board then leaves the arrows alone
    if (event.target.matches("input")) event.target.blur(); // commits what was typed
    action(event);
  };
  addEventListener("keydown", listener, { capture: true });
}
