// The Balance tab: the draft's rating with its findings, and tuning it. The running job and the results are in
// `desk.kept`, as "job", "rating" and "tuning", so any tab that has the work can go on with them.

import { button } from "../common/button.js";
import { ask, html, Refusal, saveAs } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { post } from "./api.js";
import { BalanceMarks } from "./balance-marks.js";
import { choice, field, numberBox, sign, tick, tickBox } from "./controls.js";
import { keepBoxes } from "./forms.js";
import { anySeed } from "./generating.js";
import { playDraft } from "./playing.js";
import { openPrint } from "./printing.js";
import { hasMovedIcons, playSignature, withTuning } from "./tuned.js";
import { fileStem } from "./uploads.js";

/** @import { Desk, Draft, Json } from "./types.js" */
/** @typedef {{route: "rate" | "tune", start: Draft, options: Json, id?: string, unfinished: true}} Job */

const EFFORTS = [
  ["0.2", "Quick"],
  ["0.5", "Usual"],
  ["2", "Thorough"],
];
const SCOPES = [
  ["", "Everything"],
  ["points", "Only points"],
  ["layout", "Only icons"],
];
const RETRY_SECONDS = 2;
const TITLES = { rate: "Playing whole games", tune: "Tuning the game" };

/** @type {(words: string) => HTMLElement} */
const note = (words) => html("p", { class: "faint" }, words);

const staleLine = () => html("p", { class: "finding warning" }, "The game has changed since. Rate it again.");

export class BalanceTab {
  #desk;
  #stage;
  #marks;
  #effort = /** @type {HTMLSelectElement} */ (choice(EFFORTS, "0.5"));
  #only = /** @type {HTMLSelectElement} */ (choice(SCOPES));
  #lockPicked = /** @type {HTMLInputElement} */ (tickBox());
  /** The ids of the cards whose points stay. @type {Set<string>} */
  #locked;
  #hand;
  #length;
  #controls;
  #bar = /** @type {HTMLProgressElement} */ (html("progress", { max: 1, "aria-label": "Progress" }));
  #doing = html("h2", {});
  #remark = note("");
  #cancel = button("Cancel", () => this.#stop());
  #meanwhile = note("Cancel keeps the best found so far. You can edit meanwhile, or close the tab and come back.");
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
  #isStopping = false;
  /** Each brings a part of the outcome up with the draft. @type {(() => void)[]} */
  #updates = [];

