// Before the deal: friends and bots take their seats, and the host may change the set-up.
import { _, ngettext } from "../common/language.js";
import { confirmed } from "../common/dialog.js";
import { startGame } from "./starting.js";
import { fetchSheet } from "./requests.js";
import { button, primary } from "../common/button.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { shelves, minuteWords } from "./choices.js";
import { setHeading } from "./controls.js";
import { complain, link, move } from "./link.js";
import { JoinForm, invitePanel, requests, seatChips, tallyPanel, noticeLine } from "./party.js";
import { examples } from "./rules.js";
import { Spread, TableSetup } from "./setup.js";

export class Lobby {
  sheet = null;
  #game = null;
  #join = new JoinForm();
  #spread = new Spread();
  #form = null;
  #parts = Object.fromEntries(["title", "lesson", "seats", "tally", "invite"].map((name) => [name, html("div", { class: "stack" })]));
  #action = html("div", { class: "row actions" });

  constructor(root) {
    const { host, table } = link.view;
    const { title, lesson, seats, tally, invite } = this.#parts;
    if (host) this.#form = new TableSetup();
    const main = html("section", { class: "hero torn" }, title, this.#join.node, seats, this.#action, lesson);
    const fields = host && html("details", { class: "panel setup", open: table.tally.length > 0, "data-key": "set-up" }, html("summary", {}, _("Change the set-up")), this.#form.node);
    const side = html("div", { class: "stack" }, invite, this.#spread.node);
    root.replaceChildren(html("div", { class: `home lobby ${host ? "hosted" : ""}` }, html("div", { class: "stack" }, main, fields, tally), side));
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
    const { title, seats, tally, invite } = this.#parts;
    const isSeated = table.seats.some((seat) => seat.mine);
    if (table.id !== this.#game) this.#fetchSheet((this.#game = table.id));
    this.#join.update();
    this.#form?.update();
    fill(invite, table.friends && invitePanel(), "invite");
    fill(title, [html("h1", {}, table.tally.length ? _("The next game") : _("Take a seat")), html("p", { class: "faint" }, summary(table)), noticeLine()], "title");
    const addBot = ({ name, title, description }) => button(`+ ${title}`, () => move("join", { name, bot: name }), { title: description, "aria-label": _("Seat a bot: {name}", { name: title }) });
    const bots = host && html("div", { class: "row more" }, html("small", {}, _("Bots")), shelves.bots.map(addBot));
    fill(seats, [html("h3", {}, ngettext("{count} player", "{count} players", table.seats.length)), seatChips(), bots, requests()], "seats");
    const deal = primary(_("Deal the cards"), () => this.#form.applied().then(() => move("deal")), { disabled: !table.seats.length });
    const wait = [html("p", { role: "status" }, _("You’re in. The host will deal once everyone is here.")), button(_("Learn while you wait"), () => (location.hash = "#/learn"))];
    const withFriends = !table.friends && button(_("Invite friends"), () => this.#form.applied().then(() => startGame({ friends: true, lobby: true })));
    fill(this.#action, host ? [deal, withFriends] : isSeated && wait, "action");
    fill(tally, tallyPanel(host && button(_("Start a new tally"), newTally, { class: "quiet" })), "tally");
  }

  async #fetchSheet(game) {
    const sheet = await fetchSheet("sheet", {}, () => this.#game === game).catch(complain);
    if (!sheet || this.#game !== game) return;
    this.sheet = sheet;
    this.#spread.show(sheet, link.view.table.boss);
    const isFirstGame = !link.view.table.tally.length;
    fill(this.#parts.lesson, isFirstGame && [html("p", {}, _("Rip out scraps that show exactly what a quest card asks for. Mind what is on the back!")), examples(sheet)]);
  }
}

async function newTally() {
  if (await confirmed(_("Start a new tally?"), _("Erase the tally"), _("Everybody’s wins and points go back to zero. The games stay in the history."))) await startGame({ lobby: true, new_tally: true });
}

function summary({ title, layout, boss, settings, bonuses }) {
  const isByTheBook = !settings.from_edge && !settings.neck && settings.meter === null;
  const time = settings.minutes ? `3 × ${minuteWords(settings.minutes)}` : _("Untimed");
  return [title, layout, boss.name, time, bonuses && _("Bonus cards"), isByTheBook && _("By the book")].filter(Boolean).join(" · ");
}
