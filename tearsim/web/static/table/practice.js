// Practice: no clock, any cards, a verdict while you draw, and undo. This device keeps the tears.
import { _, N_, ngettext } from "../common/language.js";
import { button } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { countUp } from "../draw/counting.js";
import { html } from "../common/page.js";
import { fill, pointWords } from "../common/parts.js";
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
import { recall, remember, randomId } from "../common/store.js";

const PREVIEW_SECONDS = 0.12;
const WELCOME = N_("No clock here. Each piece gets its verdict as you tear it, and you can undo.");
const NO_CARDS = N_("No cards are in play. Under Set-up, pick some, or a sheet and a deck that go together.");
const UNTORN = { ...REAL_PAPER, from_edge: null, cards: [], hand: null, tears: [] };

export class Practice {
  sheet = null;
  #desk;
  /** All that the server needs to score the sheet: the choices and the tears. */
  #state = available(UNTORN);
  /** A server that offers another sheet or deck first starts a practice of its own. */
  #key = `practice ${shelves.sheets[0]} ${shelves.decks[0]}`;
  #deck = [];
  #rules = null;
  #paper = null;
  #picked = null;
  #strokes = [];
  /** The tears as they were before each change, for undo. */
  #history = [];
  #queue = Promise.resolve();
  #drawing = null;
  #isPreviewing = false;
  #isOpen = true;
  #onStorage = ({ key }) => key === `tearsim.${this.#key}` && this.#then(() => {});

