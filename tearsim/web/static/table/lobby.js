// Before the deal: friends and bots take their seats, and the host may change the set-up.
import { button, primary } from "../common/button.js";
import { html } from "../common/page.js";
import { counted, fill, titled } from "../common/parts.js";
import { shelves } from "./choices.js";
import { setHeading } from "./controls.js";
import { complain, insist, link, move } from "./link.js";
import { JoinForm, invitePanel, requests, seatChips, tallyPanel } from "./party.js";
import { examples } from "./rules.js";
import { SetupForm, Spread, startGame } from "./setup.js";

export class Lobby {
  sheet = null;
  #game = null;
  #join = new JoinForm();
  #spread = new Spread();
  #form = null;
  #isApplying = false;
  #parts = Object.fromEntries(["title", "lesson", "seats", "tally"].map((name) => [name, html("div", { class: "stack" })]));
  #action = html("div", { class: "row actions" });

  constructor(root) {
    const { host, setup, table } = link.view;
    const { title, lesson, seats, tally } = this.#parts;
    if (host) this.#form = new SetupForm(setup, (isEdit) => isEdit && this.#apply());
    const main = html("section", { class: "hero torn" }, title, this.#join.node, seats, this.#action, lesson);
    const fields = host && html("details", { class: "panel setup", open: table.tally.length > 0 }, html("summary", {}, "Change the set-up"), this.#form.node);
    const side = html("div", { class: "stack" }, table.friends && invitePanel(), this.#spread.node);
    root.replaceChildren(html("div", { class: "home lobby" }, html("div", { class: "stack" }, main, fields, tally), side));
    setHeading();
    this.update();
    if (host) this.#action.querySelector("button").focus({ preventScroll: true });
    else this.#join.focus();
  }

  close() {
    this.#game = null;
    this.#spread.close();
  }

  update() {
    const { table, host } = link.view;
    const { title, seats, tally } = this.#parts;
    const isSeated = table.seats.some((seat) => seat.mine);
    if (table.id !== this.#game) this.#fetchSheet((this.#game = table.id));
    this.#join.update();
    fill(title, [html("h1", {}, table.tally.length ? "The next game" : "Take a seat"), html("p", { class: "faint" }, summary(table))], "title");
    const addBot = ({ name, description }) => button(`+ ${titled(name)}`, () => move("join", { name, bot: name }), { title: description, "aria-label": `Seat the ${name} bot` });
    const bots = host && html("div", { class: "row more" }, html("small", {}, "Bots"), shelves.bots.map(addBot));
    fill(seats, [html("h3", {}, counted(table.seats.length, "player")), seatChips(), bots, requests()], "seats");
    const deal = primary("Deal the cards", () => move("deal"), { disabled: !table.seats.length || this.#isApplying });
    const wait = [html("p", { role: "status" }, "You’re in. The host will deal once everyone is here."), button("Learn while you wait", () => (location.hash = "#/learn"))];
    fill(this.#action, host ? deal : isSeated && wait, "action");
    fill(tally, tallyPanel(host && button("Start a new tally", () => startGame({ lobby: true, new_tally: true }), { class: "quiet" })), "tally");
  }

  async #fetchSheet(game) {
    const sheet = await insist("sheet", { seconds: 120 }, () => this.#game === game).catch(complain);
    if (!sheet || this.#game !== game) return;
    this.sheet = sheet;
    this.#spread.show(sheet, link.view.table.boss);
    const isFirstGame = !link.view.table.tally.length;
    fill(this.#parts.lesson, isFirstGame && [html("p", {}, "Tear out scraps that show exactly what a card asks for."), examples(sheet)]);
  }

  /** One change at a time goes to the server, and the last one always does. */
  async #apply() {
    if (this.#isApplying) return;
    this.#isApplying = true;
    this.update();
    for (let sent = null; this.#game && sent !== this.#form.setup; ) await startGame({ setup: (sent = this.#form.setup), lobby: true });
    this.#isApplying = false;
    if (this.#game) this.update();
  }
}

function summary({ title, layout, boss, settings, bonuses }) {
  const isByTheBook = !settings.from_edge && !settings.neck && settings.meter === null;
  const time = settings.minutes ? `${settings.minutes} minutes a round` : "untimed";
  return [title, layout, boss.name, time, bonuses && "bonus cards", isByTheBook && "by the book"].filter(Boolean).join(" · ");
}
