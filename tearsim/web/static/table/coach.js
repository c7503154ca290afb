// The coach, when asked after a round: the one change that would have gained most, and the best found on that paper.

import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { _, ngettext, pgettext } from "../common/language.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";
import { shortcut, viewTools } from "../common/tools.js";
import { svg } from "../draw/art.js";
import { Board } from "../draw/board.js";
import { linePath } from "../draw/lines.js";
import { runJob } from "./requests.js";
import { titleOf } from "./view.js";

/**
 * @import { Paper, Point, Sheet } from "./view.js"
 * @typedef {{text: string, gain: number, paper: Paper, added: Point[][], dropped: Point[][]}} Change
 * @typedef {{played: Paper, best: Paper, beaten: boolean, solver: number, change: Change | null}} Coaching
 * @typedef {{label: string, text: string, paper: Paper, change?: Change}} Page
 */

/** @param {Coaching} coaching @param {string | null} name Null for this device's own player. */
function headline({ played, best, beaten, solver }, name) {
  const values = { name, score: played.total, best: beaten ? solver : best.total };
  if (name) return _("{name} scored {score}. The best that the coach found on this paper is {best}.", values);
  if (beaten) return _("You beat the coach! You scored {score}, and on its own it found {best}.", values);
  if (best.total === played.total) return _("You matched the coach: it found nothing better than {score}.", values);
  return _("You scored {score}. The best that the coach found on this paper is {best}.", values);
}

/** @param {Coaching} coaching @returns {Page[]} */
function pagesOf({ played, best, change }) {
  const pages = [];
  if (change) {
    const key = [
      change.added.length && _("Green is the new tear."),
      change.dropped.length && _("Red is the one to leave out."),
    ];
    const text = [change.text, ...key].filter(Boolean).join(" ");
    pages.push({ label: _("One change: +{gain}", { gain: change.gain }), text, paper: played, change });
    pages.push({
      label: _("After it"),
      text: ngettext("That makes {count} point.", "That makes {count} points.", change.paper.total),
      paper: change.paper,
    });
  }
  const text = _("These points are for this round alone, whatever they leave for later.");
  if (best.total > played.total)
    pages.push({ label: _("The best: {score}", { score: best.total }), text, paper: best });
  return pages.length ? pages : [{ label: "", text: _("No single change would have gained a point."), paper: played }];
}

/** @param {Sheet} sheet @param {{name: string, round: number}} whose @param {boolean} isMine */
export async function showCoach(sheet, whose, isMine) {
  const board = new Board(html("div", { class: "board", role: "img", "aria-label": _("The coach’s tears") }));
  board.keepLabel = pgettext("label on the kept piece", "keep");
  const summary = html("p", { class: "summary", role: "status" }, _("The coach is looking at the paper…"));
  const [tabs, advice, tools] = [html("div", { class: "segments" }), html("p", { class: "advice" }), viewTools(board)];
  const figure = html("div", { class: "on-wood" }, board.element);
  const dialog = openDialog(_("The coach"), "coach", summary, tabs, advice, figure, tools.node);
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
    const waiting = summary.textContent;
    const onProgress = (/** @type {string} */ progress) => summary.replaceChildren(`${waiting} ${progress}`);
    const found = await runJob("coach", whose, onProgress, () => dialog.open);
    if (!found) return;
    const pages = pagesOf(found);
    summary.textContent = headline(found, isMine ? null : titleOf(whose.name));
    summary.classList.toggle("beaten", found.beaten);
    board.setSheet(sheet);
    show(pages, pages[0]);
  } catch (refusal) {
    summary.textContent = /** @type {Error} */ (refusal).message;
  }
}
