// The first screen: play at once, or change the set-up.
import { Board } from "../draw/board.js";
import { cardNode } from "../common/cards.js";
import { html } from "../common/page.js";
import { button, fill, titled } from "../common/parts.js";
import { REAL_PAPER, available, boxFields, openBox, paperFields, shelves } from "./choices.js";
import { checkbox, confirmed, primary, select, setHeading } from "./controls.js";
import { becomeHost, call, complain, link, refresh } from "./link.js";
import { examples } from "./rules.js";
import { recall, remember } from "./store.js";

const TIMES = [...[2, 3, 4, 5].map((minutes) => [minutes, `${minutes} minutes`]), [null, "Untimed"]];

/** Set a game up and go to it. */
export async function startGame(setup) {
  try {
    await becomeHost();
    await call("new-game", { body: setup, seconds: 120 });
    remember("setup", setup);
    await refresh();
    location.hash = "#/game";
  } catch (refusal) {
    complain(refusal);
  }
}

export class Home {
  sheet = null;
  #choices = available({ ...REAL_PAPER, boss: null, bonuses: false });
  #names = [recall("name", "")];
  #bosses = [];
  #parts = { actions: html("div", { class: "stack" }), lesson: html("div"), fields: html("div", { class: "fields" }), card: html("div", { class: "shown-card" }) };
  #board = new Board(html("div", { class: "preview", inert: true }));

  constructor(root) {
    const { actions, lesson, fields, card } = this.#parts;
    const pitch = html("p", {}, "Rip out scraps that show exactly what a quest card asks for. Treasure and curses wait on the back.");
    const hero = html("section", { class: "hero" }, html("h1", {}, "Tear your way to glory"), pitch, lesson, actions);
    const setup = html("details", { class: "panel setup" }, html("summary", {}, "Change the set-up"), fields);
    const note = html("p", { class: "small-print" }, "An unofficial table for Tearable Quest, with its own art and layouts.");
    const spread = html("div", { class: "spread" }, this.#board.element, card);
    root.replaceChildren(html("div", { class: "home" }, html("div", { class: "stack" }, hero, link.view.may_host && setup, note), spread));
    setHeading();
    this.#change({ sheet: this.#choices.sheet });
  }

  close() {
    this.#board.destroy();
  }

  update() {
    const { table, may_host: mayHost } = link.view;
    const isOn = table && table.phase !== "over";
    const go = (place) => () => (location.hash = place);
    const play = (isOn ? button : primary)(isOn ? "New game" : "Play", () => this.#play(false), { key: "play" });
    const friends = shelves.invites.length > 0 && button("Play with friends", () => this.#play(true));
    const buttons = [isOn && primary("Back to the game", go("#/game")), mayHost && [play, friends], button("Practise", go("#/practice"))];
    fill(
      this.#parts.actions,
      [
        html("div", { class: "row actions" }, buttons, table && !isOn && button("Last game", go("#/game"))),
        html("p", { class: "faint" }, mayHost ? this.#summary() : !isOn && "The host has not set up a game yet. It will open here."),
      ],
      "actions",
    );
  }

  #summary() {
    const { sheet, minutes, bonuses, boss } = this.#choices;
    const parts = [this.sheet?.name || titled(sheet), this.#bosses.find((card) => card.id === boss)?.name];
    parts.push(minutes ? `three rounds of ${minutes} minutes` : "three untimed rounds", bonuses && "bonus cards");
    return [...parts, this.#names.length > 1 && `${this.#names.length} players taking turns`].filter(Boolean).join(" · ");
  }

  async #play(friends) {
    const { table } = link.view;
    const wouldLose = table && !["over", "lobby"].includes(table.phase);
    if (wouldLose && !(await confirmed("Give up the game in progress?", "Start a new game"))) return;
    const unnamed = (n) => (friends && n === 0 ? "Host" : `Player ${n + 1}`);
    remember("name", this.#names[0].trim());
    await startGame({ ...this.#choices, friends, players: this.#names.map((name, n) => name.trim() || unnamed(n)) });
  }

  async #change(changes) {
    const choices = Object.assign(this.#choices, changes);
    if (changes.sheet || changes.deck) {
      const asked = `${choices.sheet} ${choices.deck}`;
      this.update();
      const box = await openBox(choices).catch(complain);
      if (asked !== `${choices.sheet} ${choices.deck}`) return;
      if (box) this.#unpack(box);
    }
    this.#showFields();
    this.update();
  }

  #unpack({ sheet, cards }) {
    this.sheet = sheet;
    this.#bosses = cards.filter((card) => card.type === "boss" && card.suits);
    if (!this.#bosses.some((card) => card.id === this.#choices.boss)) this.#choices.boss = this.#bosses[0]?.id ?? null;
    this.#board.setSheet(sheet);
    fill(this.#parts.lesson, examples(sheet));
  }

  #showFields() {
    const [choices, change] = [this.#choices, (changes) => this.#change(changes)];
    const bossButton = (card) =>
      cardNode(this.sheet, card, "button", { "aria-pressed": String(card.id === choices.boss), "data-key": card.id, onclick: () => change({ boss: card.id }) });
    const bosses = this.#bosses.length ? this.#bosses.map(bossButton) : "No boss in this deck suits this sheet.";
    const boss = this.#bosses.find((card) => card.id === choices.boss);
    fill(this.#parts.card, boss && cardNode(this.sheet, boss));
    fill(this.#parts.fields, [
      this.#playerFields(),
      boxFields(choices, change),
      html("fieldset", {}, html("legend", {}, "Boss"), html("div", { class: "card-grid" }, bosses)),
      select("Each round", TIMES, choices.minutes, (minutes) => change({ minutes })),
      checkbox("Bonus cards", "one more quest or goal each round", choices.bonuses, (bonuses) => change({ bonuses })),
      paperFields(choices, change),
      primary("Start this game", () => this.#play(false)),
      shelves.invites.length > 0 && button("Start it with friends", () => this.#play(true)),
    ]);
  }

  #playerFields() {
    const names = this.#names;
    const edit = (work) => () => (work(), this.#change({}));
    const row = (name, n) => {
      const label = `Player ${n + 1}`;
      const oninput = (event) => (names[n] = event.target.value);
      const input = html("input", { value: name, placeholder: label, "aria-label": label, maxlength: shelves.name_length, oninput });
      return html("div", { class: "picker" }, input, names.length > 1 && button("Remove", edit(() => names.splice(n, 1)), { key: "add" }));
    };
    const hint = !shelves.invites.length && [" For friends on their own phones, start with ", html("code", {}, "tearsim play --lan")];
    return html(
      "fieldset",
      { class: "stack" },
      html("legend", {}, "Players on this device"),
      names.map(row),
      html("div", {}, button("Add a player", edit(() => names.push("")), { key: "add" })),
      html("p", { class: "faint" }, "Players on one device take turns.", hint),
    );
  }
}