  /** `chosen` is the label of a sheet to turn to. */
  constructor(root, chosen) {
    this.#desk = new Desk(root, (key) => key === "z" && this.#undo());
    this.#desk.mode = "practice";
    this.#desk.board.element.classList.add("live");
    this.#desk.board.showAttached = true;
    setHeading(_("Practice"));
    const begin = (state) => this.#unpack(state, false).then(() => this.#score(state));
    const afresh = (refusal) => (complain(refusal), begin(available(UNTORN)));
    this.#then(() => begin(recall(this.#key) ?? available(UNTORN)).catch(afresh));
    if (chosen) this.#then(() => void (this.#state.sheet !== chosen && this.#change({ sheet: chosen, deck: null })));
    for (const stroke of this.#unsent) this.#tear(stroke);
    addEventListener("storage", this.#onStorage);
  }

  update() {
    if (this.#strokes.length && !link.online) this.#desk.say(unsentWords(this.#strokes.length), "bad");
  }

  close() {
    this.#isOpen = false;
    removeEventListener("storage", this.#onStorage);
    this.#desk.close();
  }

  /** Changes go one at a time, each on the state that the last one left. */
  #then(work) {
    this.#queue = this.#queue.then(() => this.#isOpen && this.#catchUp().then(work)).catch(complain);
    return this.#queue;
  }

  get #isBehind() {
    return Boolean(this.#paper) && JSON.stringify(recall(this.#key, this.#state)) !== JSON.stringify(this.#state);
  }

  /** Take over what another tab has stored. */
  async #catchUp() {
    while (this.#isOpen && this.#isBehind) {
      const state = recall(this.#key);
      if (state.sheet !== this.#state.sheet || state.deck !== this.#state.deck) await this.#unpack(state, false);
      const paper = await insist("practice", { body: { ...state, strokes: [] } }, () => this.#isOpen);
      if (!this.#isOpen) return;
      [this.#state, this.#paper, this.#history] = [state, paper, []];
      this.#showPaper();
    }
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
    const { sheet, cards, rules } = await openBox(state);
    if (isNewSheet ? rules.from_edge !== this.#rules?.from_edge : state.from_edge === null) state.from_edge = rules.from_edge;
    this.#rules = rules;
    this.sheet = sheet;
    this.#deck = cards.filter((card) => card.suits && !card.goal);
    const first = (type) => this.#deck.filter((card) => card.type === type).slice(0, 1).map((card) => card.id);
    const areAllHere = state.cards.every((id) => this.#deck.some((card) => card.id === id));
    if (isNewSheet || !areAllHere || !state.cards.length) state.cards = [...first("boss"), ...first("monster")];
    this.#desk.board.setSheet(sheet);
  }

  async #score(state, strokes = []) {
    let isOvertaken = false;
    try {
      const paper = await insist("practice", { body: { ...state, strokes: strokes.map(({ side, points }) => ({ side, points })) } }, () => this.#isOpen);
      isOvertaken = strokes.length > 0 && this.#isBehind;
      if (!this.#isOpen || isOvertaken) return;
      this.#paper = paper;
      this.#state = remember(this.#key, { ...state, tears: [...state.tears, ...paper.made] });
    } finally {
      if (this.#isOpen && !isOvertaken) this.#forget(strokes);
      if (this.#isOpen && this.#paper) this.#showPaper();
    }
  }

  /** Strokes that the server has not scored yet outlast a reload. All tabs share the list. */
  get #unsent() {
    return recall(`${this.#key} unsent`, []);
  }

  #forget(strokes) {
    const isLeft = (stroke) => strokes.every(({ id }) => id !== stroke.id);
    remember(`${this.#key} unsent`, this.#unsent.filter(isLeft));
    this.#strokes = this.#strokes.filter(isLeft);
  }

  #tear(stroke) {
    const isUnsent = () => this.#unsent.some(({ id }) => id === stroke.id);
    if (!isUnsent()) remember(`${this.#key} unsent`, [...this.#unsent, stroke]);
    this.#strokes.push(stroke);
    if (this.#paper) this.#desk.board.setPending(this.#pending());
    this.update();
    this.#then(async () => {
      let [tears, paper] = [this.#state.tears, this.#paper];
      while (this.#isOpen && isUnsent()) {
        [tears, paper] = [this.#state.tears, this.#paper];
        await this.#score(this.#state, [stroke]);
        await this.#catchUp();
      }
      if (!this.#isOpen) return;
      this.#forget([stroke]);
      this.#desk.board.setPending(this.#pending());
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
    if (!(await confirmed(ngettext("Clear {count} tear from this sheet?", "Clear {count} tears from this sheet?", this.#state.tears.length), _("Clear them")))) return;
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
    const settings = { from_edge: state.from_edge, meter: state.meter ? meterOf(state, this.#rules) : null };
    if (!this.#drawing) {
      const hooks = { used: () => this.#paper.length, onTear: (tear) => this.#tear({ ...tear, id: randomId() }), onDraw: (getTear) => this.#preview(getTear) };
      desk.board.tool = pen(desk, settings, hooks);
    }
    this.#picked = null;
    desk.board.settle(this.#paper, this.#pending());
    desk.showCards(state.cards.map((id) => this.#deck.find((card) => card.id === id)));
    desk.showMeter(this.#paper.length, settings.meter);
    desk.say(state.tears.length ? "" : tearingHint(state));
    const handicap = state.hand && html("small", { class: "handicap" }, handWords(state.hand));
    setHeading(html("span", {}, _("Practice"), handicap), html("span", { class: "clock total" }, pointWords(this.#paper.total)));
    const isFresh = !state.tears.length;
    const undo = button(_("Undo"), () => void this.#undo(), { disabled: isFresh && !this.#history.length, "aria-keyshortcuts": "Z" });
    fill(desk.action, [undo, button(_("Clear"), () => this.#clear(), { disabled: isFresh })]);
    this.#showPad();
  }

  #showPad() {
    const { pieces } = this.#paper;
    const pick = (index) => {
      this.#picked = index === this.#picked ? null : index;
      this.#desk.board.highlight(this.#picked);
      this.#showPad();
    };
    const options = () => chooseCards(() => ({ state: this.#state, sheet: this.sheet, deck: this.#deck, rules: this.#rules }), (changes) => this.#change(changes));
    const download = () => downloadTears(this.#state).then(() => toast(_("Score it with: {command}", { command: scoreCommand(this.#state) })), complain);
    const count = () => countUp(this.#desk.board, (total) => this.#desk.say(pointWords(total), "good"));
    const buttons = [
      button(_("Set-up"), options),
      button(_("Show par"), () => showPracticePar(this.sheet, this.#state, this.#paper), { disabled: !this.#state.cards.length }),
      button(_("Count up"), count, { disabled: !this.#paper.total }),
    ];
    const downloads = [
      button(_("Picture"), () => savePicture("practice/picture", { body: this.#state }), { "aria-label": _("Save a picture") }),
      button(_("Download"), download, { "aria-label": _("Download the tears") }),
    ];
    const verdicts = this.#state.tears.length
      ? verdictList(this.sheet, pieces, this.#picked, pick)
      : html("p", { class: "faint" }, _(this.#state.cards.length ? WELCOME : NO_CARDS));
    fill(this.#desk.pad, html("section", { class: "panel stack pieces" }, html("div", { class: "row" }, buttons), verdicts, html("div", { class: "row" }, downloads)));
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
  const names = listed([...new Set(kinds)].map((kind) => sheet.kinds[kind].label));
  return spoiled.length ? [ngettext("This tears {count} icon: {names}.", "This tears {count} icons: {names}.", kinds.length, { names }), "bad"] : [_("Nothing is loose yet."), ""];
}
