// Practice: no clock, any cards, a verdict while you draw, and undo. This device keeps the tears.
import { button } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { countUp } from "../draw/counting.js";
import { html } from "../common/page.js";
import { counted, fill } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { verdictList } from "../common/verdicts.js";
import { REAL_PAPER, available, handWords, meterOf, openBox, shelves } from "./choices.js";
import { listed, setHeading } from "./controls.js";
import { Desk } from "./desk.js";
import { call, complain, insist, link, pause } from "./link.js";
import { unsentWords } from "./outbox.js";
import { showPracticePar } from "./par.js";
import { attachedHint, pen, tearingHint } from "./pen.js";
import { savePicture } from "./picture.js";
import { chooseCards, downloadTears, scoreCommand } from "./practice-options.js";
import { recall, remember } from "./store.js";

const PREVIEW_SECONDS = 0.12;
const WELCOME = "No clock here. Each piece gets its verdict as you tear it, and you can undo.";
const NO_CARDS = "No cards are in play. Under Set-up, pick some, or a sheet and a deck that go together.";
const UNTORN = { ...REAL_PAPER, cards: [], hand: null, tears: [] };

export class Practice {
  sheet = null;
  #desk;
  /** All that the server needs to score the sheet: the choices and the tears. */
  #state = available(UNTORN);
  /** A server that offers another sheet or deck first starts a practice of its own. */
  #key = `practice ${shelves.sheets[0]} ${shelves.decks[0]}`;
  #deck = [];
  #paper = null;
  #picked = null;
  #strokes = [];
  /** The tears as they were before each change, for undo. */
  #history = [];
  #queue = Promise.resolve();
  #drawing = null;
  #isPreviewing = false;
  #isOpen = true;

  constructor(root) {
    this.#desk = new Desk(root, (key) => key === "z" && this.#undo());
    this.#desk.mode = "practice";
    this.#desk.board.element.classList.add("live");
    this.#desk.board.showAttached = true;
    setHeading("Practice");
    const begin = (state) => this.#unpack(state, false).then(() => this.#score(state));
    const afresh = (refusal) => (complain(refusal), begin(available(UNTORN)));
    this.#then(() => begin(recall(this.#key) ?? available(UNTORN)).catch(afresh));
    for (const stroke of recall(`${this.#key} unsent`, [])) this.#tear(stroke);
  }

  update() {
    if (this.#strokes.length && !link.online) this.#desk.say(unsentWords(this.#strokes.length), "bad");
  }

  close() {
    this.#isOpen = false;
    this.#desk.close();
  }

  /** Changes go one at a time, each on the state that the last one left. */
  #then(work) {
    this.#queue = this.#queue.then(() => this.#isOpen && work()).catch(complain);
    return this.#queue;
  }

  #change(changes) {
    return this.#then(async () => {
      const state = { ...this.#state, ...changes };
      if (changes.sheet) {
        remember(`practice tears ${this.#state.sheet}`, this.#state.tears);
        [state.tears, this.#history] = [recall(`practice tears ${state.sheet}`, []), []];
      }
      if (changes.sheet || "deck" in changes) await this.#unpack(state, Boolean(changes.sheet));
      await this.#score(state);
    });
  }

  async #unpack(state, isNewSheet) {
    const { sheet, cards } = await openBox(state);
    this.sheet = sheet;
    this.#deck = cards.filter((card) => card.suits && !card.goal);
    const first = (type) => this.#deck.filter((card) => card.type === type).slice(0, 1).map((card) => card.id);
    const areAllHere = state.cards.every((id) => this.#deck.some((card) => card.id === id));
    if (isNewSheet || !areAllHere || !state.cards.length) state.cards = [...first("boss"), ...first("monster")];
    this.#desk.board.setSheet(sheet);
  }

  async #score(state, strokes = []) {
    try {
      this.#paper = (await insist("practice", { body: { ...state, strokes } }, () => this.#isOpen)) ?? this.#paper;
      if (!this.#isOpen) return;
      this.#state = remember(this.#key, { ...state, tears: [...state.tears, ...this.#paper.made] });
    } finally {
      if (this.#isOpen) this.#keepUnsent(this.#strokes.filter((stroke) => !strokes.includes(stroke)));
      if (this.#isOpen && this.#paper) this.#showPaper();
    }
  }

  /** Strokes that the server has not scored yet outlast a reload. */
  #keepUnsent(strokes) {
    this.#strokes = remember(`${this.#key} unsent`, strokes);
  }

  #tear(stroke) {
    this.#keepUnsent([...this.#strokes, stroke]);
    if (this.#paper) this.#desk.board.setPending(this.#pending());
    this.update();
    this.#then(async () => {
      const [tears, paper] = [this.#state.tears, this.#paper];
      await this.#score(this.#state, [stroke]);
      if (!this.#isOpen) return;
      this.#history.push(tears);
      const attached = attachedHint(this.#desk.board);
      if (attached) this.#desk.say(attached, "bad");
      else this.#tell(paper, this.#paper);
    });
  }

  #undo() {
    return this.#then(() => this.#score({ ...this.#state, tears: this.#history.pop() ?? this.#state.tears.slice(0, -1) }));
  }

  async #clear() {
    if (!(await confirmed(`Clear ${counted(this.#state.tears.length, "tear")} from this sheet?`, "Clear them"))) return;
    return this.#then(() => (this.#history.push(this.#state.tears), this.#score({ ...this.#state, tears: [] })));
  }

