// The controls that float on the board: the face shown, seeing through, and zoom.
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { button } from "../common/button.js";
import { signButton } from "./controls.js";

export const ZOOM_STEP = 1.4;

export const seeThrough = (board) => {
  board.element.classList.toggle("through");
  board.element.dispatchEvent(new CustomEvent("ts-view"));
};

export function viewControls(desk, board) {
  const faces = ["front", "back"].map((side) => [
    side,
    button(titled(side), () => board.setSide(side), { title: "Turn over (F)" }),
  ]);
  const light = signButton("light", "Show the other face through", () => seeThrough(board), "L");
  const update = () => {
    const wrong = new Set(
      ["faults", "errors"].flatMap((list) => desk.findings?.[list] ?? []).flatMap(({ icons }) => icons),
    );
    for (const [side, node] of faces) {
      node.ariaPressed = side === board.side;
      node.classList.toggle(
        "troubled",
        desk.draft.icons.some((icon) => icon.side === side && wrong.has(icon.id)),
      );
    }
    light.ariaPressed = board.element.classList.contains("through");
  };
  board.element.classList.add("through");
  board.element.addEventListener("ts-view", update);
  desk.on("findings", update);
  return html(
    "div",
    { class: "viewing" },
    html(
      "div",
      { role: "group", "aria-label": "Face" },
      faces.map(([, node]) => node),
      light,
    ),
    html(
      "div",
      { role: "group", "aria-label": "Zoom" },
      signButton("more", "Zoom in", () => board.zoomBy(ZOOM_STEP), "Z"),
      signButton("less", "Zoom out", () => board.zoomBy(1 / ZOOM_STEP), "Shift+Z"),
      signButton("fit", "Fit the sheet", () => board.fit(), "0"),
    ),
  );
}
