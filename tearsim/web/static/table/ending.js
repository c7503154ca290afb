// The end of a game: who won, a personal best, the next game, and what can be taken away.

import { button, primary } from "../common/button.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { listed } from "./controls.js";
import { call } from "./link.js";
import { showGamePar } from "./par.js";
import { tallyPanel } from "./party.js";
import { saveRecord } from "./picture.js";
import { startGame } from "./setup.js";
import { remember } from "./store.js";
import { shelves } from "./typed.js";
import { seatedTable, view } from "./view.js";

/** @import { Sheet, Table } from "./view.js" */

/** @param {string | null} code */
export const codeLine = (code) =>
  html(
    "p",
    { class: "faint" },
    "A friend gets the same sheet and cards with the code ",
    html("b", { class: "code" }, code),
  );

export class Ending {
  /** @type {string[] | null} Those whose best game this is, once the history has been asked. */
  #bests = null;
  #onNews;

  /** @param {() => void} onNews */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /** @param {Sheet} sheet @param {string} shown The player on view. @param {Node} scores @param {Node} pieces */
  panels(sheet, shown, scores, pieces) {
    const table = seatedTable();
    if (!this.#bests) this.#askHistory(table);
    const best = Math.max(...table.seats.map(({ total }) => total));
    const isTieBreak = table.winners.length < table.seats.filter(({ total }) => total === best).length;
    const ending = html(
      "section",
      { class: "panel stack ending" },
      html("h2", { role: "status" }, headline(table)),
      isTieBreak && html("p", {}, "The better last round breaks the tie."),
      this.#bests?.length ? html("p", { class: "best" }, `★ A personal best for ${listed(this.#bests)}!`) : null,
      view().host && html("div", { class: "row" }, nextGames(table)),
      !view().host &&
        table.seats.some(({ mine }) => mine) &&
        html("small", {}, "You keep your seat for the next game."),
    );
    const keepsakes = [
      button("Watch the replay", () => location.assign(`#/replay/${table.id}`)),
      button("Show par", () => showGamePar(sheet, table, shown)),
      button("Download the record", () => saveRecord(table.id)),
    ];
    const more = html(
      "section",
      { class: "panel stack" },
      html("div", { class: "row" }, keepsakes),
      codeLine(table.code),
    );
    const isEvening = table.tally.some(({ games }) => games > 1);
    return [ending, scores, isEvening && tallyPanel(), pieces, more];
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
function headline({ seats, winners }) {
  if (seats.length === 1) return `You scored ${seats[0].total}`;
  const mine = seats.filter((seat) => seat.mine);
  const isAgainstBots = mine.length === 1 && seats.every((seat) => seat.mine || seat.bot);
  if (isAgainstBots && winners.length === 1 && winners[0] === mine[0].name) return "You win!";
  return `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}!`;
}

/** A rematch, the lobby, and after a win alone against a bot, the next one up. @param {Table} table */
function nextGames({ seats, winners }) {
  /** @type {string[]} */
  const bots = shelves.bots.map((/** @type {{name: string}} */ bot) => bot.name);
  const beaten = seats.length === 2 ? seats.find((seat) => seat.bot && !winners.includes(seat.name))?.bot : null;
  const harder = beaten && bots.includes(beaten) && bots[bots.indexOf(beaten) + 1];
  const stepUp = () => startGame({ rivals: [remember("rival", harder)] });
  return [
    primary("Play again", () => startGame({})),
    harder ? button(`Take on ${titled(harder)}`, stepUp) : null,
    button("Change the set-up", () => startGame({ lobby: true })),
  ];
}
