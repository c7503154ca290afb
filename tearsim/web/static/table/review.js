// After a round: the verdicts, the choice of the piece to keep, the score sheet, and at last the winner.
import { button, primary } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { countUp } from "../draw/counting.js";
import { html } from "../common/page.js";
import { counted, fill } from "../common/parts.js";
import { verdictList } from "../common/verdicts.js";
import { showCoach } from "./coach.js";
import { listed, setHeading } from "./controls.js";
import { Ending } from "./ending.js";
import { call, complain, insist, link, move } from "./link.js";
import { onlookerNote, requests } from "./party.js";
import { savePicture } from "./picture.js";
import { roster, scoreSheet } from "./scores.js";

const isKept = (piece) => piece.reason === "kept";

export class Review {
  #desk;
  #isOpen = true;
  /** The player and round whose pieces are on the board, what was last asked for, and the answer. */
  #shown;
  #asked = "";
  #paper = null;
  #picked = null;
  #isCounted = false;
  #ending = new Ending(() => this.#isOpen && this.update());

  constructor(desk) {
    const { table } = link.view;
    const mine = table.seats.filter((seat) => seat.mine);
    const first = mine.find((seat) => !seat.chosen) ?? mine[0] ?? table.seats[0];
    this.#desk = desk;
    this.#shown = { name: first.name, round: table.round };
    desk.mode = "reading";
    desk.board.element.classList.remove("live");
    desk.board.tool = { tap: (point) => this.#pick(desk.board.pieceAt(point)) };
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
    const waiting = table.seats.filter((other) => !other.bot).length > 1 && roster(table, (other) => (other.chosen ? "ready" : "choosing"));
    const pieces = this.#pieces(table, seat);
    const notes = table.phase === "over" ? this.#ending.panels(this.#desk.board.sheet, seat.name, sheet, pieces) : [sheet, pieces, waiting];
    fill(this.#desk.pad, [requests(), notes], [this.#asked, Boolean(this.#paper)]);
    fill(this.#desk.action, this.#actions(table, seat), [this.#asked, table.seats]);
  }

  #look(name, round) {
    this.#shown = { name, round };
    this.update();
  }

  async #fetch(seat) {
    const asked = JSON.stringify([this.#shown, seat.kept, seat.tears]);
    if (asked === this.#asked) return;
    [this.#asked, this.#paper, this.#picked] = [asked, null, null];
    const isWanted = () => this.#isOpen && this.#asked === asked;
    const paper = await insist("paper", { query: this.#shown }, isWanted).catch(complain);
    if (!paper || !isWanted()) return;
    this.#paper = paper;
    const { board } = this.#desk;
    board.setResult(paper);
    board.fitPaper();
    this.#desk.say("");
    this.update();
    this.#desk.offerFocus();
    if (this.#isCounted || !paper.total) return;
    this.#isCounted = true;
    const { goal } = seat.rounds[this.#shown.round - 1];
    const words = (total) => counted(total, "point") + (goal && total === paper.total ? `, and ${goal} for the goal` : "");
    await countUp(board, (total) => isWanted() && this.#desk.say(words(total), "good"));
  }

  #pick(index) {
    if (!this.#paper) return;
    this.#picked = index < 0 || index === this.#picked ? null : index;
    this.#desk.board.highlight(this.#picked);
    this.update();
    this.#desk.pad.querySelector(".verdict[aria-pressed=true]")?.parentNode.scrollIntoView({ block: "nearest" });
  }

  #mayKeep(table, seat) {
    return table.phase === "keeping" && seat.mine && this.#shown.round === table.round && this.#paper?.pieces.length > 0;
  }

  #pieces(table, seat) {
    const { round } = this.#shown;
    const { score, goal } = seat.rounds[round - 1];
    const pieces = this.#paper?.pieces ?? [];
    const picked = this.#mayKeep(table, seat) && pieces[this.#picked];
    const { sheet } = this.#desk.board;
    const verdicts = verdictList(sheet, pieces, this.#picked, (n) => this.#pick(n));
    if (picked && !isKept(picked)) {
      verdicts.querySelector("[aria-pressed=true]").after(button("Keep this piece instead…", () => this.#keep(seat, picked), { class: "keep-other" }));
    }
    const picture = () => savePicture("picture", { query: { id: table.id, ...this.#shown } });
    const advice = pieces.some(isKept)
      ? "Next round you tear the piece marked “keep”. Tap any piece to look at it."
      : "Every piece scores. Pick one to keep, or you will have no paper left.";
    return html(
      "section",
      { class: "panel stack pieces" },
      html("h2", {}, table.seats.length > 1 && [html("bdi", {}, seat.name), ": "], counted(score, "point"), " ", html("small", {}, `in round ${round}`)),
      goal > 0 && html("p", {}, `★ With ${goal} for the goal, ${table.cards[round - 1].at(-1).name}.`),
      pieces.length > 0 && html("div", { class: "row" }, button("Ask the coach", () => showCoach(sheet, this.#shown, seat.mine)), button("Save a picture", picture, { "aria-label": "Save a picture of this round" })),
      this.#paper && !pieces.length ? html("p", {}, "No paper was left.") : verdicts,
      this.#mayKeep(table, seat) && html("p", { class: "faint" }, advice),
      !table.seats.some((other) => other.mine) && onlookerNote(),
    );
  }

  #actions(table, seat) {
    const { host } = link.view;
    if (table.phase === "over") return button("Save a picture", () => savePicture("picture", { query: { id: table.id, name: seat.name } }));
    if (!this.#paper) return null;
    const undecided = table.seats.filter((other) => !other.chosen);
    const isUp = this.#mayKeep(table, seat) && !seat.chosen;
    if (host && undecided.every((other) => isUp && other === seat)) return primary(`On to round ${table.round + 1}`, () => this.#goOn(table, []));
    if (isUp) return primary(this.#paper.pieces.some(isKept) ? "Keep the marked piece" : "Keep nothing", () => this.#accept(seat));
    const next = undecided.find((other) => other.mine);
    if (next) return primary("Choose a piece", () => this.#look(next.name, table.round));
    if (!host) return html("p", { role: "status" }, "Waiting for the host…");
    return button("Go on without waiting", () => this.#goOn(table, undecided));
  }

  /** The next round ends the chance to accept late tears, so it asks first if there are any, or may be. */
  async #goOn(table, undecided) {
    const names = (seats) => listed(seats.map(({ name }) => name));
    const [late, offline] = [table.seats.filter((seat) => seat.late), table.seats.filter((seat) => seat.offline && !seat.left)];
    const warnings = [
      late.length > 0 && `The late tears of ${names(late)} will be dropped.`,
      offline.length > 0 && `${names(offline)} ${offline.length > 1 ? "are" : "is"} offline: any tears not sent yet will be lost.`,
      undecided.length > 0 && `${names(undecided)} will keep the usual piece.`,
    ].filter(Boolean);
    if (!warnings.length || (await confirmed(`On to round ${table.round + 1}?`, "Go on", warnings.join(" ")))) await move("next");
  }

  /** Picking a piece is how you look at it. Keeping it is a step of its own, which says all that it costs. */
  async #keep(seat, picked) {
    const choice = { name: seat.name, point: picked.spot };
    const change = await call("keeping", { body: choice }).catch(complain);
    if (!change) return;
    const [kept, goal] = [this.#paper?.pieces.find(isKept), change.goal > 0 ? `, ${change.goal} of them for the goal` : ""];
    const price = change.cost > 0 ? `That gives up ${counted(change.cost, "point")}${goal}.` : change.cost < 0 && `That gains ${counted(-change.cost, "point")} this round.`;
    const paper = `Next round you would tear a piece with ${counted(picked.whole.length, "icon")}${kept ? `, not the one with ${kept.whole.length}` : ""}.`;
    if (await confirmed("Keep this piece instead?", "Keep it", [price, paper].filter(Boolean).join(" "))) await move("keep", choice);
  }

  async #accept(seat) {
    if (!(await move("keep", { name: seat.name, point: seat.kept }))) return;
    const next = link.view.table.seats.find((other) => other.mine && !other.chosen);
    if (next && this.#isOpen) this.#look(next.name, this.#shown.round);
  }
}
