// The playing surface that games and practice share: cards, the sheet with its tools, the meter and a note pad.
import { svg } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { html } from "../page.js";
import { backLegend, cardsInPlay } from "./cards.js";
import { fill } from "./parts.js";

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
    f: tool("turn", "Turn over", "F", all((board) => board.flip())),
    l: tool("light", "Light", "L", all((board) => board.setLight(!board.light))),
    "-": tool("out", "Zoom out", "-", all((board) => board.zoomBy(1 / ZOOM_STEP))),
    "+": tool("in", "Zoom in", "+", all((board) => board.zoomBy(ZOOM_STEP))),
  };
  boards[0].element.addEventListener("ts-view", () => {
    tools.f.setAttribute("aria-pressed", boards[0].side === "back");
    tools.l.setAttribute("aria-pressed", boards[0].light);
  });
  const press = (key) => (key === "0" ? boards.forEach((board) => board.fit()) : tools[key === "=" ? "+" : key]?.click());
  return { node: html("div", { class: "tools", role: "group", "aria-label": "View" }, Object.values(tools)), press };
}

/** The key that was pressed, in lower case; null if it is meant for a field or for the browser. */
export function shortcut(event) {
  const isTyping = event.target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
  return isTyping || event.altKey || ((event.ctrlKey || event.metaKey) && event.key !== "z") ? null : event.key.toLowerCase();
}

export class Desk {
  board = new Board(html("div", { class: "board", role: "img", "aria-label": "Your sheet. Arrow keys move it when zoomed in." }));
  pad = html("aside", { class: "pad stack" });
  action = html("div", { class: "action" });
  #cards = html("section", { class: "cards", "aria-label": "Quests" });
  #gauge = html("span", { class: "gauge" });
  #reading = html("span", { class: "reading" });
  #meter = html("div", { class: "meter", hidden: true }, this.#gauge, this.#reading);
  #caption = html("div", { class: "caption", role: "status" });
  #face = html("div", { class: "face" });
  #stop = new AbortController();

  /** `onKey` hears the shortcuts too. */
  constructor(root, onKey = () => {}) {
    const { board } = this;
    const tools = viewTools(board);
    const middle = html("div", { class: "middle" }, board.element, this.#face, this.#caption);
    this.node = html("div", { class: "desk" }, this.#cards, middle, this.#meter, this.pad, tools.node, this.action);
    root.replaceChildren(this.node);
    board.element.addEventListener("ts-view", () => (this.#face.textContent = board.side === "back" ? "Back" : ""));
    const onkeydown = (event) => {
      const key = document.querySelector("dialog[open]") ? null : shortcut(event);
      if (key) [tools.press, onKey].forEach((listener) => listener(key));
    };
    addEventListener("keydown", onkeydown, { signal: this.#stop.signal });
  }

  close() {
    this.#stop.abort();
    this.board.destroy();
  }

  /** On a phone, "tearing" gives the sheet the room, and "reading" gives it to the pad. */
  set mode(mode) {
    this.node.dataset.mode = mode;
  }

  showCards(cards) {
    const { sheet } = this.board;
    fill(this.#cards, [cardsInPlay(sheet, cards), backLegend(sheet)], cards);
  }

  /** `allowed` is null where there is no meter. */
  showMeter(used, allowed) {
    this.#meter.hidden = allowed === null;
    if (allowed === null) return;
    const left = Math.max(0, allowed - used);
    this.#gauge.style.width = `${(100 * left) / allowed}%`;
    this.#meter.classList.toggle("low", left < allowed / 6);
    this.#reading.textContent = left < 0.5 ? "No tearing left" : `${Math.round(left)} mm of tearing left`;
  }

  /** A line of text over the foot of the sheet. */
  say(text, tone = "") {
    if (this.#caption.textContent !== text) this.#caption.textContent = text;
    this.#caption.dataset.tone = tone;
  }

  /** Put the keyboard on the main button, unless it is in use elsewhere. */
  offerFocus() {
    if (document.activeElement === document.body) this.action.querySelector("[data-key=primary]")?.focus({ preventScroll: true });
  }
}
