// The end of a game: who won, a personal best, the next game, and what can be taken away.

import { button, primary } from "../common/button.js";
import { _, gettextParts } from "../common/language.js";
import { html } from "../common/page.js";
import { remember } from "../common/store.js";
import { listed } from "./controls.js";
import { call } from "./link.js";
import { showGamePar } from "./par.js";
import { tallyPanel } from "./party.js";
import { saveRecord } from "./picture.js";
import { startGame } from "./starting.js";
import { offers } from "./typed.js";
import { seatedTable, titleOf, view } from "./view.js";

/** @import { Sheet, Table } from "./view.js" */

/** @param {string | null} code */
export const codeLine = (code) =>
  html(
    "p",
    { class: "faint" },
    gettextParts("A friend gets the same sheet and cards with the code {code}", {
      code: html("b", { class: "code" }, code),
    }),
  );

export class Ending {
  /** @type {string[] | null} Those whose best game this is, once the history has been asked. */
  #bests = null;
  #onNews;

  /** @param {() => void} onNews */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /** @param {Sheet} sheet @param {string} shown The player on view. @param {Node[]} results */
  panels(sheet, shown, results) {
    const table = seatedTable();
    if (!this.#bests && table.final) this.#askHistory(table);
    const best = Math.max(...table.seats.map(({ total }) => total));
    const isTieBreak = table.final && table.winners.length < table.seats.filter(({ total }) => total === best).length;
    const ending = html(
      "section",
      { class: "panel stack ending" },
      html("h2", { role: "status" }, resultWords(table)),
      !table.final && html("p", {}, _("Waiting for tears from {names}.", { names: listed(table.unsettled) })),
      isTieBreak && html("p", {}, _("The better last round breaks the tie.")),
      this.#bests?.length
        ? html("p", { class: "best" }, "★ ", _("A personal best for {names}!", { names: listed(this.#bests) }))
        : null,
      view().host && html("div", { class: "row" }, nextGames(table)),
      !view().host &&
        table.seats.some(({ mine }) => mine) &&
        html("small", {}, _("You keep your seat for the next game.")),
    );
    const buttons = [
      button(_("Watch the replay"), () => location.assign(`#/replay/${table.id}`)),
      button(_("Show par"), () => showGamePar(sheet, table, shown)),
      button(_("Download the record"), () => saveRecord(table.id)),
    ];
    const more = html(
      "section",
      { class: "panel stack" },
      html("div", { class: "row" }, buttons),
      codeLine(table.code),
    );
    const hasTally = table.tally.some(({ games }) => games > 1);
    return [ending, results, hasTally && tallyPanel(), table.final && more];
  }

  /** @param {Table} table */
  async #askHistory(table) {
    this.#bests = [];
    remember("taught", true);
    /** @type {{unread: number, bests: {name: string, games: number, game: string}[]} | null} */
    const history = await call("history").catch(() => null);
    if (!history || history.unread) return;
    this.#bests = history.bests.filter((best) => best.game === table.id && best.games > 1).map(({ name }) => name);
    this.#onNews();
  }
}

/** @param {Table} table */
export function resultWords({ seats, winners, final }) {
  if (!final) return _("The result is not final yet");
  if (seats.length === 1) return _("You scored {score}", { score: seats[0].total });
  const mine = seats.filter((seat) => seat.mine);
  const isAgainstBots = mine.length === 1 && seats.every((seat) => seat.mine || seat.bot);
  if (isAgainstBots && winners.length === 1 && winners[0] === mine[0].name) return _("You win!");
  const names = listed(winners.map(titleOf));
  return winners.length > 1 ? _("{names} share the win!", { names }) : _("{name} wins!", { name: names });
}

/** A rematch, the lobby, and after a win alone against a bot, the next one up. @param {Table} table */
function nextGames({ seats, winners }) {
  /** @type {{name: string, title: string}[]} */
  const bots = offers.bots;
  const loser = seats.length === 2 && winners.length === 1 ? seats.find((seat) => seat.name !== winners[0]) : null;
  const beaten = bots.findIndex(({ name }) => name === loser?.bot);
  const harder = beaten >= 0 && bots[beaten + 1];
  const stepUp = () => harder && startGame({ rivals: [remember("rival", harder.name)] });
  return [
    primary(_("Play again"), () => startGame({})),
    harder ? button(_("Next rival: {name}", { name: harder.title }), stepUp) : null,
    button(_("Change the set-up"), () => startGame({ lobby: true })),
  ];
}
