// The notebook widget: the table's board, cards and verdicts in a shadow root. The kernel owns the tears.
// widget_model.py joins this file and those that it imports into one module.
import { button } from "../common/button.js";
import { freshId } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { soundButton, tearingSound } from "../draw/sound.js";
import { TearTool } from "../draw/tearing.js";
import { backLegend, cardNode } from "../common/cards.js";
import { html } from "../common/page.js";
import { counted, fill } from "../common/parts.js";
import { shortcut, viewTools } from "../common/tools.js";
import { verdictList } from "../common/verdicts.js";

const PREVIEW_GAP = 120; // milliseconds
const PATIENCE = 1500;

class WidgetView {
  #model;
  #board = new Board(html("div", { role: "img", "aria-label": "The sheet. Drag to tear it." }), { wheelNeedsCtrl: true });
  #tools = viewTools(this.#board);
  #undo = button("Undo", () => this.#ask("undo"), { title: "Undo (Z)", "aria-keyshortcuts": "Z" });
  #clear = button("Clear", () => this.#ask("clear"));
  #total = html("h2", { class: "total" });
  #verdicts = html("div");
  #caption = html("div", { class: "caption", role: "status" });
  #picked = null;
  /** Strokes that the kernel has yet to answer, as lines by id. */
  #pending = new Map();
  #waiting;
  /** Gives the stroke under the pointer. `#preview` is the last question about it, one at a time. */
  #drawing = null;
  #preview = null;
  #listeners = { "change:_paper": () => this.#showPaper(), "msg:custom": (reply) => this.#hear(reply) };

  constructor(model, root) {
    this.#model = model;
    const [board, { sheet, cards }] = [this.#board, model.get("_box")];
    const face = html("div", { class: "face" });
    const bar = html("div", { class: "bar" }, this.#tools.node, html("div", { class: "tools" }, soundButton("Sound"), this.#undo, this.#clear));
    const quests = html("div", { class: "card-grid" }, cards.map((card) => cardNode(sheet, card)));
    const side = html("div", { class: "side" }, quests, backLegend(sheet), html("section", { class: "panel" }, this.#total, this.#verdicts));
    const middle = html("div", { class: "middle" }, board.element, face, this.#caption);
    root.append(html("style", {}, model.get("_styles")), html("div", { class: "widget", onclick: () => tearingSound.ready(), onkeydown: (event) => this.#key(event) }, middle, bar, side));
    board.element.addEventListener("ts-view", () => (face.textContent = board.side === "back" ? "Back" : ""));
    board.element.addEventListener("contextmenu", (event) => event.stopPropagation()); // the right button pans
    board.showAttached = true;
    board.setSheet(sheet);
    board.tool = new TearTool(board, { onTear: (tear) => this.#tear(tear), onDraw: (getTear) => this.#follow(getTear) });
    for (const [name, listener] of Object.entries(this.#listeners)) model.on(name, listener);
    this.#showPaper();
  }

  close() {
    for (const [name, listener] of Object.entries(this.#listeners)) this.#model.off(name, listener);
    clearTimeout(this.#waiting);
    this.#board.destroy();
  }

  /** Plain keys stay here: in a notebook, Z would bring back a cell and X would cut one. Shift+Enter still runs on. */
  #key(event) {
    const key = shortcut(event);
    if (!key || key === "escape" || (key === "enter" && event.shiftKey)) return;
    event.stopPropagation();
    if (key === "z") this.#undo.click();
    this.#tools.press(key);
  }

  /** Gives the question's id, or null if there is no kernel to ask. */
  #ask(ask, tear = {}) {
    const id = freshId();
    try {
      this.#model.send({ ask, id, ...tear });
      return id;
    } catch {
      this.#say("The kernel has stopped. Run the cells again for a new sheet.", "bad");
      return null;
    }
  }

  #tear(tear) {
    const id = this.#ask("tear", tear);
    if (!id) return;
    this.#pending.set(id, this.#board.frontLine(tear));
    this.#board.setPending([...this.#pending.values()]);
    clearTimeout(this.#waiting);
    this.#waiting = setTimeout(() => this.#pending.size && this.#say("Waiting for the kernel. Is it busy, or has it stopped?"), PATIENCE);
  }

  #follow(getTear) {
    if (getTear && !this.#drawing && !this.#pending.size) this.#say("");
    this.#drawing = getTear;
    if (getTear) return void (this.#preview ?? this.#askForPreview());
    this.#preview = null;
    if (!this.#pending.size) this.#showVerdicts();
  }

  #askForPreview() {
    this.#preview = { getTear: this.#drawing, id: this.#ask("preview", this.#drawing()) };
  }

  /** Every view of one widget hears every reply, and knows its own by the id. */
  #hear({ id, preview, refusal }) {
    if (this.#pending.delete(id)) {
      this.#board.setPending([...this.#pending.values()]);
      this.#showVerdicts();
      this.#say(`Not torn: ${refusal}`, "bad");
    } else if (id === this.#preview?.id) {
      if (preview) this.#list(preview, " if you let go");
      setTimeout(() => id === this.#preview?.id && this.#previewAgain(), PREVIEW_GAP);
    }
  }

  #previewAgain() {
    if (this.#drawing === this.#preview.getTear) this.#preview = null;
    else this.#askForPreview();
  }

  #showPaper() {
    const paper = this.#model.get("_paper");
    this.#pending.delete(paper.stroke);
    this.#picked = null;
    this.#board.settle(paper, [...this.#pending.values()]);
    // Not `disabled`: a button that turned so under the focus would hand the keyboard back to the notebook.
    this.#undo.ariaDisabled = String(!paper.undo);
    this.#clear.ariaDisabled = String(!paper.tears);
    this.#say(this.#board.attached ? `Still attached by ${Math.ceil(this.#board.attached)} mm. Tear on from the ring.` : "");
    this.#showVerdicts();
  }

  #showVerdicts() {
    const paper = this.#model.get("_paper");
    this.#list(paper);
    if (!paper.tears) fill(this.#verdicts, html("p", { class: "faint" }, "Drag around a quest’s icons to tear them out."));
  }

  #list({ total, pieces }, proviso = "") {
    const pick = (index) => {
      this.#picked = index === this.#picked ? null : index;
      this.#board.highlight(this.#picked);
      this.#showVerdicts();
    };
    this.#total.textContent = counted(total, "point") + proviso;
    fill(this.#verdicts, verdictList(this.#board.sheet, pieces, proviso ? null : this.#picked, pick));
  }

  #say(text, tone = "") {
    this.#caption.textContent = text;
    this.#caption.dataset.tone = tone;
  }
}

export default {
  render({ model, el }) {
    const host = el.appendChild(html("div", { class: "tearsim-widget" }));
    const view = new WidgetView(model, host.attachShadow({ mode: "open" }));
    return () => {
      view.close();
      host.remove();
    };
  },
};
