// The score sheet, and the list of who is doing what.
import { button } from "../common/button.js";
import { html } from "../common/page.js";
import { handWords } from "./choices.js";

const ROUNDS = [1, 2, 3];

function who(seat) {
  return [html("bdi", {}, seat.name), seat.hand && html("small", {}, handWords(seat.hand)), seat.left && html("small", {}, "left")];
}

export function roster(table, doing) {
  const status = (seat) => (seat.offline ? "offline" : doing(seat));
  const row = (seat) => html("li", { class: seat.mine ? "mine" : "", "data-status": status(seat) }, html("bdi", {}, seat.name), html("small", {}, status(seat)));
  return html("ul", { class: "chips roster", "aria-label": "Players" }, table.seats.filter((seat) => !seat.left).map(row));
}

/** Leaders first. With `onPick(name, round)`, each score is a button that shows its pieces; `shown` is pressed. */
export function scoreSheet(table, { shown, onPick } = {}) {
  const cell = (seat, round) => {
    const played = seat.rounds[round - 1];
    if (!played) return html("td", {}, "·");
    const score = [String(played.score), played.goal > 0 && html("sup", { title: `With ${played.goal} for the goal` }, "★")];
    const isShown = shown?.name === seat.name && shown.round === round;
    const attributes = { key: `${round} ${seat.name}`, class: "quiet", "aria-pressed": String(isShown) };
    attributes["aria-label"] = `${seat.name}, round ${round}: ${played.score}. Show the pieces`;
    return html("td", {}, onPick ? button(score, () => onPick(seat.name, round), attributes) : score);
  };
  const row = (seat) =>
    html(
      "tr",
      { class: table.seats.length > 1 && table.winners.includes(seat.name) ? "winner" : "" },
      html("th", { scope: "row" }, who(seat)),
      ROUNDS.map((round) => cell(seat, round)),
      html("td", { class: "total" }, seat.total),
    );
  const ranked = [...table.seats].sort((a, b) => b.total - a.total || (b.rounds[2]?.score ?? 0) - (a.rounds[2]?.score ?? 0));
  const head = html("tr", {}, ["Round", ...ROUNDS, "Total"].map((title) => html("th", { scope: "col" }, title)));
  const sheet = html("table", { "aria-label": "Score sheet" }, html("thead", {}, head), html("tbody", {}, ranked.map(row)));
  return html("section", { class: "panel score-sheet" }, sheet);
}
