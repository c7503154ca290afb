// The score sheet, and the list of who is doing what.
import { _, pgettext } from "../common/language.js";
import { button } from "../common/button.js";
import { html } from "../common/page.js";
import { handWords } from "./choices.js";

const ROUNDS = [1, 2, 3];

export const statusWords = (status) =>
  ({
    ready: pgettext("a player is", "ready"),
    "not ready": pgettext("a player is", "not ready"),
    tearing: pgettext("a player is", "tearing"),
    done: pgettext("a player is", "done"),
    choosing: pgettext("a player is", "choosing"),
    offline: pgettext("a player is", "offline"),
    bot: pgettext("a player is", "bot"),
    ghost: pgettext("a player is", "replay"),
  })[status];

const byStanding = (a, b) => b.total - a.total || (b.rounds[2]?.score ?? 0) - (a.rounds[2]?.score ?? 0);
export const placeOf = (table, seat) => 1 + table.seats.filter((other) => byStanding(other, seat) < 0).length;

function who(seat) {
  return [html("bdi", {}, seat.title), seat.hand && html("small", {}, handWords(seat.hand)), seat.left && html("small", {}, pgettext("a player has", "left"))];
}

export function roster(table, doing) {
  const status = (seat) => (seat.offline ? "offline" : doing(seat));
  const row = (seat) => html("li", { class: seat.mine ? "mine" : "", "data-status": status(seat) }, html("bdi", {}, seat.title), html("small", {}, statusWords(status(seat))));
  return html("ul", { class: "chips roster", "aria-label": _("Players") }, table.seats.filter((seat) => !seat.left).map(row));
}

/** Leaders first. With `onPick(name, round)`, each score is a button that shows its pieces; `shown` is pressed. */
export function scoreSheet(table, { shown, onPick } = {}) {
  const cell = (seat, round) => {
    const played = seat.rounds[round - 1];
    if (!played) return html("td", {}, "·");
    const score = [String(played.score), played.goal > 0 && html("sup", { title: _("With {points} for the goal", { points: played.goal }) }, "★")];
    const isShown = shown?.name === seat.name && shown.round === round;
    const attributes = { key: `${round} ${seat.name}`, class: "quiet", "aria-pressed": String(isShown) };
    attributes["aria-label"] = _("{name}, round {round}: {score}. Show the pieces", { name: seat.title, round, score: played.score });
    return html("td", {}, onPick ? button(score, () => onPick(seat.name, round), attributes) : score);
  };
  const row = (seat) =>
    html(
      "tr",
      { class: table.seats.length > 1 && table.winners.includes(seat.name) ? "winner" : "" },
      html("th", { scope: "row", "data-place": table.seats.length > 4 && placeOf(table, seat) }, who(seat)),
      ROUNDS.map((round) => cell(seat, round)),
      html("td", { class: "total" }, seat.total),
    );
  const ranked = [...table.seats].sort(byStanding);
  const head = html("tr", {}, [_("Round"), ...ROUNDS, _("Total")].map((title) => html("th", { scope: "col" }, title)));
  const sheet = html("table", { "aria-label": _("Score sheet") }, html("thead", {}, head), html("tbody", {}, ranked.map(row)));
  return html("section", { class: "panel score-sheet" }, sheet);
}
