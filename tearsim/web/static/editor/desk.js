// The editor's state: the draft with its history, the file that it belongs to, and what is picked.
import { viewOf } from "./shapes.js";

const STEPS = 200;
const RUN_SECONDS = 1;

/** Tells of changes by the events "draft", "picked", "file", "disk", "findings", "cards", "backgrounds", "tears", "work", "kept" and "tab". A draft is never changed in place. */
export class Desk extends EventTarget {
  /** The ids of the picked icons, all on the face shown; none while it is being torn. */
  picked = new Set();
  /** The last answer of the checks, with the `draft` that it is about. */
  findings = null;
  tab = "edit";
  /** The id that the browser keeps this tab's work under. */
  work = "";
  /** How the file on disk stands to the one last opened or saved: same, missing, changed, damaged or moved. */
  disk = "same";
  /** The deck's cards as the table draws them, and what the checks last gave as the faces' backgrounds. */
  cards = [];
  backgrounds = null;
  #run = null;

  /** `saved` is the draft as it was last opened or saved. `kept` has, by name, all else that outlasts the page. */
  constructor(stock, { file, draft, saved = draft, past = [], future = [], tears = [], kept = {} }) {
    super();
    Object.assign(this, { stock, file, draft, saved, past, future, tears, kept, view: viewOf(draft, stock) });
  }

  /** Listen to some events, and run the listener once now. */
  on(events, listener) {
    for (const name of events.split(" ")) this.addEventListener(name, () => listener());
    listener();
  }

  /** Listen for a change to the draft's own kinds, and run the listener once now. */
  onKinds(listener) {
    let known = null;
    this.on("draft", () => {
      if (known !== this.draft.looks) listener();
      known = this.draft.looks;
    });
  }

  /** Set a field, and tell of it by the event of the same name. */
  set(name, value) {
    this[name] = value;
    this.dispatchEvent(new Event(name));
  }

  /** Set an entry of `kept`, such as a form or a job, or remove it with undefined. */
  keep(name, value) {
    if (value === this.kept[name]) return;
    if (value === undefined) delete this.kept[name];
    else this.kept[name] = value;
    this.dispatchEvent(new CustomEvent("kept", { detail: name }));
  }

  /** Whether anything typed, dropped or waited for is in no file yet. */
  get hasUnfinishedWork() {
    return this.unsaved || Object.values(this.kept).some((entry) => entry.unfinished);
  }

  get edited() {
    return this.draft !== this.saved;
  }

  /** Whether this page has the only copy of something. */
  get unsaved() {
    return this.edited || ["missing", "damaged"].includes(this.disk);
  }

  get pickedIcons() {
    return this.draft.icons.filter((icon) => this.picked.has(icon.id));
  }

  /** The cards that the draft is played with, as in a deck file. */
  get deck() {
    return this.draft.given ?? this.draft.paper.deck ?? this.stock.deck;
  }

  /** The draft as the server takes it. */
  get sent() {
    const { paper, stencils, icons, given } = this.draft;
    const used = new Set(icons.map((icon) => icon.stencil));
    return { paper, icons, given, stencils: Object.fromEntries(Object.entries(stencils).filter(([key]) => used.has(key))) };
  }

  /** As `sent`, without the pictures of kinds and the scans, for questions that follow each edit. */
  get sentBare() {
    const { paper: { kinds = {}, scans, ...paper }, ...rest } = this.sent;
    const bare = Object.entries(kinds).map(([name, { picture, ...kind }]) => [name, kind]);
    return { ...rest, paper: { ...paper, kinds: Object.fromEntries(bare) } };
  }

  pick(ids) {
    this.#run = null;
    this.set("picked", new Set(this.tab === "tear" ? [] : ids));
  }

  /** One step that can be undone. Quick repeats of one `run`, such as a held arrow key, make a single step. */
  change(draft, { run = null } = {}) {
    const repeat = run && run === this.#run?.name && Date.now() - this.#run.at < RUN_SECONDS * 1000;
    if (!repeat || !this.edited) this.past = [...this.past.slice(1 - STEPS), this.draft];
    this.future = [];
    this.#show(draft);
    this.#run = { name: run, at: Date.now() };
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.draft);
    this.#run = null;
    this.#show(from.pop());
  }

  #show(draft) {
    this.view = viewOf(draft, this.stock);
    this.set("draft", draft);
  }
}
