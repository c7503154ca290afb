// A game from the history, tear by tear: play it or scrub it, take it away, or play against it.

import { button, primary } from "../common/button.js";
import { _, ngettext, pgettext } from "../common/language.js";
import { html } from "../common/page.js";
import { pointWords } from "../common/parts.js";
import { recall } from "../common/store.js";
import { verdictList } from "../common/verdicts.js";
import { between, gap } from "../draw/lines.js";
import { setHeading } from "./controls.js";
import { Desk } from "./desk.js";
import { seating } from "./draft.js";
import { codeLine } from "./ending.js";
import { dateOf, dealOf } from "./history.js";
import { complain, insist } from "./link.js";
import { savePicture, saveRecord } from "./picture.js";
import { fetchSheet } from "./requests.js";
import { scoreSheet } from "./scores.js";
import { guestNames, startGame } from "./starting.js";
import { fill } from "./typed.js";
import { view } from "./view.js";

/**
 * @import { Card, Paper, Point, Sheet } from "./view.js"
 * @typedef {import("./history.js").Summary & {sheet: Sheet, cards: Card[][], tears: Point[][][][]}} Recording
 * @typedef {{round: number, tears: number, line: Point[] | null}} Step A tear being made, or with no line the verdicts.
 */

const TEAR_SECONDS = 0.9;
const VERDICT_SECONDS = 2.2;

/** The first `share` of a line's length. @param {Point[]} line @param {number} share */
function partOf(line, share) {
  const lengths = line.slice(1).map((point, n) => gap(line[n], point));
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  for (const [n, length] of lengths.entries()) {
    if (left < length) return [...line.slice(0, n + 1), between(line[n], line[n + 1], left / length)];
    left -= length;
  }
  return line;
}

