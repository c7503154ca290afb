// Every finished game, newest first, and each player's bests.

import { button } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { _, currentLanguage, ngettext } from "../common/language.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { openBox, report } from "./choices.js";
import { setHeading } from "./controls.js";
import { becomeHost, complain, insist, pause } from "./link.js";
import { call, offers } from "./typed.js";
import { view } from "./view.js";

/**
 * @typedef {{name: string, title: string, rival: string | null, total: number, rounds: number[], goals: number[]}} Player
 * @typedef {{name: string, games: number, wins: number, total: number, round: number, piece: number, game: string}} Best
 *
 * @typedef {object} Summary
 * @property {string} id
 * @property {string | null} date
 * @property {string} [error] Why the record can't be read. The keys below are then missing.
 * @property {string} title
 * @property {string} layout
 * @property {string} boss
 * @property {string} code
 * @property {boolean} finished
 * @property {string[]} winners
 * @property {Player[]} players
 */

const UPLOAD_SECONDS = 300;
const READING_PAUSE_SECONDS = 0.3;

/** The browser's own region, unless the switch has chosen another language. */
const dateLocale = () => (navigator.language.startsWith(currentLanguage()) ? navigator.language : currentLanguage());

/** @param {Summary} game */
export const dateOf = ({ date, id }) =>
  date && Date.parse(date)
    ? new Date(date).toLocaleString(dateLocale(), { dateStyle: "medium", timeStyle: "short" })
    : id;

/** @param {Summary} game */
export const dealOf = ({ title, layout, boss, finished }) =>
  [title, layout, boss, !finished && _("Unfinished")].filter(Boolean).join(" · ");

/** @param {string} id */
const replayAddress = (id) => `#/replay/${encodeURIComponent(id)}`;

export class History {
  /** @type {import("./view.js").Sheet | null} For the rules. */
  sheet = null;
  #isOpen = true;
  /** @type {Summary[]} */
  #games = [];
  #list = html("div", { class: "stack" }, html("p", { class: "faint" }, _("Reading the records…")));
  #bests = html("div");

  /** @param {Element} root */
  constructor(root) {
    const onchange = () =>
      input.files.length && this.#open(input.files[0]).then(() => Object.assign(input, { value: "" }));
    const input = html("input", { type: "file", accept: ".json", hidden: true, "data-upload": "record", onchange });
    const opening = view().may_host && [button(_("Open a record…"), () => input.click()), input];
    const head = html("div", { class: "row spaced" }, html("h1", {}, _("History")), opening);
    root.replaceChildren(
      html("div", { class: "home narrow" }, html("section", { class: "hero history" }, head, this.#bests, this.#list)),
    );
    setHeading();
    this.#begin().catch(complain);
  }

  update() {}

  close() {
    this.#isOpen = false;
  }

  /** The newest games show at once. The bests follow as the server reads older records for the first time. */
  async #begin() {
    let page = await this.#showMore();
    this.sheet = (await openBox(offers.offered)).sheet;
    while (page?.unread) {
      await pause(READING_PAUSE_SECONDS);
      page = await insist("history", { query: { more: 1 }, seconds: UPLOAD_SECONDS }, () => this.#isOpen);
      if (page) this.#showBests(page);
    }
  }

  async #showMore() {
    const query = { first: this.#games.length };
    const page = await insist("history", { query, seconds: UPLOAD_SECONDS }, () => this.#isOpen);
    if (!page) return null;
    this.#games.push(...page.games);
    const older = page.count - this.#games.length;
    fill(this.#list, [
      html("h2", {}, ngettext("{count} game", "{count} games", page.count)),
      !page.count && html("p", {}, _("Every finished game appears here, with its replay, picture and record.")),
      html(
        "ul",
        { class: "games" },
        this.#games.map((game) => html("li", {}, gameLink(game), this.#removeButton(game))),
      ),
      older > 0 && button(_("Show older games"), () => this.#showMore().catch(complain), { key: "older" }),
    ]);
    this.#showBests(page);
    return page;
  }

  /** @param {{bests: Best[], unread: number}} page */
  #showBests({ bests, unread }) {
    const titles = [_("Personal bests"), _("Game"), _("Round"), _("Piece"), _("Wins")];
    const head = html(
      "tr",
      {},
      titles.map((title) => html("th", { scope: "col" }, title)),
    );
    const rows = bests.map((best) => {
      const total = html("a", { href: replayAddress(best.game), title: _("Watch that game") }, best.total);
      const cells = [total, best.round, best.piece, `${best.wins} / ${best.games}`].map((cell) => html("td", {}, cell));
      return html("tr", {}, html("th", { scope: "row" }, html("bdi", {}, best.name)), cells);
    });
    const table = html(
      "table",
      { "aria-label": _("Personal bests") },
      html("thead", {}, head),
      html("tbody", {}, rows),
    );
    const reading = unread > 0 && html("p", { class: "faint" }, _("Reading the records…"));
    fill(this.#bests, rows.length > 0 && html("section", { class: "tally" }, table, reading));
  }

  /** @param {Summary} game */
  #removeButton(game) {
    const remove = async () => {
      if (!(await confirmed(_("Remove this game from the history?"), _("Remove"), dateOf(game)))) return;
      await becomeHost();
      await call("history/remove", { body: { id: game.id } });
      this.#games = [];
      await this.#showMore();
    };
    const label = _("Remove {name}", { name: dateOf(game) });
    return button("×", () => remove().catch(complain), { class: "quiet", "aria-label": label });
  }

  /** @param {File} file */
  async #open(file) {
    try {
      await becomeHost();
      const { id } = await call("upload/record", { query: { name: file.name }, body: file, seconds: UPLOAD_SECONDS });
      location.hash = replayAddress(id);
    } catch (refusal) {
      report(_("This record can’t be opened"), /** @type {Error} */ (refusal).message);
    }
  }
}

/** @param {Summary} game */
function gameLink(game) {
  const date = html("small", {}, dateOf(game));
  if (game.error) return html("div", {}, date, html("p", { class: "problem" }, game.error));
  const scores = [...game.players]
    .sort((a, b) => b.total - a.total)
    .map(({ name, title, total }) => {
      const isWinner = game.players.length > 1 && game.winners.includes(name);
      return html("span", { class: isWinner ? "winner" : "" }, html("bdi", {}, title), " ", html("b", {}, total));
    });
  const parts = [html("span", { class: "scores" }, scores), html("small", {}, dealOf(game)), date];
  return html("a", { href: replayAddress(game.id) }, parts);
}
