// The Balance tab: the draft's rating with its findings, and tuning it.

import { html, saveAs } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { post } from "./api.js";
import { BalanceMarks } from "./balance-marks.js";
import { attempt, button, choice, field, numberBox, sign, tick, tickBox } from "./controls.js";
import { withDeck } from "./edits.js";
import { anySeed } from "./generating.js";
import { playDraft } from "./playing.js";
import { openPrint } from "./printing.js";
import { fileStem } from "./uploads.js";

/** @import { Desk, Draft, Json } from "./types.js" */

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

/** @type {(words: string) => HTMLElement} */
const note = (words) => html("p", { class: "faint" }, words);

export class BalanceTab {
  #desk;
  #stage;
  #marks;
  #effort = /** @type {HTMLSelectElement} */ (choice(EFFORTS, "0.6"));
  #only = /** @type {HTMLSelectElement} */ (choice(SCOPES));
  #lockPicked = /** @type {HTMLInputElement} */ (tickBox());
  #lockedCards = /** @type {HTMLSelectElement} */ (html("select", { multiple: true, size: 4 }));
  #hand;
  #length;
  #controls;
  #bar = /** @type {HTMLProgressElement} */ (html("progress", { max: 1, "aria-label": "Progress" }));
  #doing = html("h2", {});
  #remark = note("");
  #cancel = button("Cancel", () => this.#stop());
  #meanwhile = note("Cancel keeps the best found so far. You can look at the other tabs meanwhile.");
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
  #isCancelled = false;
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
    const options = html(
      "div",
      { class: "stack" },
      html("div", { class: "pair" }, field("Hand", this.#hand), field("Tearing a round, mm", this.#length)),
      html("div", { class: "pair" }, field("Tuning may change", this.#only), field("Effort", this.#effort)),
      field("Cards whose points stay", this.#lockedCards),
      tick("The picked icons stay as they are", this.#lockPicked),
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
    desk.on("cards", () => {
      const locked = this.#locked;
      const options = desk.cards.map(({ id, name }) => new Option(name, id, false, locked.includes(id)));
      this.#lockedCards.replaceChildren(...options);
    });
    desk.on("made", () => {
      if (!desk.made) return;
      if (desk.made.preset === "kids") this.#hand.value = "child";
      this.#only.value = desk.made.invent ? "" : "layout"; // points that the designer wrote stay
      this.#tune();
    });
  }

  get #locked() {
    return [...this.#lockedCards.selectedOptions].map(({ value }) => value);
  }

  #stop() {
    this.#isCancelled = true;
    this.#cancel.ariaBusy = "true";
  }

  /**
   * Run a job on the draft, showing its progress. Resolves to its result, or to nothing if it was refused.
   * @type {(route: string, title: string, options: Json) => Promise<Json | undefined>}
   */
  async #run(route, title, options) {
    if (!this.#running.hidden || !this.#length.reportValidity()) return;
    const body = { draft: this.#desk.sent, hand: this.#hand.value, length: this.#length.valueAsNumber, ...options };
    /** @param {boolean} isRunning */
    const showRunning = (isRunning) => {
      [this.#running.hidden, this.#controls.hidden, this.#outcome.hidden] = [!isRunning, isRunning, isRunning];
    };
    [this.#isCancelled, this.#cancel.ariaBusy, this.#bar.value] = [false, null, 0];
    [this.#doing.textContent, this.#remark.textContent, this.#problem.textContent] = [title, "Starting", ""];
    this.#meanwhile.hidden = route !== "tune";
    showRunning(true);
    const follow = async () => {
      const { job } = await post(route, body);
      for (;;) {
        const { result, fraction, remark } = await post("poll", { job, cancel: this.#isCancelled });
        if (result) return result;
        [this.#bar.value, this.#remark.textContent] = [fraction, remark && titled(remark)];
      }
    };
    const result = await attempt(follow, (words) => {
      if (!this.#isCancelled) this.#problem.textContent = words;
    });
    showRunning(false);
    return result;
  }

  async #rate() {
    const { draft } = this.#desk;
    const report = await this.#run("rate", "Playing every deal", { effort: RATING_EFFORT });
    if (!report) return;
    const stale = html("p", { class: "finding warning" }, "The game has changed since. Rate it again.");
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

  async #tune() {
    const desk = this.#desk;
    const before = desk.draft;
    const lock = [...this.#locked, ...(this.#lockPicked.checked ? desk.pickedIcons.map(({ id }) => id) : [])];
    const options = { effort: Number(this.#effort.value), only: this.#only.value || null, lock, seed: anySeed() };
    const tuning = await this.#run("tune", "Tuning the game", options);
    if (!tuning) return;
    const { icons, stencils, looks, paper } = tuning.draft;
    /** @type {(draft: Draft) => Draft} */
    const tuned = (draft) => {
      const kinds = { ...paper.kinds, ...draft.paper.kinds };
      const merged = {
        ...draft,
        icons,
        stencils,
        looks: { ...draft.looks, ...looks },
        paper: { ...draft.paper, kinds },
      };
      return withDeck(merged, paper.deck);
    };
    /** @type {Draft | null} */
    let after = null;
    const apply = () => {
      after = tuned(desk.draft);
      desk.change(after);
    };
    /** @type {Json[]} */
    const changes = tuning.changes.map((/** @type {Json} */ one) => ({
      ...one,
      words: one.text,
      icons: one.icon ? [one.icon] : [],
    }));
    const undo = button([sign("undo"), "Undo the tuning"], () => desk.undo());
    const redo = button([sign("redo"), "Redo the tuning"], () => desk.redo());
    const late = button("You changed the game meanwhile. Put the tuned icons and cards in place of yours.", apply, {
      class: "finding remedy",
    });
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
      html("div", { class: "pair" }, play, print),
      isRated ? this.#markBars(stages.map((when) => tuning.marks[when])) : "",
      undo,
      redo,
      changes.length ? details : "",
    );
    this.#show = () => {
      undo.hidden = desk.draft !== after;
      redo.hidden = !after || desk.future.at(-1) !== after;
      late.hidden = Boolean(after) || !tuning.improved;
      this.#marks.show(desk.draft === after && details.hasAttribute("open") ? changes : []);
    };
    // Only edits that the tuned game would overwrite stand in its way.
    const parts = /** @type {const} */ (["icons", "given"]);
    const isSame = parts.every((key) => desk.draft[key] === before[key]) && desk.draft.paper.deck === before.paper.deck;
    if (tuning.improved && isSame) apply();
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
