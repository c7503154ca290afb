// A first round that teaches by doing: a guided tear, then the back, then a tear that minds the back.

import { button, primary } from "../common/button.js";
import { _, N_, ngettext } from "../common/language.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { remember } from "../common/store.js";
import { svg } from "../draw/art.js";
import { linePath } from "../draw/lines.js";
import { setHeading } from "./controls.js";
import { Desk } from "./desk.js";
import { draftSetup, seating } from "./draft.js";
import { complain, insist } from "./link.js";
import { attachedHint, pen } from "./pen.js";
import { fetchSheet } from "./requests.js";
import { guestNames, startGame } from "./starting.js";
import { view } from "./view.js";

/** @import { Paper, Point, Sheet } from "./view.js" */

/** `guide` is the place of the step's dotted line among the server's. Only steps that have one are torn. */
const STEPS = [
  {
    title: N_("Tear out the quest"),
    text: N_(
      "The card asks for 2 swords and a cyclops: whole, and nothing else. Drag along the dotted line, from edge to edge.",
    ),
    guide: 0,
  },
  {
    title: N_("Now look at the back"),
    text: N_("That scrap scores! But the paper has two sides, and a tear goes through both. Press “Turn over”."),
  },
  {
    title: N_("Take the chest, dodge the curse"),
    text: N_(
      "The quest is printed again behind the dotted line. A whole chest adds 2, and any bit of a curse costs 2. “Light” shows both sides.",
    ),
    guide: 1,
  },
  {
    title: N_("That’s the game"),
    text: N_(
      "A game has three rounds against the clock, on one sheet. Each round you keep one piece for the next, so leave a big one.",
    ),
  },
];

export class Lesson {
  /** @type {Sheet | null} */
  sheet = null;
  #desk;
  #isOpen = true;
  #step = 0;
  /** @type {Point[][]} */
  #guides = [];
  #guide = svg("g");
  /** @type {unknown[]} */
  #tears = [];
  /** How many of the tears were made before this step. */
  #settled = 0;
  #queue = Promise.resolve();

  /** @param {Element} root @param {{step: number, tears: unknown[], settled: number}} [progress] Where to go on from. */
  constructor(root, progress) {
    this.#desk = new Desk(root);
    this.#desk.mode = "lesson";
    this.#desk.board.showAttached = true;
    this.#desk.board.overlay.append(this.#guide);
    this.#desk.board.element.addEventListener("ts-view", () => this.#turned());
    setHeading(_("Learn"));
    this.#then(async () => {
      const lesson = await fetchSheet("lesson", {}, () => this.#isOpen);
      if (!lesson || !this.#isOpen) return;
      [this.sheet, this.#guides] = [lesson.sheet, lesson.guides];
      this.#desk.board.setSheet(lesson.sheet);
      this.#desk.showCards(lesson.cards);
      this.#goTo(progress?.step ?? 0);
      this.#settled = progress?.settled ?? 0;
      if (progress) await this.#score(progress.tears, []);
    });
  }

  get progress() {
    return { step: this.#step, tears: this.#tears, settled: this.#settled };
  }

  update() {}

  close() {
    this.#isOpen = false;
    this.#desk.close();
  }

  /** @param {() => Promise<unknown>} work */
  #then(work) {
    this.#queue = this.#queue.then(work).then(() => {}, complain);
  }

  /** @param {number} step */
  #goTo(step) {
    const desk = this.#desk;
    const { title, text, guide } = STEPS[step];
    const isTorn = guide !== undefined;
    [this.#step, this.#settled] = [step, this.#tears.length];
    const onTear = (/** @type {{side: string, points: Point[]}} */ stroke) => {
      desk.board.setPending([desk.board.frontLine(stroke)]);
      this.#then(() => this.#tear(stroke));
    };
    const idle = { drag: () => step === 1 && desk.say(_("First press “Turn over”."), "bad") };
    const tool = isTorn ? pen(desk, { from_edge: true, meter: null }, { used: () => 0, onTear }) : idle;
    Object.assign(desk.board, { tool });
    desk.board.element.classList.toggle("live", isTorn);
    desk.node.classList.toggle("turn-next", step === 1);
    setHeading(_("Learn"), html("small", {}, `${step + 1} / ${STEPS.length}`));
    fill(
      desk.pad,
      html("section", { class: "panel stack note" }, html("h2", { role: "status" }, _(title)), html("p", {}, _(text))),
    );
    if (step === STEPS.length - 1) remember("taught", true);
    this.#showAction();
    this.#turned();
  }

  #showAction() {
    const { table, may_host: mayHost } = view();
    const isOn = table && (table.phase !== "over" || guestNames().length > 0);
    const leave = () => location.assign(isOn ? "#/game" : "#/home");
    const play = () => startGame({ setup: draftSetup(), ...seating(false) });
    const retry = () =>
      this.#then(() => this.#score(this.#tears.slice(0, this.#settled), []).then(() => this.#desk.say("")));
    const finish = mayHost && !isOn ? primary(_("Play a game"), play) : primary(_("To the table"), leave);
    const goOn = this.#tears.length > this.#settled ? button(_("Try again"), retry) : button(_("Skip"), leave);
    fill(this.#desk.action, this.#step === STEPS.length - 1 ? finish : goOn);
  }

  /** Draw the dotted line on the face shown, and go on if the step was to turn the sheet over. */
  #turned() {
    const { board } = this.#desk;
    if (this.#step === 1 && board.side === "back") {
      // Stray tears may have spoiled the second quest, so the step starts from the first dotted line alone.
      const tears = [this.#guides[0]];
      this.#tears = tears;
      this.#then(() => this.#score(tears, []));
      return this.#goTo(2);
    }
    const line = this.#guides[STEPS[this.#step].guide ?? -1]?.map((point) => board.turned(point));
    if (!line) return this.#guide.replaceChildren();
    const paths = ["halo", "added"].map((key) => svg("path", { class: `guide ${key}`, d: linePath([line]) }));
    this.#guide.replaceChildren(
      ...paths,
      svg("circle", { class: "guide-start", cx: line[0][0], cy: line[0][1], r: 2.2 }),
    );
  }

