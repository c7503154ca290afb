// The Balance tab: the draft's rating with its findings, and tuning it.

import { html, Refusal, saveAs } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { post } from "./api.js";
import { BalanceMarks } from "./balance-marks.js";
import { button, choice, field, numberBox, sign, tick, tickBox } from "./controls.js";
import { withDeck } from "./edits.js";
import { anySeed } from "./generating.js";
import { playDraft } from "./playing.js";
import { openPrint } from "./printing.js";
import { keptThroughReload } from "./reloading.js";
import { fileStem } from "./uploads.js";

/** @import { Desk, Draft, Json } from "./types.js" */
/** @typedef {{icons: string, cards: Record<string, string>}} Tunable */
/** @typedef {{route: "rate" | "tune", start: Tunable, id?: string, isCancelled?: boolean}} Job */

const EFFORTS = [
  ["0.2", "Quick"],
  ["0.6", "Usual"],
  ["2", "Thorough"],
];
const SCOPES = [
  ["", "Everything"],
  ["points", "Only points"],
  ["layout", "Only icons"],
];
const RATING_EFFORT = 1;
const TITLES = { rate: "Playing every deal", tune: "Tuning the game" };

/** @type {(words: string) => HTMLElement} */
const note = (words) => html("p", { class: "faint" }, words);

/** What tuning may replace, as text, which can be compared after a reload. @type {(desk: Desk) => Tunable} */
function tunable({ draft, deck }) {
  const icons = draft.icons.map(({ id, kind, side, at, size, rotate, notes }) =>
    JSON.stringify([id, kind, side, at, size, rotate, notes ?? ""]),
  );
  const cards = deck.cards.map((/** @type {Json} */ { id, type, quests }) => [id, JSON.stringify([type, quests])]);
  return { icons: icons.sort().join(), cards: Object.fromEntries(cards) };
}

/** @type {(a: unknown, b: unknown) => boolean} */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * The desk's deck with the tuned points, except on cards whose quests have been edited since the `start`.
 * @type {(desk: Desk, start: Tunable, tuned: Json) => Json}
 */
function repriced(desk, start, tuned) {
  const now = tunable(desk).cards;
  /** @param {Json} card */
  const priced = (card) => {
    const other = tuned.cards.find((/** @type {Json} */ { id }) => id === card.id);
    return other?.quests && now[card.id] === start.cards[card.id] ? { ...card, quests: other.quests } : card;
  };
  return { ...desk.deck, cards: desk.deck.cards.map(priced) };
}

const staleLine = () => html("p", { class: "finding warning" }, "The game has changed since. Rate it again.");