  /**
   * @param {Desk} desk
   * @param {Json} stage
   */
  constructor(desk, stage) {
    this.#desk = desk;
    this.#stage = stage;
    this.#locked = new Set(desk.kept["locked cards"]);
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
    this.node = html("div", { class: "stack" }, this.#controls, this.#running, this.#problem, this.#outcome);
    desk.on("draft", () => this.#update());
    desk.on("picked draft", () => {
      pickedCount.textContent = `(${desk.pickedIcons.length || "none"} picked)`;
    });
    desk.on("cards", () => {
      const priced = desk.cards.filter(({ quests }) => quests?.length);
      cardTicks.replaceChildren(...priced.map(({ id, name }) => tick(name, this.#lockBox(id))));
    });
    desk.on("made", () => {
      if (!desk.made) return;
      this.#only.value = desk.made.invent ? "" : "layout"; // points that the designer wrote stay
      desk.keep("tuning", undefined);
      this.#tune();
    });
    keepBoxes(desk, "balance", options);
    this.#showOutcome();
    if (desk.kept.job) this.#follow(desk.kept.job);
  }

  /** @param {string} id */
  #lockBox(id) {
    const box = /** @type {HTMLInputElement} */ (tickBox(this.#locked.has(id)));
    box.addEventListener("change", () => {
      this.#locked[box.checked ? "add" : "delete"](id);
      this.#desk.keep("locked cards", [...this.#locked]);
    });
    return box;
  }

  #stop() {
    this.#isStopping = true;
    this.#remark.textContent = "Stopping";
  }

  #rate() {
    this.#start("rate", {});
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
    const hand = { hand: this.#hand.value, length: this.#length.valueAsNumber };
    /** @type {Job} */
    const job = { route, start: this.#desk.draft, options: { ...hand, ...options }, unfinished: true };
    this.#desk.keep("job", job);
    this.#follow(job);
  }

  /** A job's result. It is ordered first if it has no id, and stopped if another takes its place. @param {Job} job */
  async #result(job) {
    const desk = this.#desk;
    const isWanted = () => desk.kept.job?.options === job.options;
    const { paper, icons, stencils, given } = job.start;
    const id = job.id ?? (await post(job.route, { draft: { paper, icons, stencils, given }, ...job.options })).job;
    if (isWanted()) desk.keep("job", { ...job, id });
    for (let isStopped = false; ; ) {
      try {
        if (!isStopped && (this.#isStopping || !isWanted())) isStopped = Boolean(await post(`jobs/${id}/stop`, {}));
        if (!isWanted()) return null;
        const { state, result, fraction = 0, remark, ahead } = await ask(`api/jobs/${id}`);
        if (state === "done") return { ...result, id };
        const words =
          state === "waiting" ? `Waiting, with ${counted(ahead, "job")} ahead` : titled(remark || "starting");
        if (isWanted()) [this.#bar.value, this.#remark.textContent] = [fraction, isStopped ? "Stopping" : words];
      } catch (error) {
        if (!(error instanceof Refusal && ["offline", "busy"].includes(error.code))) throw error;
        if (this.#isStopping) throw error;
        this.#remark.textContent = error.message;
        await new Promise((resolve) => setTimeout(resolve, RETRY_SECONDS * 1000));
      }
    }
  }

  /** Show a job's progress and then its result, in place of any job before it. @param {Job} job */
  async #follow(job) {
    const desk = this.#desk;
    /** @param {boolean} isRunning */
    const showRunning = (isRunning) => {
      [this.#running.hidden, this.#controls.hidden, this.#outcome.hidden] = [!isRunning, isRunning, isRunning];
    };
    [this.#isStopping, this.#bar.value, this.#problem.textContent] = [false, 0, ""];
    [this.#doing.textContent, this.#remark.textContent] = [TITLES[job.route], "Starting"];
    this.#meanwhile.hidden = job.route !== "tune";
    showRunning(true);
    const result = await this.#result(job).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return error;
    });
    if (desk.kept.job?.options !== job.options) return;
    if (result instanceof Refusal) this.#problem.textContent = this.#isStopping ? "" : result.message;
    else if (job.route === "rate") {
      desk.keep("rating", { ...result, about: playSignature(desk, job.start) });
      if (!desk.kept.tuning?.unfinished) desk.keep("tuning", undefined);
    } else {
      const about = playSignature(desk, result.improved ? result.draft : job.start);
      desk.keep("tuning", { ...result, start: job.start, about, unfinished: result.improved });
      desk.keep("rating", undefined);
      // Only edited icons stand in the way of the tuned game.
      if (result.improved && !hasMovedIcons(desk, job.start)) this.#takeTuning();
    }
    desk.keep("job", undefined);
    showRunning(false);
    this.#showOutcome();
  }

  #takeTuning() {
    const desk = this.#desk;
    const { tuning } = desk.kept;
    desk.change({ ...withTuning(desk, tuning.start, tuning.draft), tuning: tuning.id });
    desk.keep("tuning", { ...tuning, unfinished: false });
  }

  #update() {
    for (const update of this.#updates) update();
  }

  #showOutcome() {
    const { rating, tuning } = this.#desk.kept;
    const parts = [tuning && this.#tuningPart(tuning), rating && this.#ratingPart(rating)].filter(Boolean);
    const introduction = [
      note("A rating has bots play whole games, and marks on the sheet what is out of balance."),
      note("Tuning reprices the cards, and swaps and moves icons. It takes a minute or two."),
    ];
    this.#outcome.replaceChildren(...(parts.length ? parts.map(({ node }) => node) : introduction));
    this.#updates = parts.map(({ update }) => update);
    this.#marks.show([]);
    this.#update();
  }

  /** @param {Json} report */
  #ratingPart(report) {
    const desk = this.#desk;
    const [stale, rating] = [staleLine(), ratingLine([report.rating], report.error)];
    /** @type {Json[]} */
    const advice = report.advice;
    const download = () => saveAs(new Blob([report.html], { type: "text/html" }), `${fileStem(desk)}-balance.html`);
    const node = html(
      "div",
      { class: "stack" },
      stale,
      rating,
      html("p", {}, report.verdict),
      this.#markBars([report.marks]),
      html("h2", {}, advice.length ? counted(advice.length, "finding") : "Nothing to fix"),
      this.#list(advice.map((one) => ({ ...one, words: [one.finding, html("small", {}, one.remedy)] }))),
      this.#actionButtons(advice),
      button("Download the full report", download, { class: "link" }),
    );
    const update = () => {
      stale.hidden = playSignature(desk, desk.draft) === report.about;
      rating.hidden = !stale.hidden;
      this.#marks.show(advice);
    };
    return { node, update };
  }

  /** A button for each different thing that the findings suggest running. @param {Json[]} advice */
  #actionButtons(advice) {
    const actions = new Map(
      advice.filter(({ action }) => action).map(({ action }) => [JSON.stringify(action), action]),
    );
    return [...actions.values()].map(({ command, only, length }) => {
      const scope = SCOPES.find(([key]) => key === (only ?? ""))?.[1].toLowerCase();
      const run = () => {
        if (command === "tune") this.#only.value = only ?? "";
        else this.#length.value = length;
        return command === "tune" ? this.#tune() : this.#rate();
      };
      const words = command === "tune" ? `Tune ${scope}` : `Rate it with ${length} mm of tearing a round`;
      return button(words, run, { class: "finding remedy" });
    });
  }

  /** @param {Json} tuning */
  #tuningPart(tuning) {
    const desk = this.#desk;
    /** @type {Json[]} */
    const changes = tuning.changes.map((/** @type {Json} */ one) => ({
      ...one,
      words: one.text,
      icons: one.icon ? [one.icon] : [],
    }));
    /** @type {(change: () => void) => () => void} */
    const thenShow = (change) => () => {
      change();
      this.#showOutcome();
    };
    const offer = "You changed the icons meanwhile. Put the tuned icons and points in place of yours.";
    const waiting = tuning.unfinished && [
      button(
        offer,
        thenShow(() => this.#takeTuning()),
        { class: "finding remedy" },
      ),
      button(
        "Discard the tuning",
        thenShow(() => desk.keep("tuning", undefined)),
        { class: "link" },
      ),
    ];
    const undo = button([sign("undo"), "Undo the tuning"], () => desk.undo());
    const redo = button([sign("redo"), "Redo the tuning"], () => desk.redo());
    const stale = staleLine();
    const play = button("Play this", () => playDraft(desk));
    const print = button("Print the game…", () => openPrint(desk));
    const summary = html("summary", {}, `Show the ${counted(changes.length, "change")}`);
    const details = html("details", { ontoggle: () => this.#update() }, summary, this.#list(changes));
    const stages = tuning.improved ? ["before", "after"] : ["before"];
    const advice = html(
      "div",
      { class: "findings" },
      tuning.advice.map((/** @type {Json} */ { finding, remedy }) =>
        html("p", { class: "finding warning" }, html("span", {}, finding, html("small", {}, remedy))),
      ),
    );
    const isRated = tuning.before !== null;
    const rating = html(
      "div",
      { class: "stack" },
      isRated &&
        ratingLine(
          stages.map((when) => tuning[when]),
          tuning.error,
        ),
      note(tuning.summary),
    );
    const node = html(
      "div",
      { class: "stack" },
      rating,
      waiting,
      stale,
      html("div", { class: "pair" }, play, print),
      advice,
      isRated && this.#markBars(stages.map((when) => tuning.marks[when])),
      undo,
      redo,
      changes.length > 0 && details,
    );
    /** @type {(draft?: Draft) => boolean} */
    const hasIt = (draft) => draft?.tuning === tuning.id;
    const update = () => {
      undo.hidden = !hasIt(desk.draft) || !desk.past.length || hasIt(desk.past.at(-1));
      redo.hidden = hasIt(desk.draft) || !hasIt(desk.future.at(-1));
      stale.hidden = tuning.unfinished || !redo.hidden || playSignature(desk, desk.draft) === tuning.about;
      rating.hidden = advice.hidden = !stale.hidden; // they are about another game
      this.#marks.show(!undo.hidden && details.hasAttribute("open") ? changes : []);
    };
    return { node, update };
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

/** @type {(ratings: number[], error: number) => HTMLElement} `ratings` is one, or those before and after. */
function ratingLine(ratings, error) {
  const [now, before] = ratings.map(Math.round).reverse();
  const earlier = before !== undefined && html("span", {}, `${before} → `);
  return html(
    "p",
    { class: "rating", role: "status" },
    earlier,
    html("b", {}, now),
    ` ± ${Math.round(error)} out of 100`,
  );
}
