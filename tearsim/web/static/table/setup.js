// Setting a game up, on the first screen and in the lobby: the form, the sheet that it shows, rivals and codes.
import { button } from "../common/button.js";
import { cardNode } from "../common/cards.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { fill, titled } from "../common/parts.js";
import { Board } from "../draw/board.js";
import { boxFields, openBox, paperFields } from "./choices.js";
import { checkbox, select } from "./controls.js";
import { becomeHost, complain, refresh } from "./link.js";
import { recall, remember } from "./store.js";
import { call, shelves } from "./typed.js";
import { view } from "./view.js";

/** @import { Card, Setup, Sheet } from "./view.js" */

const TIMES = [...[2, 3, 4, 5].map((minutes) => [minutes, `${minutes} minutes`]), [null, "Untimed"]];
const LAYOUTS = [
  ["printed", "As printed"],
  ["fresh", "Fresh for each game"],
  ["daily", "Today’s, the same for everybody"],
];
const SETTING_UP_SECONDS = 120;

/**
 * Set the next game up and go to it. What the request leaves out stays as it was, so `{}` is a rematch.
 * @param {Record<string, unknown>} request
 * @param {(refusal: Error) => void} onRefusal
 */
export async function startGame(request, onRefusal = complain) {
  const phase = view().table?.phase;
  const isPlaying = phase === "tearing" || phase === "keeping";
  if (isPlaying && !(await confirmed("Give up the game in progress?", "Start a new game"))) return;
  try {
    await becomeHost();
    await call("new-game", { body: request, seconds: SETTING_UP_SECONDS });
    await refresh();
    location.hash = "#/game";
  } catch (refusal) {
    onRefusal(/** @type {Error} */ (refusal));
  }
}

/** The people at the table who are on other devices. */
export function guestNames() {
  const { table } = view();
  return table?.friends ? table.seats.filter((seat) => !(seat.mine || seat.bot || seat.left)).map((s) => s.name) : [];
}

/** @param {string[]} typed @param {boolean} friends */
export const hostNames = (typed, friends) =>
  typed.map((name, n) => name.trim() || (friends && n === 0 ? "Host" : `Player ${n + 1}`));

/** @returns {string[]} The bot that solo play seats, if any. */
export const soloRivals = () => [recall("rival") ?? shelves.bots[0].name].filter(Boolean);

/** @param {() => void} onPick */
export function rivalPicker(onPick) {
  /** @type {{name: string, description: string}[]} */
  const bots = [...shelves.bots, { name: "", description: "Play for your own best score." }];
  const chosen = bots.find(({ name }) => name === (soloRivals()[0] ?? "")) ?? bots[0];
  const choices = bots.map((bot) => {
    const pick = () => {
      remember("rival", bot.name);
      onPick();
    };
    return button(titled(bot.name || "nobody"), pick, { "aria-pressed": String(bot === chosen) });
  });
  return html(
    "fieldset",
    { class: "rivals" },
    html("legend", {}, "Your rival"),
    html("div", { class: "segments" }, choices),
    html("p", { class: "faint" }, chosen.description),
  );
}

/** @param {Record<string, unknown>} seating Who sits down to the code's game. */
export function askForCode(seating) {
  const attributes = { "aria-label": "Code", placeholder: "K7QF-2M9X", autocapitalize: "characters" };
  const input = html("input", { ...attributes, class: "code", autocomplete: "off", spellcheck: "false" });
  const fault = html("p", { class: "fault", role: "alert" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    startGame({ code: input.value, ...seating }, ({ message }) => fill(fault, `${titled(message)}.`));
  };
  const form = html("form", { class: "picker", onsubmit }, input, html("button", { class: "primary" }, "Play it"));
  const help = html("p", {}, "Every finished game has a code. It gives you the same sheet, cards and house rules.");
  openDialog("Play a friend’s game", "question", help, form, fault);
  input.focus();
}

/** The sheet lying on the table, with its boss card. */
export class Spread {
  #board = new Board(html("div", { class: "preview", inert: true }));
  #card = html("div", { class: "shown-card" });
  node = html("div", { class: "spread" }, this.#board.element, this.#card);

  /** @param {Sheet | null} sheet @param {Card | undefined} boss */
  show(sheet, boss) {
    if (!sheet) return;
    if (sheet !== this.#board.sheet) this.#board.setSheet(sheet);
    fill(this.#card, boss && cardNode(sheet, boss));
  }

  close() {
    this.#board.destroy();
  }
}

export class SetupForm {
  node = html("div", { class: "fields" });
  /** @type {Sheet | null} */
  sheet = null;
  /** @type {Card[]} */
  #bosses = [];
  #onChange;

  /**
   * `setup` is replaced, never changed. `onChange` hears of each edit, and with false when the first sheet is there.
   * @param {Setup} setup
   * @param {(isEdit: boolean) => void} onChange
   */
  constructor(setup, onChange) {
    this.setup = setup;
    this.#onChange = onChange;
    this.#change({ sheet: setup.sheet }, false);
  }

  get boss() {
    return this.#bosses.find((card) => card.id === this.setup.boss);
  }

  /** @param {Partial<Setup>} changes */
  async #change(changes, isEdit = true) {
    this.setup = { ...this.setup, ...changes };
    if ("sheet" in changes || "deck" in changes || "layout" in changes) {
      const boxKey = () => JSON.stringify([this.setup.sheet, this.setup.deck, this.setup.layout]);
      const asked = boxKey();
      const box = await openBox(this.setup).catch(complain);
      if (asked !== boxKey()) return;
      if (box) this.#unpack(box);
    }
    this.#show();
    this.#onChange(isEdit);
  }

  /** @param {{sheet: Sheet, cards: Card[]}} box */
  #unpack({ sheet, cards }) {
    this.sheet = sheet;
    this.#bosses = cards.filter((card) => card.type === "boss" && card.suits);
    this.setup = { ...this.setup, boss: (this.boss ?? this.#bosses[0])?.id ?? null };
  }

  #show() {
    const { setup } = this;
    /** @param {Partial<Setup>} changes */
    const change = (changes) => this.#change(changes);
    /** @param {keyof Setup} key @returns {(value: unknown) => void} */
    const setter = (key) => (value) => change({ [key]: value });
    const bosses = this.#bosses.map((card) => {
      const attributes = { "aria-pressed": String(card.id === setup.boss), "data-key": card.id };
      return cardNode(this.sheet, card, "button", { ...attributes, onclick: () => change({ boss: card.id }) });
    });
    const grid = html("div", { class: "card-grid" }, bosses.length ? bosses : "No boss in this deck suits this sheet.");
    fill(this.node, [
      boxFields(setup, change),
      select("Layout", LAYOUTS, setup.layout, setter("layout")),
      html("fieldset", {}, html("legend", {}, "Boss"), grid),
      select("Each round", TIMES, setup.minutes, setter("minutes")),
      checkbox("Bonus cards", "one more quest or goal each round", setup.bonuses, setter("bonuses")),
      paperFields(setup, change),
    ]);
  }
}
