// After a round: the verdicts, the choice of the piece to keep, the score sheet, and at last the winner.
import { html, saveAs } from "../common/page.js";
import { button, counted, fill } from "../common/parts.js";
import { verdictList } from "../common/verdicts.js";
import { confirmed, listed, primary, setHeading } from "./controls.js";
import { startGame } from "./home.js";
import { call, complain, insist, link, move } from "./link.js";
import { onlookerNote } from "./lobby.js";
import { showGamePar } from "./par.js";
import { roster, scoreSheet } from "./scores.js";
import { recall } from "./store.js";

const isKept = (piece) => piece.reason === "kept";

export class Review {
  #desk;
  #isOpen = true;
  /** The player and round whose pieces are on the board, what was last asked for, and the answer. */
  #shown;
  #asked = "";
  #paper = null;
  #picked = null;

  constructor(desk) {
    const { table } = link.view;
    const mine = table.seats.filter((seat) => seat.mine);
    const first = mine.find((seat) => !seat.chosen) ?? mine[0] ?? table.seats[0];
    this.#desk = desk;
    this.#shown = { name: first.name, round: table.round };
    desk.mode = "reading";
    desk.board.element.classList.remove("live");
    desk.board.tool = { tap: (point) => this.#pick(desk.board.pieceAt(point), { reveal: true }) };
    setHeading(html("span", {}, table.phase === "over" ? "Game over" : `Round ${table.round} scores`));
  }

  close() {
    this.#isOpen = false;
    this.#desk.board.tool = null;
  }

  update() {
    const { table } = link.view;
    const seat = table.seats.find(({ name }) => name === this.#shown.name);
    this.#fetch(seat);
    this.#desk.showCards(table.cards[this.#shown.round - 1]);
    const sheet = scoreSheet(table, { shown: this.#shown, onPick: (name, round) => this.#look(name, round) });
    const waiting = table.seats.length > 1 && roster(table, (other) => (other.chosen ? "ready" : "choosing"));
    const notes = table.phase === "over" ? [this.#ending(table), sheet, this.#pieces(table, seat)] : [this.#pieces(table, seat), sheet, waiting];
    fill(this.#desk.pad, notes, [this.#asked, Boolean(this.#paper)]);
    fill(this.#desk.action, this.#actions(table, seat), [this.#asked, this.#picked]);
  }

  #look(name, round) {
    this.#shown = { name, round };
    this.update();
  }

  async #fetch(seat) {
    const asked = JSON.stringify([this.#shown, seat.kept]);
    if (asked === this.#asked) return;
    [this.#asked, this.#paper, this.#picked] = [asked, null, null];
    const isWanted = () => this.#isOpen && this.#asked === asked;
    const paper = await insist("paper", { query: this.#shown }, isWanted).catch(complain);
    if (!paper || !isWanted()) return;
    this.#paper = paper;
    this.#desk.board.setResult(paper);
    this.update();
    this.#desk.offerFocus();
  }

  #pick(index, { reveal = false } = {}) {
    if (!this.#paper) return;
    this.#picked = index < 0 || index === this.#picked ? null : index;
    this.#desk.board.highlight(this.#picked);
    this.update();
    if (reveal) this.#desk.pad.querySelector(".verdict[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }

  #mayKeep(table, seat) {
    return table.phase === "keeping" && seat.mine && this.#shown.round === table.round && this.#paper?.pieces.length > 0;
  }

  #pieces(table, seat) {
    const { round } = this.#shown;
    const { score, goal } = seat.rounds[round - 1];
    const pieces = this.#paper?.pieces ?? [];
    const advice = pieces.some(isKept)
      ? "Next round you tear the piece marked “keep”. To keep another, pick it."
      : "Every piece scores. Pick one to keep, or you will have no paper left.";
    return html(
      "section",
      { class: "panel stack pieces" },
      html("h2", {}, table.seats.length > 1 && [html("bdi", {}, seat.name), ": "], counted(score, "point"), " ", html("small", {}, `in round ${round}`)),
      goal > 0 && html("p", {}, `★ With ${goal} for the goal, ${table.cards[round - 1].at(-1).name}.`),
      this.#mayKeep(table, seat) && html("p", { class: "faint" }, advice),
      this.#paper && !pieces.length ? html("p", {}, "No paper was left.") : verdictList(this.#desk.board.sheet, pieces, this.#picked, (n) => this.#pick(n)),
      table.phase === "keeping" && !table.seats.some((other) => other.mine) && onlookerNote(),
    );
  }

  #ending(table) {
    const { seats, winners } = table;
    const isTieBreak = winners.length < seats.filter((seat) => seat.total === Math.max(...seats.map(({ total }) => total))).length;
    const title = seats.length === 1 ? `You scored ${seats[0].total}` : `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}!`;
    const download = () => call("record", { read: (response) => response.blob() }).then((file) => saveAs(file, `game-${table.id}.json`), complain);
    return html(
      "section",
      { class: "panel stack ending" },
      html("h2", { role: "status" }, title),
      isTieBreak && html("p", {}, "The better last round breaks the tie."),
      html(
        "div",
        { class: "row" },
        button("Show par", () => showGamePar(this.#desk.board.sheet, table, this.#shown.name)),
        button("Download the record", download),
        link.view.may_host && button("New game", () => (location.hash = "#/home")),
      ),
    );
  }

  #actions(table, seat) {
    const { host } = link.view;
    if (table.phase === "over") return host && recall("setup") && primary("Play again", () => startGame(recall("setup")));
    if (!this.#paper) return null;
    const picked = this.#mayKeep(table, seat) && this.#paper.pieces[this.#picked];
    if (picked && !isKept(picked)) {
      const label = picked.points ? `Keep it, give up ${picked.points}` : "Keep this piece";
      return primary(label, () => this.#keep(seat, picked));
    }
    const undecided = table.seats.filter((other) => !other.chosen);
    const isUp = this.#mayKeep(table, seat) && !seat.chosen;
    if (host && undecided.every((other) => isUp && other === seat)) return primary(`On to round ${table.round + 1}`, () => move("next"));
    if (isUp) return primary(this.#paper.pieces.some(isKept) ? "Keep the marked piece" : "Keep nothing", () => this.#accept(seat));
    const next = undecided.find((other) => other.mine);
    if (next) return primary("Choose a piece", () => this.#look(next.name, table.round));
    if (!host) return html("p", { role: "status" }, "Waiting for the host…");
    const question = `Keep the usual piece for ${listed(undecided.map(({ name }) => name))}?`;
    return button("Go on without waiting", async () => (await confirmed(question, "Go on")) && move("next"));
  }

  /** Picking a piece is also how you look at it, so a slip must not cost the sheet. */
  async #keep(seat, picked) {
    const [more, fewer] = [this.#paper.pieces.find(isKept)?.whole.length ?? 0, picked.whole.length];
    const question = `Keep this piece with ${counted(fewer, "icon")}, and give up the one with ${more}?`;
    if (!picked.points && more > fewer && !(await confirmed(question, "Keep it"))) return;
    await move("keep", { name: seat.name, point: picked.spot });
  }

  async #accept(seat) {
    if (!(await move("keep", { name: seat.name, point: seat.kept }))) return;
    const next = link.view.table.seats.find((other) => other.mine && !other.chosen);
    if (next && this.#isOpen) this.#look(next.name, this.#shown.round);
  }
}
