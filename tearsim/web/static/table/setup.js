// The set-up form of the front page and the lobby, and the preview of its sheet.

import { button } from "../common/button.js";
import { cardNode } from "../common/cards.js";
import { _ } from "../common/language.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { Board } from "../draw/board.js";
import { boxFields, minuteWords, openBox, paperFields } from "./choices.js";
import { checkbox, select } from "./controls.js";
import { complain } from "./link.js";
import { startGame } from "./starting.js";
import { fill, offers } from "./typed.js";
import { seatedTable, view } from "./view.js";

/** @import { Card, Setup, Sheet } from "./view.js" */

const MINUTES = [2, 3, 4, 5];

/** A preview of the sheet, with its boss card. */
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
  /** The sheet's own house rules. */
  #rules = { from_edge: true, meter_scale: 1 };
  #loading = Promise.resolve();
  #onChange;

  /**
   * `setup` is replaced, never changed. `onChange` hears of each edit, and with false of a sheet that has loaded.
   * @param {Setup} setup
   * @param {(isEdit: boolean) => void} onChange
   */
  constructor(setup, onChange) {
    this.setup = setup;
    this.#onChange = onChange;
    this.#loading = this.#load(false);
  }

  get boss() {
    return this.#bosses.find((card) => card.id === this.setup.boss);
  }

  /** Resolves once the sheet that was chosen last has arrived, and `setup` has a boss that suits it. */
  async loaded() {
    for (let awaited = null; awaited !== this.#loading; ) {
      awaited = this.#loading;
      await awaited;
    }
  }

  /** @param {Partial<Setup>} changes */
  #change(changes) {
    this.setup = { ...this.setup, ...changes };
    if ("sheet" in changes || "deck" in changes || "layout" in changes) {
      this.#loading = this.#load(true);
    } else {
      this.#show();
      this.loaded().then(() => this.#onChange(true));
    }
  }

  /** @param {boolean} isEdit @returns {Promise<void>} */
  async #load(isEdit) {
    const choice = () => JSON.stringify([this.setup.sheet, this.setup.deck, this.setup.layout]);
    const asked = choice();
    try {
      const { sheet, cards, rules } = await openBox(this.setup);
      if (asked !== choice()) return;
      // A kids' game brings its own rule for where a tear starts, and takes it away again.
      const fromEdge = this.sheet && rules.from_edge !== this.#rules.from_edge ? null : this.setup.from_edge;
      [this.sheet, this.#rules] = [sheet, rules];
      this.#bosses = cards.filter((/** @type {Card} */ card) => card.type === "boss" && card.suits);
      this.setup = { ...this.setup, from_edge: fromEdge, boss: (this.boss ?? this.#bosses[0])?.id ?? null };
    } catch (refusal) {
      if (asked !== choice()) return;
      const isGone = !this.sheet && this.setup.sheet !== offers.offered.sheet;
      if (!isGone) complain(refusal);
      else {
        this.setup = { ...this.setup, ...offers.offered };
        return this.#load(true);
      }
    }
    this.#show();
    this.#onChange(isEdit);
  }

  #show() {
    const { setup, sheet } = this;
    /** @param {Partial<Setup>} changes */
    const change = (changes) => this.#change(changes);
    /** @param {keyof Setup} key @returns {(value: unknown) => void} */
    const setter = (key) => (value) => change({ [key]: value });
    const bosses = this.#bosses.map((card) => {
      const attributes = { "aria-pressed": String(card.id === setup.boss), "data-key": card.id };
      return cardNode(sheet, card, "button", { ...attributes, onclick: () => change({ boss: card.id }) });
    });
    const grid = html("div", { class: "card-grid" }, bosses.length ? bosses : _("This deck does not suit this sheet."));
    const layouts = [
      ["printed", _("As printed")],
      ["fresh", _("Fresh for each game")],
      ["daily", _("Today’s sheet")],
    ];
    const times = [...MINUTES.map((minutes) => [minutes, minuteWords(minutes)]), [null, _("Untimed")]];
    fill(this.node, [
      boxFields(setup, change, sheet),
      select(_("Layout"), layouts, setup.layout, setter("layout")),
      sheet && html("fieldset", {}, html("legend", {}, titled(sheet.categories.boss.name)), grid),
      select(_("Each round"), times, setup.minutes, setter("minutes")),
      checkbox(_("Bonus cards"), _("One more quest or goal each round."), setup.bonuses, setter("bonuses")),
      !setup.real_paper && paperFields(setup, change, this.#rules),
    ]);
  }
}

/** The set-up of the game that waits in the lobby. Each edit replaces that game. */
export class TableSetup {
  node = html("div");
  /** @type {SetupForm | null} */
  #form = null;
  /** @type {Promise<void> | null} */
  #applying = null;
  /** @type {string | null} The game that the form shows. */
  #game = null;

  constructor() {
    this.update();
  }

  /** Show the table's set-up, if another tab has changed it. */
  update() {
    const { id, setup } = seatedTable();
    if (this.#applying || id === this.#game) return;
    this.#game = id;
    this.#form = setup && new SetupForm(setup, (isEdit) => isEdit && this.#apply());
    const useOwn = () => startGame({ setup: view().setup, lobby: true }, { place: null }).then(() => this.update());
    fill(this.node, this.#form?.node ?? button(_("Play without the ghost"), useOwn));
  }

  /** Resolves once the table has every edit made so far. */
  async applied() {
    await this.#form?.loaded();
    await this.#applying;
  }

  /** One change at a time goes to the server, and the last one always does. */
  #apply() {
    const send = async (/** @type {SetupForm} */ form) => {
      for (let sent = null; sent !== form.setup && view().table?.phase === "lobby"; await form.loaded()) {
        sent = form.setup;
        await startGame({ setup: sent, lobby: true }, { place: null });
      }
      // After a refusal the table has its old game, and the next update shows that again.
      this.#game = view().table?.id === this.#game ? null : (view().table?.id ?? null);
    };
    if (!this.#form) return;
    this.#applying ??= send(this.#form).finally(() => {
      this.#applying = null;
      if (view().table) this.update();
    });
  }
}
