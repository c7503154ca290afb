// The kinds that can be added: by a click, or by dragging one onto the sheet.
import { gap } from "../draw/lines.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { button } from "../common/button.js";
import { sign } from "./controls.js";
import { kindNames, sample, sideOf } from "./edits.js";
import { openOwnIcons } from "./own-icons.js";
import { pictureOf } from "./pictures.js";

const DRAG_PIXELS = 8;

export function fillPalette(node, desk, actions, board) {
  let tiles = new Map();
  const face = (side) => {
    const ours = [...tiles].filter(([kind]) => sideOf(desk.stock, desk.view.kinds[kind].category) === side);
    return [
      html("h2", {}, titled(side), html("small", { "data-total": side })),
      html(
        "div",
        { class: "tiles" },
        ours.map(([, tile]) => tile),
      ),
    ];
  };
  const own = button([sign("picture"), "Your own icons…"], () => openOwnIcons(desk));
  desk.onKinds(() => {
    tiles = new Map(kindNames(desk).map((kind) => [kind, tileFor(kind, desk, actions, board)]));
    node.replaceChildren(own, ...face("front"), ...face("back"));
  });
  desk.on("draft", () => {
    const { icons } = desk.draft;
    for (const [kind, tile] of tiles) tile.dataset.count = icons.filter((icon) => icon.kind === kind).length;
    for (const total of node.querySelectorAll("[data-total]")) {
      total.textContent = icons.filter((icon) => icon.side === total.dataset.total).length;
    }
  });
}

function tileFor(kind, desk, actions, board) {
  const { category, value } = desk.view.kinds[kind];
  const worth = value ? ` ${category === "curse" ? "−" : "+"}${value}` : "";
  const about = {
    class: "tile",
    "data-worth": worth,
    "aria-label": `Add ${kind}`,
    title: `${kind}: ${category}${worth}`,
  };
  let drag = null;
  const add = (point) => {
    actions.add(kind, point);
    board.element.focus({ preventScroll: true });
  };
  // A drag ends in a click too, though not one from the keyboard, which has no `detail`.
  const tile = button(
    [pictureOf(desk, kind), html("span", {}, kind)],
    (event) => (event.detail && drag?.ghost) || add(null),
    about,
  );
  tile.addEventListener("pointerdown", (event) => {
    drag = { start: [event.clientX, event.clientY] };
    if (event.button === 0) tile.setPointerCapture(event.pointerId);
  });
  tile.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    if (!tile.hasPointerCapture(pointerId) || (!drag.ghost && gap(drag.start, [x, y]) < DRAG_PIXELS)) return;
    drag.ghost ??= document.body.appendChild(html("div", { class: "ghost" }, pictureOf(desk, kind)));
    const width = `${(sample(desk, kind)?.size ?? 0) * board.scale}px`;
    Object.assign(drag.ghost.style, { left: `${x}px`, top: `${y}px`, width, height: width });
  });
  tile.addEventListener("pointerup", ({ clientX: x, clientY: y }) => {
    if (drag?.ghost?.isConnected && board.element.contains(document.elementFromPoint(x, y))) add(board.pointAt([x, y]));
  });
  tile.addEventListener("lostpointercapture", () => drag?.ghost?.remove());
  return tile;
}
