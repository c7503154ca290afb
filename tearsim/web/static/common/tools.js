// The buttons and keys that turn, light and zoom a board.
import { _ } from "./language.js";
import { svg } from "../draw/art.js";
import { html } from "./page.js";

const ZOOM_STEP = 1.5;
const SIGNS = {
  turn: "M5 9a7.5 7.5 0 0 1 13.5-1.5M19 3.5v4.5h-4.5M19 15a7.5 7.5 0 0 1-13.5 1.5M5 20.5V16h4.5",
  light: "M9 17.5h6M10 21h4M9 14.5c-.5-2-3-3-3-6a6 6 0 0 1 12 0c0 3-2.5 4-3 6z",
  in: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5 21 21M7.5 10.5h6M10.5 7.5v6",
  out: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5 21 21M7.5 10.5h6",
};

function tool(sign, label, shortcut, onclick) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SIGNS[sign] }));
  return html("button", { class: "tool", title: `${label} (${shortcut})`, "aria-keyshortcuts": shortcut, onclick }, picture, label);
}

/** The four buttons that turn, light and zoom some boards together. */
export function viewTools(...boards) {
  const all = (work) => () => boards.forEach(work);
  const tools = {
    f: tool("turn", _("Turn over"), "F", all((board) => board.flip())),
    l: tool("light", _("Light"), "L", all((board) => board.setLight(!board.light))),
    "-": tool("out", _("Zoom out"), "-", all((board) => board.zoomBy(1 / ZOOM_STEP))),
    "+": tool("in", _("Zoom in"), "+", all((board) => board.zoomBy(ZOOM_STEP))),
  };
  boards[0].element.addEventListener("ts-view", () => {
    tools.f.setAttribute("aria-pressed", boards[0].side === "back");
    tools.l.setAttribute("aria-pressed", boards[0].light);
  });
  const press = (key) => (key === "0" ? boards.forEach((board) => board.fit()) : tools[key === "=" ? "+" : key]?.click());
  return { node: html("div", { class: "tools", role: "group", "aria-label": _("View") }, Object.values(tools)), press };
}

/** The key that was pressed, in lower case; null if it is meant for a field or for the browser. */
export function shortcut(event) {
  const isTyping = event.target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
  return isTyping || event.altKey || ((event.ctrlKey || event.metaKey) && event.key !== "z") ? null : event.key.toLowerCase();
}