  #pending() {
    return this.#strokes.map((stroke) => this.#desk.board.frontLine(stroke));
  }

  /** Ask, a few times a second, what the stroke would do if it ended here. */
  async #preview(getTear) {
    this.#drawing = getTear;
    if (this.#isPreviewing || !getTear) return;
    this.#isPreviewing = true;
    for (let asked = null; this.#drawing && this.#drawing !== asked; await pause(PREVIEW_SECONDS)) {
      asked = this.#drawing;
      const paper = await call("practice", { body: { ...this.#state, hand: null, strokes: [asked()] } }).catch(() => null);
      if (paper && this.#drawing) this.#tell(this.#paper, paper);
    }
    this.#isPreviewing = false;
  }

  #tell(before, after) {
    this.#desk.say(...news(this.sheet, before, after));
  }

  #showPaper() {
    const [desk, state] = [this.#desk, this.#state];
    const settings = { from_edge: state.from_edge, meter: state.meter ? meterOf(state) : null };
    if (!this.#drawing) {
      const hooks = { used: () => this.#paper.length, onTear: (tear) => this.#tear(tear), onDraw: (getTear) => this.#preview(getTear) };
      desk.board.tool = pen(desk, settings, hooks);
    }
    this.#picked = null;
    desk.board.settle(this.#paper, this.#pending());
    desk.showCards(state.cards.map((id) => this.#deck.find((card) => card.id === id)));
    desk.showMeter(this.#paper.length, settings.meter);
    desk.say(state.tears.length ? "" : tearingHint(state));
    const handicap = state.hand && html("small", { class: "handicap" }, handWords(state.hand));
    setHeading(html("span", {}, "Practice", handicap), html("span", { class: "clock total" }, counted(this.#paper.total, "point")));
    const isFresh = !state.tears.length;
    const undo = button("Undo", () => void this.#undo(), { disabled: isFresh && !this.#history.length, "aria-keyshortcuts": "Z" });
    fill(desk.action, [undo, button("Clear", () => this.#clear(), { disabled: isFresh })]);
    this.#showPad();
  }

  #showPad() {
    const { pieces } = this.#paper;
    const pick = (index) => {
      this.#picked = index === this.#picked ? null : index;
      this.#desk.board.highlight(this.#picked);
      this.#showPad();
    };
    const options = () => chooseCards(() => ({ state: this.#state, sheet: this.sheet, deck: this.#deck }), (changes) => this.#change(changes));
    const download = () => downloadTears(this.#state).then(() => toast(`Score it with: ${scoreCommand(this.#state)}`), complain);
    const count = () => countUp(this.#desk.board, (total) => this.#desk.say(counted(total, "point"), "good"));
    const buttons = [
      button("Set-up", options),
      button("Show par", () => showPracticePar(this.sheet, this.#state, this.#paper), { disabled: !this.#state.cards.length }),
      button("Count up", count, { disabled: !this.#paper.total }),
      button("Picture", () => savePicture("practice/picture", { body: this.#state }), { "aria-label": "Save a picture" }),
      button("Download", download, { "aria-label": "Download the tears" }),
    ];
    const verdicts = this.#state.tears.length
      ? verdictList(this.sheet, pieces, this.#picked, pick)
      : html("p", { class: "faint" }, this.#state.cards.length ? WELCOME : NO_CARDS);
    fill(this.#desk.pad, html("section", { class: "panel stack pieces" }, html("div", { class: "row" }, buttons), verdicts));
  }
}

/** What a stroke has changed, and the tone to say it in. */
function news(sheet, before, after) {
  const known = new Set(before.pieces.map((piece) => piece.area));
  const fresh = after.pieces.filter((piece) => !known.has(piece.area));
  const best = fresh.find((piece) => piece.points) ?? fresh[1];
  if (best) return [best.message, best.points ? "good" : "bad"];
  const torn = (paper) => paper.pieces.flatMap((piece) => piece.marks).filter(({ mark }) => mark === "spoiled").map(({ icon }) => icon);
  const spoiled = [...new Set(torn(after))].filter((icon) => !torn(before).includes(icon));
  const kinds = sheet.icons.filter(({ id }) => spoiled.includes(id)).map(({ kind }) => kind);
  const some = (kind, count = kinds.filter((other) => other === kind).length) => (count > 1 ? `${count} ${sheet.kinds[kind].plural}` : `the ${kind}`);
  return spoiled.length ? [`This tears ${listed([...new Set(kinds)].map((kind) => some(kind)))}.`, "bad"] : ["Nothing is loose yet.", ""];
}
