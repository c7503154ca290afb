// One screen for a whole class: the room's code, the cards, the clock and the standings.
// A game on real paper is shown this way on every device, with fields for the scores.

import { button, primary } from "../common/button.js";
import { backLegend, cardNode } from "../common/cards.js";
import { confirmed, openDialog } from "../common/dialog.js";
import { _, ngettext } from "../common/language.js";
import { html } from "../common/page.js";
import { tearingSound } from "../draw/sound.js";
import { Clock } from "./clock.js";
import { setHeading } from "./controls.js";
import { resultWords } from "./ending.js";
import { askAgain, complain, link, move } from "./link.js";
import { currentInvite, JoinForm, noticeLine, requests, seatChips } from "./party.js";
import { fetchSheet } from "./requests.js";
import { TableSetup } from "./setup.js";
import { printGame } from "./sharing.js";
import { Standings } from "./standings.js";
import { startGame } from "./starting.js";
import { call, fill } from "./typed.js";
import { seatedTable, view } from "./view.js";

/** @import { Sheet, Table } from "./view.js" */

export class BigScreen {
  /** @type {Sheet | null} */
  sheet = null;
  /** @type {string | null} */
  #game = null;
  #clock = new Clock(() => this.#clockChanged());
  #standings = new Standings();
  #join = new JoinForm();
  /** @type {TableSetup | null} */
  #setup = null;
  #title = html("h1", { role: "status" });
  #cards = html("section", { class: "screen-cards", "aria-label": _("Quests") });
  #invite = html("section", { class: "screen-invite" });
  #seats = html("div", { class: "stack" });
  #controls = html("div", { class: "row screen-controls" });
  #node;

  /** @param {Element} root */
  constructor(root) {
    const head = html("header", {}, this.#title, this.#clock.node);
    const people = html(
      "section",
      { class: "panel screen-people" },
      this.#seats,
      this.#standings.node,
      this.#join.node,
    );
    this.#node = html("div", { class: "big-screen" }, head, this.#cards, this.#invite, people, this.#controls);
    root.replaceChildren(this.#node);
    setHeading();
    this.update();
    if (location.hash === "#/screen" && !view().host) call("screen", { body: {} }).catch(complain);
  }

  close() {
    this.#game = null;
    this.#clock.close();
  }

  update() {
    const table = seatedTable();
    const { host } = view();
    const isLobby = table.phase === "lobby";
    if (table.id !== this.#game) this.#load(table.id).catch(complain);
    this.#node.dataset.phase = table.phase;
    this.#node.dataset.crowd = table.seats.length > 12 ? "large" : "small";
    this.#node.classList.toggle("scoring", table.real_paper && !isLobby && table.phase !== "tearing");
    if (this.#title.textContent !== headline(table)) this.#title.textContent = headline(table);
    this.#showClock(table);
    this.#showCards(table);
    this.#standings.update(table);
    this.#join.update();
    const isGuest = location.hash !== "#/screen" && !table.seats.some((seat) => seat.mine) && !view().asking;
    this.#join.node.hidden = !(table.real_paper && (host ? isLobby : isGuest));
    const count = html("h2", {}, ngettext("{count} player", "{count} players", table.seats.length));
    const isMissing = table.seats.some(
      (seat) => (host || seat.mine) && seat.rounds?.some(({ score }) => score === null),
    );
    const help = isMissing && html("p", { class: "faint" }, _("Type the score of each round, or 0."));
    fill(this.#seats, [noticeLine(), help, isLobby && [count, seatChips()], requests()], "seats");
    fill(this.#invite, table.friends && invitation(), "invite");
    fill(this.#controls, [fullScreenButton(), host && this.#hostButtons(table)], [table.phase, table.round]);
  }

  /** @param {string} game */
  async #load(game) {
    this.#game = game;
    const sheet = await fetchSheet("sheet", {}, () => this.#game === game);
    if (!sheet || this.#game !== game) return;
    this.sheet = sheet;
    this.update();
  }

  /** The longest time that anybody has left. @param {Table} table */
  #showClock(table) {
    const running = table.seats.filter((seat) => seat.tearing && !seat.bot);
    const timed = running.length ? running : table.seats.filter((seat) => !seat.done && !seat.bot);
    const isTimed = table.phase === "tearing" && table.settings.minutes && timed.length > 0;
    const seconds = isTimed ? Math.max(...timed.map((seat) => seat.seconds ?? 0)) : null;
    this.#clock.set(seconds, view().received, running.length > 0 && !table.paused, !link.online);
  }

  /** Those who tear real paper are not looking at the screen. */
  #clockChanged() {
    if (this.#clock.isUp && link.online) tearingSound.chime();
    askAgain();
  }

  /** @param {Table} table */
  #showCards(table) {
    const { sheet } = this;
    if (!sheet) return;
    const cards = table.cards.at(-1) ?? [table.boss];
    const nodes = html("div", {}, ...cards.map((card) => cardNode(sheet, card)));
    this.#cards.dataset.count = cards.length;
    fill(this.#cards, [nodes, backLegend(sheet)], "cards");
  }

  /** @param {Table} table */
  #hostButtons(table) {
    const stay = { place: null };
    const next = async () => {
      await this.#standings.sent();
      await move("next");
    };
    const restart = (/** @type {Record<string, unknown>} */ request) => async () => {
      await this.#standings.sent();
      await startGame(request, stay);
    };
    const stop = async () => (await confirmed(_("End the round for everyone?"), _("End it now"))) && move("stop");
    if (table.phase === "lobby") {
      return [
        table.real_paper && button(_("Print"), () => printGame("pdf", table.title)),
        button(_("Change the set-up"), () => this.#changeSetup()),
        primary(_("Deal the cards"), () => this.#deal(), { disabled: !table.seats.length }),
      ];
    }
    if (table.phase === "keeping") return primary(_("On to round {round}", { round: table.round + 1 }), next);
    if (table.phase === "over") {
      return [button(_("Change the set-up"), restart({ lobby: true })), primary(_("Play again"), restart({}))];
    }
    if (table.paused) return primary(_("Resume"), () => move("pause", { on: false }));
    return table.started ? button(_("End the round"), stop) : primary(_("Start the clock"), () => move("start"));
  }

  #changeSetup() {
    this.#setup = new TableSetup();
    openDialog(_("Change the set-up"), "options", this.#setup.node);
  }

  async #deal() {
    await this.#setup?.applied();
    await move("deal");
  }
}

/** @param {Table} table */
function headline(table) {
  const { phase, round } = table;
  if (phase === "lobby") return table.title || _("Take a seat");
  if (phase === "over") return resultWords(table);
  if (phase === "keeping") return _("Round {round} scores", { round });
  return table.paused ? _("Paused") : _("Round {round}", { round });
}

function invitation() {
  const [invite, { room }] = [currentInvite(), view()];
  if (!invite || !room) return null;
  if (room.locked) return html("p", {}, _("The room is locked."));
  const address = invite.url.replace(/^https?:\/\//, "").replace(/(\/r\/\w+)?\/$/, "");
  const code = invite.url.includes("/r/") && html("b", { class: "code", translate: "no" }, room.code);
  const words = html("p", {}, _("Friends join here"), html("span", { translate: "no" }, address), code);
  return [html("img", { src: invite.qr, alt: _("QR code of the link") }), words];
}

function fullScreenButton() {
  const toggle = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return document.fullscreenEnabled && button(_("Full screen"), toggle, { class: "quiet full-screen" });
}
