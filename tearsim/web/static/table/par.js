// Par: the solver's tears beside the player's own.
import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { Board } from "../draw/board.js";
import { html } from "../common/page.js";
import { counted, fill } from "../common/parts.js";
import { shortcut, viewTools } from "../common/tools.js";
import { insist, pause } from "./link.js";

const ASK_SECONDS = 0.4;

/** `yours(index)` gives the player's paper in a round, and `question` is the route and options that ask for par. */
async function compare(sheet, title, yours, question, { isGame = false } = {}) {
  const boards = [0, 1].map(() => new Board(html("div", { class: "board", role: "img" })));
  const captions = boards.map(() => html("figcaption"));
  const [tabs, remark] = [html("div", { class: "row" }), html("p", { class: "remark", role: "status" })];
  const tools = viewTools(...boards);
  const figures = boards.map((board, n) => html("figure", {}, captions[n], board.element));
  const dialog = openDialog("Par", "par", remark, html("div", { class: "pair" }, figures), html("div", { class: "row foot" }, tools.node, tabs));
  dialog.addEventListener("keydown", (event) => tools.press(shortcut(event)));
  dialog.addEventListener("close", () => boards.forEach((board) => board.destroy()));
  boards.forEach((board, n) => {
    board.element.setAttribute("aria-label", n ? "The solver’s pieces" : "The player’s pieces");
    board.setSheet(sheet);
  });
  let par = null;

  async function show(index) {
    const papers = [await yours(index), par?.rounds[index]];
    papers.forEach((paper, n) => {
      boards[n].setResult(paper);
      fill(captions[n], [html("bdi", {}, n ? "Par" : title), paper ? `: ${counted(paper.total, "point")}` : ": …", isGame && html("small", {}, ` in round ${index + 1}`)]);
    });
    const tab = (_, n) => button(`Round ${n + 1}`, () => show(n), { "aria-pressed": String(n === index) });
    fill(tabs, par?.rounds.length > 1 && par.rounds.map(tab));
  }

  try {
    await show(0);
    while (dialog.open && !par) {
      const answer = await insist(...question, () => dialog.open);
      par = answer?.found;
      if (answer) remark.textContent = par ? par.text : `Looking for the best tears… ${Math.round(100 * answer.progress)}%`;
      await (par ? show(0) : pause(ASK_SECONDS));
    }
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    remark.textContent = `No par: ${refusal.message}`;
  }
}

export function showGamePar(sheet, table, name) {
  const yours = (index) => insist("paper", { query: { name, round: index + 1 } });
  compare(sheet, table.seats.length > 1 ? name : "You", yours, ["par/game", { body: { name } }], { isGame: true });
}

export function showPracticePar(sheet, state, paper) {
  compare(sheet, "You", () => paper, ["par/practice", { body: state }]);
}
