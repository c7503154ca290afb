// Par: the solver's tears beside the player's own.
import { titleOf } from "./view.js";
import { runJob } from "./requests.js";
import { _, pgettext } from "../common/language.js";
import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { Board } from "../draw/board.js";
import { html } from "../common/page.js";
import { fill, pointWords } from "../common/parts.js";
import { shortcut, viewTools } from "../common/tools.js";
import { insist } from "./link.js";

/** `yours(index)` gives the player's paper in a round, and `question` is the route and body that ask for par. */
async function compare(sheet, title, yours, question, { isGame = false } = {}) {
  const boards = [0, 1].map(() => new Board(html("div", { class: "board", role: "img" })));
  const captions = boards.map(() => html("figcaption"));
  const [tabs, remark] = [html("div", { class: "row" }), html("p", { class: "remark", role: "status" })];
  const tools = viewTools(...boards);
  const figures = boards.map((board, n) => html("figure", {}, captions[n], board.element));
  const dialog = openDialog(_("Par"), "par", remark, html("div", { class: "pair" }, figures), html("div", { class: "row foot" }, tools.node, tabs));
  dialog.addEventListener("keydown", (event) => tools.press(shortcut(event)));
  dialog.addEventListener("close", () => boards.forEach((board) => board.destroy()));
  boards.forEach((board, n) => {
    board.element.setAttribute("aria-label", n ? _("The solver’s pieces") : _("The player’s pieces"));
    board.keepLabel = pgettext("label on the kept piece", "keep");
    board.setSheet(sheet);
  });
  let par = null;

  async function show(index) {
    const papers = [await yours(index), par?.rounds[index]];
    papers.forEach((paper, n) => {
      boards[n].setResult(paper);
      fill(captions[n], [html("bdi", {}, n ? _("Par") : title), paper ? `: ${pointWords(paper.total)}` : ": …", isGame && html("small", {}, " ", _("Round {round}", { round: index + 1 }))]);
    });
    const tab = (_round, n) => button(_("Round {round}", { round: n + 1 }), () => show(n), { "aria-pressed": String(n === index) });
    fill(tabs, par?.rounds.length > 1 && par.rounds.map(tab));
  }

  try {
    await show(0);
    const onProgress = (progress) => (remark.textContent = `${_("Looking for the best tears…")} ${progress}`);
    onProgress("");
    par = await runJob(...question, onProgress, () => dialog.open);
    if (!par) return;
    remark.textContent = par.text;
    await show(0);
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    remark.textContent = refusal.message;
  }
}

export function showGamePar(sheet, table, name) {
  const yours = (index) => insist("paper", { query: { name, round: index + 1 } });
  compare(sheet, table.seats.length > 1 ? titleOf(name) : _("You"), yours, ["par/game", { name }], { isGame: true });
}

export function showPracticePar(sheet, state, paper) {
  compare(sheet, _("You"), () => paper, ["par/practice", state]);
}
