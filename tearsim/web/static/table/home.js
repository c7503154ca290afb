// The first screen: play at once, or change the set-up.
import { button, primary } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { html } from "../common/page.js";
import { fill, titled } from "../common/parts.js";
import { shelves } from "./choices.js";
import { listed, setHeading } from "./controls.js";
import { link } from "./link.js";
import { examples } from "./rules.js";
import { SetupForm, Spread, askForCode, guestNames, hostNames, rivalPicker, soloRivals, startGame } from "./setup.js";
import { recall, remember } from "./store.js";

export class Home {
  #names = [recall("name", "")];
  #parts = { actions: html("div", { class: "row actions" }), summary: html("p", { class: "faint" }), more: html("div", { class: "stack" }), lesson: html("div", { class: "lesson" }), players: html("div"), rival: html("div") };
  #spread = new Spread();
  #form = new SetupForm(link.view.setup, () => this.#changed());
  #shown = null;

  constructor(root) {
    const { actions, summary, more, lesson, players, rival } = this.#parts;
    const mayHost = link.view.may_host;
    const pitch = html("p", {}, "Rip out scraps that show exactly what a quest card asks for. Treasure and curses wait on the back.");
    const hero = html("section", { class: "hero" }, html("h1", {}, "Tear your way to glory"), pitch, lesson, mayHost && rival, html("div", { class: "stack" }, actions, summary, more));
    const starts = [primary("Start this game", () => this.#play(false)), shelves.invites.length > 0 && button("Start it with friends", () => this.#play(true))];
    const fields = html("div", { class: "fields" }, players, this.#form.node, starts);
    const setup = html("details", { class: "panel setup" }, html("summary", {}, "Change the set-up"), fields);
    const note = html("p", { class: "small-print" }, "An unofficial table for Tearable Quest, with its own art and layouts.");
    root.replaceChildren(html("div", { class: "home" }, html("div", { class: "stack" }, hero, mayHost && setup, note), this.#spread.node));
    setHeading();
    this.#showPlayers();
    this.update();
  }

  get sheet() {
    return this.#form.sheet;
  }

  close() {
    this.#spread.close();
  }

  update() {
    const { table, may_host: mayHost } = link.view;
    const isOn = table && table.phase !== "over";
    const isNewHere = !table && !recall("taught");
    const go = (place) => () => (location.hash = place);
    const hasParty = guestNames().length > 0 && shelves.invites.length > 0;
    const play = (isOn || isNewHere || hasParty ? button : primary)(isOn ? "New game" : "Play", () => this.#play(false), { key: "play" });
    const friends = shelves.invites.length > 0 && (hasParty && !isOn ? primary : button)("Play with friends", () => this.#play(true), { key: "friends" });
    const learn = (isNewHere ? primary : button)("Learn by tearing", go("#/learn"));
    const hosting = [button("Today’s sheet", () => this.#play(hasParty, { layout: "daily" })), button("Enter a code", () => askForCode(this.#seating(hasParty)))];
    const more = [mayHost && hosting, button("Practise", go("#/practice")), button("History", go("#/history")), table && !isOn && button("Last game", go("#/game"))];
    const invite = html("p", { class: "faint" }, "To invite friends, start with ", html("code", {}, "tearsim play --lan"), " for phones on your network, or ", html("code", {}, "--url"), " for friends elsewhere.");
    fill(this.#parts.rival, rivalPicker(() => this.update()), "rival");
    // Each part is filled by itself, so that the sheet's arrival takes no button from under a finger.
    fill(this.#parts.actions, [isOn && primary("Back to the game", go("#/game")), isNewHere && learn, mayHost && [play, friends]], hasParty);
    fill(this.#parts.summary, mayHost ? this.#summary() : !isOn && "The host has not set up a game yet. It will open here.");
    fill(this.#parts.more, [html("div", { class: "row more" }, more, !isNewHere && learn), !shelves.invites.length && invite], hasParty);
  }

  #summary() {
    const { sheet, minutes, bonuses, layout } = this.#form.setup;
    const parts = [this.sheet?.name || titled(sheet), { fresh: "fresh layout", daily: "today’s layout" }[layout], this.#form.boss?.name];
    parts.push(minutes ? `three rounds of ${minutes} minutes` : "three untimed rounds", bonuses && "bonus cards");
    return [...parts, this.#names.length > 1 && `${this.#names.length} players taking turns`].filter(Boolean).join(" · ");
  }

  /** Who sits down. A party that goes on keeps its seats, and friends wait in the lobby. */
  #seating(friends) {
    remember("name", this.#names[0].trim());
    if (friends && link.view.table?.friends) return { friends, lobby: true };
    return { friends, lobby: friends, players: hostNames(this.#names, friends), rivals: friends ? [] : soloRivals() };
  }

  async #play(friends, changes = {}) {
    const guests = friends || !shelves.invites.length ? [] : guestNames();
    if (guests.length && !(await confirmed(`Play without ${listed(guests)}?`, "End the party", "They lose their seats, and the tally starts again."))) return;
    await startGame({ setup: { ...this.#form.setup, ...changes }, ...this.#seating(friends) });
  }

  #changed() {
    if (this.sheet && this.sheet !== this.#shown) fill(this.#parts.lesson, examples((this.#shown = this.sheet)));
    this.#spread.show(this.sheet, this.#form.boss);
    this.update();
  }

  #showPlayers() {
    const names = this.#names;
    const edit = (work) => () => (work(), this.#showPlayers(), this.update());
    const row = (name, n) => {
      const label = `Player ${n + 1}`;
      const oninput = (event) => (names[n] = event.target.value);
      const input = html("input", { value: name, placeholder: label, "aria-label": label, oninput });
      return html("div", { class: "picker" }, input, names.length > 1 && button("Remove", edit(() => names.splice(n, 1)), { key: "add" }));
    };
    const fields = html(
      "fieldset",
      { class: "stack" },
      html("legend", {}, "Players on this device"),
      names.map(row),
      html("div", {}, button("Add a player", edit(() => names.push("")), { key: "add" })),
      html("p", { class: "faint" }, "Players on one device take turns."),
    );
    fill(this.#parts.players, fields);
  }
}
