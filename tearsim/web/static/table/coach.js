// The coach, when asked after a round: the one change that would have gained most, and the best found on that paper.

import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { counted, fill, titled } from "../common/parts.js";
import { shortcut, viewTools } from "../common/tools.js";
import { svg } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { linePath } from "../draw/lines.js";
import { insist, pause } from "./link.js";

/**
 * @import { Paper, Point, Sheet } from "./view.js"
 * @typedef {{text: string, gain: number, paper: Paper, added: Point[][], dropped: Point[][]}} Change
 * @typedef {{played: Paper, best: Paper, beaten: boolean, solver: number, change: Change | null}} Coaching
 * @typedef {{label: string, text: string, paper: Paper, change?: Change}} Page
 */

const ASK_SECONDS = 0.4;

/** @param {Coaching} coaching @param {string} who */
function headline({ played, best, beaten, solver }, who) {
  const [yours, most] = [counted(played.total, "point"), counted(best.total, "point")];
  if (beaten) return `${who} beat the coach! ${who} tore ${yours}, and on its own it found ${solver}.`;
  if (best.total === played.total) return `${who} matched the coach: it found nothing better than ${yours}.`;
  return `${who} tore ${yours}. The best that the coach found on this paper is ${most}.`;
}

/** @param {Coaching} coaching @returns {Page[]} */
function pagesOf({ played, best, change }) {
  const pages = [];
  if (change) {
    const key = [
      change.added.length && "Green is the new tear.",
      change.dropped.length && "Red is the one to leave out.",
    ];
    const text = [change.text, ...key].filter(Boolean).join(" ");
    pages.push({ label: `One change: +${change.gain}`, text, paper: played, change });
    pages.push({ label: "After it", text: `That makes ${counted(change.paper.total, "point")}.`, paper: change.paper });
  }
  const text = "These points are for this round alone, whatever they leave for later.";
  if (best.total > played.total) pages.push({ label: `The best: ${best.total}`, text, paper: best });
  return pages.length ? pages : [{ label: "", text: "No single change would have gained a point.", paper: played }];
}

/** @param {Sheet} sheet @param {{name: string, round: number}} whose @param {boolean} isMine */
export async function showCoach(sheet, whose, isMine) {
  const board = new Board(html("div", { class: "board", role: "img", "aria-label": "The coach’s tears" }));
  const summary = html("p", { class: "summary", role: "status" }, "The coach is looking at the paper…");
  const [tabs, advice, tools] = [html("div", { class: "segments" }), html("p", { class: "advice" }), viewTools(board)];
  const figure = html("div", { class: "on-wood" }, board.element);
  const dialog = openDialog("The coach", "coach", summary, tabs, advice, figure, tools.node);
  dialog.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => tools.press(shortcut(event)));
  dialog.addEventListener("close", () => board.destroy());

  /** @param {Page[]} pages @param {Page} page */
  const show = (pages, page) => {
    board.letGo();
    board.setResult(page.paper);
    board.fitPaper();
    if (page.change) {
      const { added, dropped } = page.change;
      const lines = Object.entries({ dropped, halo: added, added });
      board.grip(
        0,
        svg("g", {}, ...lines.map(([key, line]) => svg("path", { class: `guide ${key}`, d: linePath(line) }))),
      );
    }
    const tab = (/** @type {Page} */ other) =>
      button(other.label, () => show(pages, other), { "aria-pressed": String(other === page) });
    fill(tabs, page.label && pages.map(tab));
    advice.textContent = page.text;
  };

  try {
    while (dialog.open) {
      const answer = await insist("coach", { body: whose }, () => dialog.open);
      if (answer?.found) {
        const pages = pagesOf(answer.found);
        summary.textContent = headline(answer.found, isMine ? "You" : whose.name);
        summary.classList.toggle("beaten", answer.found.beaten);
        board.setSheet(sheet);
        return show(pages, pages[0]);
      }
      if (answer) summary.textContent = `The coach is looking at the paper… ${Math.round(100 * answer.progress)}%`;
      await pause(ASK_SECONDS);
    }
  } catch (refusal) {
    summary.textContent = `${titled(/** @type {Error} */ (refusal).message)}.`;
  }
}