  /** @param {unknown[]} tears @param {unknown[]} strokes @returns {Promise<Paper | null>} */
  async #score(tears, strokes) {
    const { board } = this.#desk;
    const paper = await insist("lesson", { body: { tears, strokes } }, () => this.#isOpen).catch(complain);
    if (!this.#isOpen) return null;
    if (!paper) return board.setPending([]) ?? null;
    this.#tears = [...tears, ...paper.made];
    board.settle(paper, []);
    this.#showAction();
    return paper;
  }

  /** @param {unknown} stroke */
  async #tear(stroke) {
    if (STEPS[this.#step].guide === undefined) return this.#desk.board.setPending([]);
    const known = this.#desk.board.pieces.map((/** @type {{area: number}} */ piece) => piece.area);
    const paper = await this.#score(this.#tears, [stroke]);
    if (!paper) return;
    const fresh = paper.pieces.filter((piece) => !known.includes(piece.area));
    const newest = fresh.find((piece) => piece.points);
    const marks = newest?.marks ?? [];
    const isChest = (/** @type {string} */ id) =>
      this.sheet?.icons.some(
        (/** @type {{id: string, kind: string}} */ icon) => icon.id === id && icon.kind === "chest",
      );
    const isClean =
      marks.some(({ icon, mark }) => mark === "treasure" && isChest(icon)) &&
      marks.every(({ mark }) => mark !== "curse");
    if (newest && (this.#step === 0 || isClean)) {
      const total =
        this.#step > 0 ? ngettext("That makes {count} point.", "That makes {count} points.", paper.total) : "";
      this.#desk.say(`${newest.message} ${total}`, "good");
      return this.#goTo(this.#step + 1);
    }
    if (newest) return this.#desk.say(_("It needs the whole chest, and no curse. Trim it, or try again."), "bad");
    const failed = fresh.slice(1).find((piece) => !piece.points);
    const advice = failed
      ? `${failed.message} ${_("Trim it, or try again.")}`
      : _("Nothing is loose yet. Tear on to the edge.");
    this.#desk.say(attachedHint(this.#desk.board) || advice, "bad");
  }
}
