// A first round that teaches by doing: a guided tear, then the back, then a tear that minds the back.
import { button, primary } from "../common/button.js";
import { html } from "../common/page.js";
import { counted, fill } from "../common/parts.js";
import { svg } from "../draw/art.js";
import { linePath } from "../draw/lines.js";
import { setHeading } from "./controls.js";
import { Desk } from "./desk.js";
import { complain, insist } from "./link.js";
import { attachedHint, pen } from "./pen.js";
import { guestNames, hostNames, soloRivals, startGame } from "./setup.js";
import { recall, remember } from "./store.js";
import { view } from "./view.js";

/** @import { Paper, Point, Sheet } from "./view.js" */

/** `guide` is the place of the step's dotted line among the server's, and `pieces` how many must score to go on. */
const STEPS = [
  {
    title: "Tear out the quest",
    text: "The card asks for 2 swords and a cyclops: whole, and nothing else. Drag along the dotted line, from edge to edge.",
    guide: 0,
    pieces: 1,
  },
  {
    title: "Now look at the back",
    text: "That scrap scores! But the paper has two sides, and a tear goes through both. Press “Turn over”.",
  },
  {
    title: "Take the chest, dodge the curse",
    text: "The quest is printed again behind the dotted line. A whole chest adds 2, and any bit of a curse costs 2. “Light” shows both sides.",
    guide: 1,
    pieces: 2,
  },
  {
    title: "That’s the game",
    text: "A game has three rounds against the clock, on one sheet. Each round you keep one piece for the next, so leave a big one.",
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

  /** @param {Element} root */
  constructor(root) {
    this.#desk = new Desk(root);
    this.#desk.mode = "lesson";
    this.#desk.board.showAttached = true;
    this.#desk.board.overlay.append(this.#guide);
    this.#desk.board.element.addEventListener("ts-view", () => this.#turned());
    setHeading("Learn");
    this.#then(async () => {
      const lesson = await insist("lesson", {}, () => this.#isOpen);
      if (!lesson || !this.#isOpen) return;
      [this.sheet, this.#guides] = [lesson.sheet, lesson.guides];
      this.#desk.board.setSheet(lesson.sheet);
      this.#desk.showCards(lesson.cards);
      this.#goTo(0);
    });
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
    const { title, text, pieces } = STEPS[step];
    [this.#step, this.#settled] = [step, this.#tears.length];
    const onTear = (/** @type {{side: string, points: Point[]}} */ stroke) => {
      desk.board.setPending([desk.board.frontLine(stroke)]);
      this.#then(() => this.#tear(stroke));
    };
    const idle = { drag: () => step === 1 && desk.say("First press “Turn over”.", "bad") };
    const tool = pieces ? pen(desk, { from_edge: true, meter: null }, { used: () => 0, onTear }) : idle;
    Object.assign(desk.board, { tool });
    desk.board.element.classList.toggle("live", Boolean(pieces));
    desk.node.classList.toggle("turn-next", step === 1);
    setHeading("Learn", html("small", {}, `${step + 1} of ${STEPS.length}`));
    fill(
      desk.pad,
      html("section", { class: "panel stack note" }, html("h2", { role: "status" }, title), html("p", {}, text)),
    );
    if (step === STEPS.length - 1) remember("taught", true);
    this.#showAction();
    this.#turned();
  }

  #showAction() {
    const { table, may_host: mayHost, setup } = view();
    const isOn = table && (table.phase !== "over" || guestNames().length > 0);
    const leave = () => location.assign(isOn ? "#/game" : "#/home");
    const play = () =>
      startGame({ setup, friends: false, players: hostNames([recall("name") ?? ""], false), rivals: soloRivals() });
    const retry = () =>
      this.#then(() => this.#score(this.#tears.slice(0, this.#settled), []).then(() => this.#desk.say("")));
    const finish = mayHost && !isOn ? primary("Play a game", play) : primary("To the table", leave);
    const goOn = this.#tears.length > this.#settled ? button("Try again", retry) : button("Skip", leave);
    fill(this.#desk.action, this.#step === STEPS.length - 1 ? finish : goOn);
  }

  /** Draw the dotted line on the face shown, and go on if the step was to turn the sheet over. */
  #turned() {
    const { board } = this.#desk;
    if (this.#step === 1 && board.side === "back") return this.#goTo(2);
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
    const known = this.#desk.board.pieces.map((/** @type {{area: number}} */ piece) => piece.area);
    const paper = await this.#score(this.#tears, [stroke]);
    if (!paper) return;
    const fresh = paper.pieces.filter((piece) => !known.includes(piece.area));
    const [scoring, newest] = [paper.pieces.filter((piece) => piece.points), fresh.find((piece) => piece.points)];
    if (newest && scoring.length >= (STEPS[this.#step].pieces ?? 0)) {
      const total = scoring.length > 1 ? ` That makes ${counted(paper.total, "point")}.` : "";
      this.#desk.say(newest.message + total, "good");
      return this.#goTo(Math.min(this.#step + 1, STEPS.length - 1));
    }
    const failed = fresh.slice(1).find((piece) => !piece.points);
    const advice = failed ? `${failed.message} Trim it, or try again.` : "Nothing is loose yet. Tear on to the edge.";
    this.#desk.say(attachedHint(this.#desk.board) || advice, "bad");
  }
}