export class Replay {
  /** @type {Sheet | null} */
  sheet = null;
  #id = decodeURIComponent(location.hash.slice("#/replay/".length));
  #desk;
  #isOpen = true;
  /** @type {Recording | null} */
  #game = null;
  #player = 0;
  /** @type {Step[]} */
  #steps = [];
  /** The place in the steps: its whole part is the step, and the rest is how far that has got. */
  #at = 0;
  #isPlaying = false;
  #frame = 0;
  /** @type {Map<Step, Paper>} */
  #papers = new Map();
  #isFetching = false;
  /** @type {Step | null} */
  #shown = null;
  /** @type {number | null} */
  #picked = null;
  #slider = html("input", {
    type: "range",
    class: "scrubber",
    min: 0,
    step: 0.05,
    "aria-label": _("Place in the game"),
  });

  /** @param {Element} root @param {{player: number, at: number}} [progress] Where to go on from. */
  constructor(root, progress) {
    this.#desk = new Desk(root);
    this.#desk.mode = "replay";
    this.#slider.disabled = true;
    this.#desk.node.append(this.#slider);
    this.#slider.addEventListener("input", () => this.#seek(Number(this.#slider.value), false));
    setHeading(_("Replay"));
    this.#load(progress).catch((refusal) => {
      location.replace("#/history");
      setTimeout(() => complain(refusal), 100); // a new screen clears the message
    });
  }

  get progress() {
    return { player: this.#player, at: this.#at };
  }

  update() {}

  close() {
    this.#isOpen = this.#isPlaying = false;
    this.#desk.close();
  }

  /** @param {{player: number, at: number}} [progress] */
  async #load(progress) {
    const game = await fetchSheet("history/replay", { id: this.#id }, () => this.#isOpen);
    if (!game || !this.#isOpen) return;
    this.#game = /** @type {Recording} */ (game);
    this.sheet = game.sheet;
    this.#slider.disabled = false;
    this.#desk.board.setSheet(game.sheet);
    const names = this.#game.players.map(({ name }) => name);
    this.#follow(progress?.player ?? Math.max(0, names.indexOf(recall("name"))), 1);
    this.#seek(progress?.at ?? 0, !progress && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /** Go to the start of a player's round. @param {number} player @param {number} round */
  #follow(player, round) {
    if (player !== this.#player || !this.#steps.length) {
      this.#player = player;
      this.#steps = (this.#game?.tears[player] ?? []).flatMap((lines, index) =>
        [...lines, null].map((line, tears) => ({ round: index + 1, tears, line })),
      );
      this.#slider.max = this.#steps.length;
    }
    return this.#steps.findIndex((step) => step.round === round);
  }

  /** @param {number} at @param {boolean} isPlaying */
  #seek(at, isPlaying) {
    this.#at = at;
    this.#isPlaying = isPlaying;
    const toggle = () => this.#seek(this.#at >= this.#steps.length ? 0 : this.#at, !isPlaying);
    fill(
      this.#desk.action,
      primary(isPlaying ? _("Pause") : pgettext("a replay", "Play"), toggle, { "aria-label": _("Play or pause") }),
      isPlaying,
    );
    this.#draw();
    if (!this.#shown) this.#showPad();
    cancelAnimationFrame(this.#frame);
    if (isPlaying) this.#play(performance.now());
  }

  /** Time passes only while the step's paper is there. @param {number} then */
  #play(then) {
    this.#frame = requestAnimationFrame((now) => {
      const step = this.#steps[Math.floor(this.#at)];
      if (!this.#isPlaying) return;
      if (!step) return this.#seek(this.#steps.length, false);
      const seconds = Math.min(0.1, Math.max(0, now - then) / 1000);
      if (this.#papers.has(step)) this.#at += seconds / (step.line ? TEAR_SECONDS : VERDICT_SECONDS);
      this.#draw();
      this.#play(now);
    });
  }

  #draw() {
    const index = Math.min(Math.floor(this.#at), this.#steps.length - 1);
    const [step, { board }] = [this.#steps[index], this.#desk];
    this.#slider.value = this.#at;
    this.#fetch(this.#steps.slice(index, index + 2).find((next) => !this.#papers.has(next)));
    const paper = this.#papers.get(step);
    if (!paper) return;
    const pending = step.line && this.#at > index ? [partOf(step.line, this.#at - index)] : [];
    if (step === this.#shown) return board.setPending(pending);
    const isNewPaper = step.round !== this.#shown?.round || !this.#steps.includes(this.#shown);
    [this.#shown, this.#picked] = [step, null];
    board.settle(paper, pending);
    if (isNewPaper) board.fitPaper();
    this.#desk.showCards(this.#game?.cards[step.round - 1]);
    const goal = this.#game?.players[this.#player].goals[step.round - 1];
    const points = goal
      ? ngettext("{count} point, and {goal} for the goal", "{count} points, and {goal} for the goal", paper.total, {
          goal,
        })
      : pointWords(paper.total);
    const words = step.line ? _("Tear {number}", { number: step.tears + 1 }) : points;
    this.#desk.say(`${_("Round {round}", { round: step.round })} · ${words}`, step.line ? "" : "good");
    this.#showPad();
  }

  /** One at a time, so that scrubbing asks only for where it rests. @param {Step | undefined} step */
  async #fetch(step) {
    if (!step || this.#isFetching) return;
    this.#isFetching = true;
    const query = { id: this.#id, name: this.#name, round: step.round, tears: step.line ? step.tears : "" };
    const paper = await insist("history/paper", { query }, () => this.#isOpen).catch(complain);
    this.#isFetching = false;
    if (!this.#isOpen) return;
    this.#papers.set(step, paper ?? { pieces: [], total: 0 });
    this.#draw();
  }

  get #name() {
    return this.#game?.players[this.#player].name;
  }

  #showPad() {
    const game = /** @type {Recording} */ (this.#game);
    const seats = game.players.map((player) => ({
      ...player,
      rounds: player.rounds.map((score, n) => ({ score, goal: player.goals[n] })),
    }));
    /** @param {string} name @param {number} round */
    const onPick = (name, round) =>
      this.#seek(
        this.#follow(
          seats.findIndex((seat) => seat.name === name),
          round,
        ),
        true,
      );
    const shown = { name: this.#name, round: this.#shown?.round };
    const query = { id: game.id, name: this.#name };
    const buttons = [
      view().may_host && this.#steps.length > 0 && button(_("Play against this ghost"), () => this.#challenge()),
      game.finished && button(_("Save a picture"), () => savePicture("picture", { query })),
      button(_("Download the record"), () => saveRecord(game.id)),
      button(_("History"), () => location.assign("#/history")),
    ];
    const about = [
      html("h2", {}, html("bdi", {}, seats[this.#player].title)),
      html("p", { class: "faint" }, `${dealOf(game)} · ${dateOf(game)}`),
    ];
    const paper = this.#shown && !this.#shown.line && this.#papers.get(this.#shown);
    const verdicts = paper && verdictList(this.sheet, paper.pieces, this.#picked, this.#pick.bind(this));
    const panels = [
      scoreSheet({ seats, winners: game.winners }, { shown, onPick }),
      html("section", { class: "panel stack" }, about, html("div", { class: "row" }, buttons), codeLine(game.code)),
      verdicts ? html("section", { class: "panel pieces" }, verdicts) : null,
    ];
    fill(this.#desk.pad, panels, this.#name);
  }

  /** @param {number} index */
  #pick(index) {
    this.#picked = index === this.#picked ? null : index;
    this.#desk.board.highlight(this.#picked);
    this.#seek(this.#at, false);
    this.#showPad();
  }

  /** A party plays the ghost together. */
  #challenge() {
    const ghost = { id: this.#id, name: this.#name };
    return startGame({ ...(guestNames().length ? {} : seating(false)), ghost, rivals: [] });
  }
}
