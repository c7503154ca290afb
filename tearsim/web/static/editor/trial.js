// The Test tab: tear the draft with chosen cards, or let the solver show its par.
import { soundButton } from "../draw/sound.js";
import { TearTool } from "../draw/tearing.js";
import { ask, html } from "../common/page.js";
import { counted } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { cardPicker } from "./cards.js";
import { button } from "../common/button.js";
import { attempt, tick, tickBox } from "./controls.js";
import { keepBoxes } from "./forms.js";
import { tearFileButtons } from "./tear-files.js";

const MOST_VERDICTS = 30;

export class Trial {
  #desk;
  #board;
  #picker;
  /** The tears before each change, for undo. */
  #past = [];
  /** The solver's answer, while the tears on the board are its own. */
  #par = null;
  /** Counts changes, so that an answer to an older question is dropped. */
  #revision = 0;
  #fromEdge = tickBox(true);
  /** Off at first, as in `tearsim score`. */
  #necksBreak = tickBox();
  #total = html("h2", { role: "status" });
  #verdicts = html("div", { class: "findings" });
  #undo = button("Undo tear", () => this.undo());
  #clear = button("Fresh sheet", () => this.#change([]));
  #parButton = button("Show par", () => attempt(() => this.#solve()), {
    class: "primary",
  });

  constructor(desk, board) {
    this.#desk = desk;
    this.#board = board;
    this.#picker = cardPicker(desk, () => this.#tear(this.#tears));
    this.#necksBreak.addEventListener("change", () => this.#tear(this.#tears));
    this.tool = new TearTool(board, {
      onTear: (tear) => {
        board.setPending([...board.pending, board.frontLine(tear)]);
        this.#change([...this.#tears, tear]);
      },
      fromEdge: () => this.#fromEdge.checked,
      onMisstart: () => toast("Start at an edge or an earlier tear."),
    });
    this.node = html(
      "div",
      { class: "stack" },
      this.#picker.node,
      tick("Tears start at an edge", this.#fromEdge),
      tick(`Necks under ${desk.stock.neck} mm break, as at the table`, this.#necksBreak),
      html("div", { class: "go-on" }, this.#parButton, soundButton("Sound")),
      html("div", { class: "pair" }, this.#undo, this.#clear),
      tearFileButtons(desk, () => this.#rules, (tears) => this.load(tears)),
      html("div", { class: "checks stack" }, this.#total, this.#verdicts),
    );
    keepBoxes(desk, "test", this.node);
    // Tears outlast edits, to show what those did to the score.
    desk.on("draft", () => this.#tear(this.#tears));
    desk.on("tab backgrounds", () => this.#tear(this.#tears, null, this.#par));
  }

  /** As a step that can be undone. */
  load(tears) {
    this.#desk.set("tab", "tear");
    return this.#change(tears);
  }

  undo() {
    this.#tear(this.#past.pop() ?? this.#tears.slice(0, -1));
  }

  get #tears() {
    return this.#desk.tears;
  }

  #change(tears, par = null) {
    this.#past.push(this.#tears);
    return this.#tear(tears, this.#tears, par);
  }

  get #rules() {
    return { cards: this.#picker.chosen(), neck: this.#necksBreak.checked ? this.#desk.stock.neck : 0 };
  }

  get #question() {
    return { draft: this.#desk.sentBare, ...this.#rules };
  }

  async #solve() {
    if (!this.#picker.chosen().length) return toast("Choose at least one card.");
    const asked = JSON.stringify(this.#question);
    const par = await ask("api/par", { body: this.#question });
    if (asked !== JSON.stringify(this.#question))
      return toast("The sheet or the cards changed meanwhile. Ask for par again.");
    await this.#change(par.tears, par);
  }

  /** Show these tears. If they are refused, go back to `fallback`. */
  async #tear(tears, fallback = null, par = null) {
    this.#par = par;
    if (tears !== this.#tears) this.#desk.set("tears", tears);
    this.#clear.disabled = !tears.length;
    this.#undo.disabled = !tears.length && !this.#past.length;
    const revision = ++this.#revision;
    if (this.#desk.tab !== "tear") return this.#board.setPending([]);
    if (!tears.length) return this.#show(null);
    let refusal;
    const result = await attempt(
      () => ask("api/tear", { body: { ...this.#question, tears } }),
      (words) => (refusal = words),
    );
    if (revision !== this.#revision) return;
    if (result) return this.#show(result);
    toast(refusal);
    if (fallback) this.undo();
    else this.#show(null);
  }

  #show(result) {
    const [board, par] = [this.#board, this.#par];
    const note = (words) => html("p", { class: "faint" }, words);
    board.showAttached = !par;
    board.settle(result, []);
    if (board.attached) toast(`Still attached by ${Math.ceil(board.attached)} mm. Tear on to the edge.`);
    this.#total.textContent = par
      ? `Par: ${counted(par.total, "point")}`
      : result
        ? counted(result.total, "point")
        : "Not torn yet";
    const verdict = (piece, n) =>
      html(
        "p",
        {
          class: `finding ${piece.points ? "fine" : "idle"}`,
          onpointerenter: () => board.highlight(n),
          onpointerleave: () => board.highlight(null),
        },
        piece.message,
      );
    const pieces = (result?.pieces ?? []).map((piece, n) => [piece, n]).filter(([piece]) => !par || piece.points);
    pieces.sort(([a], [b]) => b.points - a.points);
    this.#verdicts.replaceChildren(
      ...(par
        ? [note(parWords(par))]
        : result
          ? []
          : [note("Drag across the sheet to tear it. The draft itself stays whole.")]),
      ...pieces.slice(0, MOST_VERDICTS).map(([piece, n]) => verdict(piece, n)),
      ...(pieces.length > MOST_VERDICTS ? [note(`And ${counted(pieces.length - MOST_VERDICTS, "more piece")}.`)] : []),
    );
  }
}

function parWords({ total, bound, length, clearance, most_length: most }) {
  const found = total === bound ? "No plan can do better" : `The best found; no plan can beat ${bound}`;
  return `${found} with up to ${most} mm of tearing, ${clearance} mm clear of the icons. It takes ${Math.round(length)} mm.`;
}
