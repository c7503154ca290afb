// After a round: the verdicts, the choice of the piece to keep, the score sheet, and at last the winner.
import { _, ngettext } from "../common/language.js";
import { button, primary } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { countUp } from "../draw/counting.js";
import { html } from "../common/page.js";
import { fill, pointWords } from "../common/parts.js";
import { verdictList } from "../common/verdicts.js";
import { showCoach } from "./coach.js";
import { listed, setHeading } from "./controls.js";
import { Ending } from "./ending.js";
import { call, complain, insist, link, move } from "./link.js";
import { onlookerNote, requests, noticeLine } from "./party.js";
import { savePicture } from "./picture.js";
import { roster, scoreSheet, placeOf } from "./scores.js";

const SMALL_PARTY = 4; // a longer score sheet would push a phone's own verdicts out of sight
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
    setHeading(html("span", {}, table.phase === "over" ? _("Game over") : _("Round {round} scores", { round: table.round })));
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
    const results = table.seats.length > SMALL_PARTY ? [pieces, sheet] : [sheet, pieces];
    const notes = table.phase === "over" ? this.#ending.panels(this.#desk.board.sheet, seat.name, results) : [results, waiting];
    fill(this.#desk.pad, [requests(), notes], [this.#asked, Boolean(this.#paper)]);
    fill(this.#desk.action, this.#actions(table, seat), [this.#asked, table.seats]);
  }

  #look(name, round) {
    this.#shown = { name, round };
    this.update();
    this.#desk.pad.scrollTo(0, 0);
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
    const words = (total) => (goal && total === paper.total ? ngettext("{count} point, and {goal} for the goal", "{count} points, and {goal} for the goal", total, { goal }) : pointWords(total));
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
      verdicts.querySelector("[aria-pressed=true]").after(button(_("Keep this piece instead…"), () => this.#keep(seat, picked), { class: "keep-other" }));
    }
    const picture = () => savePicture("picture", { query: { id: table.id, ...this.#shown } });
    const advice = pieces.some(isKept)
      ? _("Next round you tear the piece marked “keep”. Tap any piece to look at it.")
      : _("Every piece scores. Pick one to keep, or you will have no paper left.");
    return html(
      "section",
      { class: "panel stack pieces" },
      html("h2", {}, table.seats.length > 1 && [html("bdi", {}, seat.title), ": "], pointWords(score), " ", html("small", {}, _("Round {round}", { round }))),
      table.seats.length > SMALL_PARTY && html("p", { class: "place" }, _("Place {place} of {players}, with {total} in all.", { place: placeOf(table, seat), players: table.seats.length, total: seat.total })),
      goal > 0 && html("p", {}, "★ ", _("With {points} for the goal “{card}”.", { points: goal, card: table.cards[round - 1].at(-1).name })),
      pieces.length > 0 && html("div", { class: "row" }, button(_("Ask the coach"), () => showCoach(sheet, this.#shown, seat.mine)), button(_("Save a picture"), picture, { "aria-label": _("Save a picture of this round") })),
      this.#paper && !pieces.length ? html("p", {}, _("No paper was left.")) : verdicts,
      this.#mayKeep(table, seat) && html("p", { class: "faint" }, advice),
      !table.seats.some((other) => other.mine) && [noticeLine(), onlookerNote()],
    );
  }

  #actions(table, seat) {
    const { host } = link.view;
    if (table.phase === "over") return button(_("Save a picture"), () => savePicture("picture", { query: { id: table.id, name: seat.name } }));
    if (!this.#paper) return null;
    const undecided = table.seats.filter((other) => !other.chosen);
    const isUp = this.#mayKeep(table, seat) && !seat.chosen;
    if (host && undecided.every((other) => isUp && other === seat)) return primary(_("On to round {round}", { round: table.round + 1 }), () => this.#goOn(table, []));
    if (isUp) return primary(this.#paper.pieces.some(isKept) ? _("Keep the marked piece") : _("Keep nothing"), () => this.#accept(seat));
    const next = undecided.find((other) => other.mine);
    if (next) return primary(_("Choose a piece"), () => this.#look(next.name, table.round));
    if (!host) return html("p", { role: "status" }, _("Waiting for the host…"));
    return button(_("Go on without waiting"), () => this.#goOn(table, undecided));
  }

  /** The next round ends the chance to accept late tears, so it asks first if there are any, or may be. */
  async #goOn(table, undecided) {
    const names = (seats) => listed(seats.map(({ name }) => name));
    const [late, offline] = [table.seats.filter((seat) => seat.late), table.seats.filter((seat) => seat.offline && seat.unsettled)];
    const warnings = [
      late.length > 0 && _("The late tears of {names} will be dropped.", { names: names(late) }),
      offline.length > 0 && _("Offline: {names}. Any tears not sent yet will be lost.", { names: names(offline) }),
      undecided.length > 0 && _("Still choosing: {names}. The marked piece will be kept.", { names: names(undecided) }),
    ].filter(Boolean);
    if (!warnings.length || (await confirmed(_("On to round {round}?", { round: table.round + 1 }), _("Go on"), warnings.join(" ")))) await move("next", {}, { force: late.length + offline.length > 0 });
  }

  /** Picking a piece is how you look at it. Keeping it is a step of its own, which says all that it costs. */
  async #keep(seat, picked) {
    const choice = { name: seat.name, point: picked.spot };
    const change = await call("keeping", { body: choice }).catch(complain);
    if (!change) return;
    const kept = this.#paper?.pieces.find(isKept);
    const loss = change.goal > 0
      ? ngettext("That gives up {count} point, {goal} for the goal.", "That gives up {count} points, {goal} of them for the goal.", change.cost, { goal: change.goal })
      : ngettext("That gives up {count} point.", "That gives up {count} points.", change.cost);
    const price = change.cost > 0 ? loss : change.cost < 0 && ngettext("That gains {count} point this round.", "That gains {count} points this round.", -change.cost);
    const paper = kept
      ? ngettext("Next round you would tear a piece with {count} icon, not the one with {other}.", "Next round you would tear a piece with {count} icons, not the one with {other}.", picked.whole.length, { other: kept.whole.length })
      : ngettext("Next round you would tear a piece with {count} icon.", "Next round you would tear a piece with {count} icons.", picked.whole.length);
    if (await confirmed(_("Keep this piece instead?"), _("Keep it"), [price, paper].filter(Boolean).join(" "))) await move("keep", choice);
  }

  async #accept(seat) {
    if (!(await move("keep", { name: seat.name, point: seat.kept }))) return;
    const next = link.view.table.seats.find((other) => other.mine && !other.chosen);
    if (next && this.#isOpen) this.#look(next.name, this.#shown.round);
  }
}
