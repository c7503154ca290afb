// The playing surface that games and practice share: cards, the sheet with its tools, the meter and a note pad.
import { _, pgettext } from "../common/language.js";
import { openDialog } from "../common/dialog.js";
import { Board } from "../draw/board.js";
import { soundButton } from "../draw/sound.js";
import { cardNode, backLegend } from "../common/cards.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { viewTools, shortcut } from "../common/tools.js";

const BACK_GESTURE_PIXELS = 40; // a swipe from within about 30 of the screen's side is the system's Back

/** The cards in play. On a phone they are small and the legend is hidden, so each opens them all at full size. */
function cardsInPlay(sheet, cards) {
  const enlarge = () => openDialog(_("Quests"), "card-view", html("div", { class: "card-grid" }, cards.map((card) => cardNode(sheet, card))), backLegend(sheet));
  return cards.map((card) => cardNode(sheet, card, "button", { type: "button", "data-key": card.id, onclick: enlarge }));
}

export class Desk {
  board = new Board(html("div", { class: "board", role: "img", "aria-label": _("Your sheet. Arrow keys move it when zoomed in.") }));
  pad = html("aside", { class: "pad stack" });
  action = html("div", { class: "action" });
  #cards = html("section", { class: "cards", "aria-label": _("Quests") });
  #gauge = html("span", { class: "gauge" });
  #reading = html("span", { class: "reading" });
  #meter = html("div", { class: "meter", hidden: true }, this.#gauge, this.#reading);
  #caption = html("div", { class: "caption", role: "status" });
  #face = html("div", { class: "face" });
  #stop = new AbortController();

  /** `onKey` hears the shortcuts too. */
  constructor(root, onKey = () => {}) {
    const { board } = this;
    board.keepLabel = pgettext("label on the kept piece", "keep");
    board.sideRoom = matchMedia("(any-pointer: coarse)").matches ? BACK_GESTURE_PIXELS : 0;
    const tools = viewTools(board);
    const middle = html("div", { class: "middle" }, board.element, html("div", { class: "status-line" }, this.#face, this.#caption));
    tools.node.append(soundButton(_("Sound")));
    this.node = html("div", { class: "desk" }, this.#cards, middle, this.#meter, this.pad, tools.node, this.action);
    root.replaceChildren(this.node);
    board.element.addEventListener("ts-view", () => (this.#face.textContent = board.side === "back" ? pgettext("side of the sheet", "Back") : ""));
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
    this.#reading.textContent = left < 0.5 ? _("No tearing left") : _("{length} mm of tearing left", { length: Math.round(left) });
  }

  /** A line of text under the sheet. */
  say(text, tone = "") {
    if (this.#caption.textContent !== text) this.#caption.textContent = text;
    this.#caption.dataset.tone = tone;
  }

  /** Put the keyboard on the main button, unless it is in use elsewhere. */
  offerFocus() {
    if (document.activeElement === document.body) this.action.querySelector("[data-key=primary]")?.focus({ preventScroll: true });
  }
}