export class BalanceTab {
  #desk;
  #stage;
  #marks;
  #effort = /** @type {HTMLSelectElement} */ (choice(EFFORTS, "0.6"));
  #only = /** @type {HTMLSelectElement} */ (choice(SCOPES));
  #lockPicked = /** @type {HTMLInputElement} */ (tickBox());
  /** The ids of the cards whose points stay. @type {Set<string>} */
  #locked = new Set();
  #hand;
  #length;
  #controls;
  #bar = /** @type {HTMLProgressElement} */ (html("progress", { max: 1, "aria-label": "Progress" }));
  #doing = html("h2", {});
  #remark = note("");
  #cancel = button("Cancel", () => this.#stop());
  #meanwhile = note("Cancel keeps the best found so far. You can edit the cards meanwhile.");
  #running = html(
    "div",
    { class: "stack", hidden: true },
    this.#doing,
    this.#bar,
    this.#remark,
    this.#cancel,
    this.#meanwhile,
  );
  #problem = html("p", { class: "problem", role: "alert" });
  #outcome = html("div", { class: "stack outcome" });
  /** The job whose result is still wanted. @type {Job | null} */
  #job = null;
  /** Draws the last rating or tuning, as it stands to the draft. */
  #show = () => {};

  /**
   * @param {Desk} desk
   * @param {Json} stage
   */
  constructor(desk, stage) {
    this.#desk = desk;
    this.#stage = stage;
    this.#marks = new BalanceMarks(desk, stage.board);
    const hands = desk.stock.hands.map((/** @type {string} */ name) => [name, titled(name)]);
    this.#hand = /** @type {HTMLSelectElement} */ (choice(hands, "average"));
    this.#length = /** @type {HTMLInputElement} */ (numberBox(desk.stock.length, { min: 1, required: true }));
    const [cardTicks, pickedCount] = [html("div", { class: "pair" }), html("small", {})];
    const options = html(
      "div",
      { class: "stack" },
      html("div", { class: "pair" }, field("Hand", this.#hand), field("Tearing a round, mm", this.#length)),
      html("div", { class: "pair" }, field("Tuning may change", this.#only), field("Effort", this.#effort)),
      html("fieldset", {}, html("legend", {}, "Cards whose points stay"), cardTicks),
      tick(["The picked icons stay as they are ", pickedCount], this.#lockPicked),
    );
    const rate = button("Rate it", () => this.#rate());
    const tune = button([sign("sliders"), "Tune"], () => this.#tune(), { class: "primary" });
    const more = html("details", {}, html("summary", {}, "Options"), options);
    this.#controls = html("div", { class: "stack" }, html("div", { class: "pair" }, rate, tune), more);
    this.#outcome.append(
      note("A rating has the solver play every deal, and marks on the sheet what is out of balance."),
      note("Tuning reprices the cards, and swaps and moves icons. It takes a minute or two."),
    );
    this.node = html("div", { class: "stack" }, this.#controls, this.#running, this.#problem, this.#outcome);
    desk.on("draft", () => this.#show());
    desk.on("picked draft", () => {
      pickedCount.textContent = `(${desk.pickedIcons.length || "none"} picked)`;
    });
    desk.on("cards", () => {
      const priced = desk.cards.filter(({ quests }) => quests?.length);
      cardTicks.replaceChildren(...priced.map(({ id, name }) => tick(name, this.#lockBox(id))));
    });
    desk.on("made", () => {
      if (!desk.made) return;
      if (desk.made.preset === "kids") this.#hand.value = "child";
      this.#only.value = desk.made.invent ? "" : "layout"; // points that the designer wrote stay
      this.#tune();
    });
    this.#resume();
  }

  /** @param {string} id */
  #lockBox(id) {
    const box = /** @type {HTMLInputElement} */ (tickBox(this.#locked.has(id)));
    box.addEventListener("change", () => (box.checked ? this.#locked.add(id) : this.#locked.delete(id)));
    return box;
  }

  /** Take up the options and the job that this tab had before a reload. */
  #resume() {
    const boxes = [this.#hand, this.#length, this.#only, this.#effort];
    const read = () => ({ values: boxes.map(({ value }) => value), locked: [...this.#locked], job: this.#job });
    const kept = keptThroughReload(this.#desk, "balance", read);
    if (!kept) return;
    for (const [n, box] of boxes.entries()) box.value = kept.values[n];
    this.#locked = new Set(kept.locked);
    if (kept.job?.id) this.#follow(kept.job);
  }

  #stop() {
    if (this.#job) this.#job.isCancelled = true;
    this.#cancel.ariaBusy = "true";
  }

  #rate() {
    this.#start("rate", { effort: RATING_EFFORT });
  }

  #tune() {
    const { deck, pickedIcons } = this.#desk;
    const cards = deck.cards.filter((/** @type {Json} */ { id }) => this.#locked.has(id));
    const lock = [...cards, ...(this.#lockPicked.checked ? pickedIcons : [])].map(({ id }) => id);
    this.#start("tune", { effort: Number(this.#effort.value), only: this.#only.value || null, lock, seed: anySeed() });
  }

  /** @type {(route: Job["route"], options: Json) => void} */
  #start(route, options) {
    if (!this.#length.reportValidity()) return;
    const order = { draft: this.#desk.sent, hand: this.#hand.value, length: this.#length.valueAsNumber, ...options };
    this.#follow({ route, start: tunable(this.#desk) }, order);
  }

  /**
   * Show a job's progress and then its result, in place of any job before it. One without an id is ordered first.
   * @param {Job} job
   * @param {Json} order
   */
  async #follow(job, order = {}) {
    const desk = this.#desk;
    const rated = isSame(tunable(desk), job.start) ? desk.draft : null;
    /** @param {boolean} isRunning */
    const showRunning = (isRunning) => {
      [this.#running.hidden, this.#controls.hidden, this.#outcome.hidden] = [!isRunning, isRunning, isRunning];
    };
    [this.#job, this.#cancel.ariaBusy, this.#bar.value] = [job, null, 0];
    [this.#doing.textContent, this.#remark.textContent, this.#problem.textContent] = [
      TITLES[job.route],
      "Starting",
      "",
    ];
    this.#meanwhile.hidden = job.route !== "tune";
    showRunning(true);
    const poll = async () => {
      job.id ??= (await post(job.route, order)).job;
      for (;;) {
        const cancel = Boolean(job.isCancelled) || job !== this.#job;
        const { result, fraction, remark } = await post("poll", { job: job.id, cancel });
        if (result) return result;
        if (job === this.#job) [this.#bar.value, this.#remark.textContent] = [fraction, remark && titled(remark)];
      }
    };
    const outcome = await poll().catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return error;
    });
    if (job !== this.#job) return;
    showRunning(false);
    // A reload can break off a request as if the server had gone, and the job must still be kept then.
    if (outcome.code !== "offline") this.#job = null;
    if (outcome instanceof Refusal) this.#problem.textContent = job.isCancelled ? "" : outcome.message;
    else if (job.route === "rate") this.#showRating(outcome, rated);
    else this.#showTuning(outcome, job.start);
  }

  /**
   * @param {Json} report
   * @param {Draft | null} draft The one that was rated.
   */
  #showRating(report, draft) {
    const stale = staleLine();
    /** @type {Json[]} */
    const advice = report.advice;
    const download = () =>
      saveAs(new Blob([report.html], { type: "text/html" }), `${fileStem(this.#desk)}-balance.html`);
    this.#outcome.replaceChildren(
      stale,
      ratingLine([report.rating]),
      this.#markBars([report.marks]),
      html("h2", {}, advice.length ? counted(advice.length, "finding") : "Nothing to fix"),
      this.#list(advice.map((one) => ({ ...one, words: [one.finding, html("small", {}, one.remedy)] }))),
      button("Download the full report", download, { class: "link" }),
    );
    this.#marks.show(advice);
    this.#show = () => stale.toggleAttribute("hidden", this.#desk.draft === draft);
    this.#show();
  }

  /**
   * @param {Json} tuning
   * @param {Tunable} start
   */
  #showTuning(tuning, start) {
    const desk = this.#desk;
    const now = tunable(desk);
    const { icons, stencils, looks, paper } = tuning.draft;
    /** @type {Draft | null} */
    let after = null;
    /** @param {Json} deck */
    const apply = (deck) => {
      const { draft } = desk;
      const kinds = { ...paper.kinds, ...draft.paper.kinds };
      // A kind may have got new art meanwhile.
      const kindLooks = Object.fromEntries(
        Object.entries(draft.looks).filter(([key]) => !Object.hasOwn(stencils, key)),
      );
      const parts = { icons, stencils, looks: { ...looks, ...kindLooks }, paper: { ...draft.paper, kinds } };
      desk.change(withDeck({ ...draft, ...parts }, deck));
      after = desk.draft;
    };
    /** @type {Json[]} */
    const changes = tuning.changes.map((/** @type {Json} */ one) => ({
      ...one,
      words: one.text,
      icons: one.icon ? [one.icon] : [],
    }));
    const undo = button([sign("undo"), "Undo the tuning"], () => desk.undo());
    const redo = button([sign("redo"), "Redo the tuning"], () => desk.redo());
    const offer = "You changed the icons meanwhile. Put the tuned icons and cards in place of yours.";
    const late = button(offer, () => apply(paper.deck), { class: "finding remedy" });
    // Only edited icons stand in the way of the tuned game.
    const isApplied = tuning.improved && now.icons === start.icons;
    const edited = "The cards that you changed meanwhile stay as you made them, so rate the game again.";
    const stale = staleLine();
    const play = button("Play this", () => playDraft(desk, play));
    const print = button("Print the game…", () => openPrint(desk));
    const summary = html("summary", {}, `Show the ${counted(changes.length, "change")}`);
    const details = html("details", { ontoggle: () => this.#show() }, summary, this.#list(changes));
    const stages = tuning.improved ? ["before", "after"] : ["before"];
    const isRated = tuning.before !== null;
    this.#outcome.replaceChildren(
      isRated ? ratingLine(stages.map((when) => tuning[when])) : "",
      note(tuning.summary),
      late,
      stale,
      isApplied && !isSame(now.cards, start.cards) ? html("p", { class: "finding warning" }, edited) : "",
      html("div", { class: "pair" }, play, print),
      isRated ? this.#markBars(stages.map((when) => tuning.marks[when])) : "",
      undo,
      redo,
      changes.length ? details : "",
    );
    this.#show = () => {
      undo.hidden = desk.draft !== after;
      redo.hidden = !after || desk.future.at(-1) !== after;
      stale.hidden = !after || !undo.hidden || !redo.hidden;
      late.hidden = Boolean(after) || !tuning.improved;
      this.#marks.show(desk.draft === after && details.hasAttribute("open") ? changes : []);
    };
    if (isApplied) apply(repriced(desk, start, paper.deck));
    this.#show();
  }

  /** A bar for each part of the rating. With two sets of marks, the first is shown as a tick. @param {Json[]} sets */
  #markBars(sets) {
    const rows = Object.entries(/** @type {Json} */ (this.#desk.stock.marks)).map(([key, { title, meaning }]) => {
      const percents = sets.map((marks) => Math.round(100 * marks[key]));
      const bar = html("span", { class: sets.length > 1 ? "bar compared" : "bar" });
      bar.style.setProperty("--before", `${percents[0]}%`);
      bar.style.setProperty("--now", `${percents.at(-1)}%`);
      return html("div", { title: meaning }, html("span", {}, title), bar, html("small", {}, percents.join(" → ")));
    });
    return html("div", { class: "bars" }, rows);
  }

  /** Findings or changes, numbered as on the sheet. One that is about icons leads to them. @param {Json[]} entries */
  #list(entries) {
    const stage = this.#stage;
    const items = entries.map(({ words, icons, level }, n) => {
      const about = { class: `finding numbered ${level ?? "change"}`, "data-number": n + 1 };
      const content = html("span", {}, words);
      if (!icons.length) return html("p", about, content);
      const [point, leave] = [() => stage.spotlight(icons), () => stage.spotlight([])];
      const pointing = { onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
      return button(content, () => stage.reveal(icons), { ...about, ...pointing });
    });
    return html("div", { class: "findings" }, items);
  }
}

/** @param {number[]} ratings One, or those before and after. */
function ratingLine(ratings) {
  const [now, before] = ratings.map(Math.round).reverse();
  const earlier = before !== undefined && html("span", {}, `${before} → `);
  return html("p", { class: "rating", role: "status" }, earlier, html("b", {}, now), " out of 100");
}
