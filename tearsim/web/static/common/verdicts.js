// Why each piece scores what it does.
import { ngettext, pgettext } from "./language.js";
import { token } from "./cards.js";
import { html } from "./page.js";

const MOST_TOKENS = 5;
const MOST_ROWS = 12;

function row(sheet, piece, index, picked, onPick) {
  const badge = piece.reason === "kept" ? pgettext("label on the kept piece", "keep") : piece.points ? `+${piece.points}` : "0";
  const isTooBig = piece.whole.length > MOST_TOKENS;
  const tokens = isTooBig ? piece.status !== "rest" && html("small", {}, ngettext("A piece with {count} icon", "A piece with {count} icons", piece.whole.length)) : piece.whole.map((name) => token(sheet, name));
  const attributes = { "data-key": `piece ${index}`, "aria-pressed": String(index === picked), onclick: () => onPick(index) };
  return html(
    "li",
    {},
    html(
      "button",
      { class: "verdict", "data-verdict": piece.points ? "scores" : piece.reason, ...attributes },
      html("b", {}, badge),
      html("span", {}, html("span", { class: "tokens" }, tokens), piece.message),
    ),
  );
}

/** Scoring pieces first, then the kept one, then the failures, and last what is left of the sheet. Scraps are only counted. */
export function verdictList(sheet, pieces, picked, onPick) {
  const matters = (piece) => piece.points || piece.reason === "kept";
  const rank = (index) => pieces[index].points || (pieces[index].reason === "kept" ? 0.5 : pieces[index].status === "rest" ? -1 : 0);
  const isBlank = (piece) => piece.status === "blank";
  const shown = [...pieces.keys()]
    .sort((a, b) => rank(b) - rank(a))
    .filter((index, place) => index === picked || matters(pieces[index]) || (place < MOST_ROWS && !isBlank(pieces[index])));
  const rest = pieces.length - shown.length;
  return html(
    "ul",
    { class: "verdicts" },
    shown.map((index) => row(sheet, pieces[index], index, picked, onPick)),
    rest > 0 && html("li", { class: "faint" }, ngettext("And {count} scrap worth nothing.", "And {count} scraps worth nothing.", rest)),
  );
}
