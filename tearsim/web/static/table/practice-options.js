// Choosing what to practise on, and taking the tears away as a file.
import { _ } from "../common/language.js";
import { openDialog } from "../common/dialog.js";
import { cardNode } from "../common/cards.js";
import { html, saveAs } from "../common/page.js";
import { fill } from "../common/parts.js";
import { boxFields, handField, paperFields, shelves, minuteWords } from "./choices.js";
import { select } from "./controls.js";
import { call } from "./link.js";

/** `current()` gives the `state`, the `sheet` and the `deck`'s cards; `apply(changes)` resolves once they are made. */
export function chooseCards(current, apply) {
  const fields = html("div", { class: "fields" });
  const change = (changes) => apply(changes).then(show);

  function show() {
    const { state, sheet, deck, rules } = current();
    const toggle = ({ id }) => change({ cards: deck.map((card) => card.id).filter((other) => state.cards.includes(other) !== (other === id)) });
    const cardButton = (card) =>
      cardNode(sheet, card, "button", { "aria-pressed": String(state.cards.includes(card.id)), "data-key": card.id, onclick: () => toggle(card) });
    const lengths = [2, 3, 4, 5].map((minutes) => [minutes, minuteWords(minutes)]);
    fill(fields, [
      boxFields(state, change, sheet),
      html("fieldset", {}, html("legend", {}, _("Cards in play")), html("div", { class: "card-grid" }, deck.map(cardButton))),
      paperFields(state, change, rules),
      state.meter && select(_("Meter as for a round of"), lengths, state.minutes, (minutes) => change({ minutes })),
      handField(state.hand, (hand) => change({ hand })),
    ]);
  }

  show();
  openDialog(_("Practice set-up"), "options", fields);
}

/** The command that scores the downloaded tears as the page did. */
export function scoreCommand({ sheet, deck, cards, neck }) {
  const word = (text) => (/^[\w.-]+$/.test(text) ? text : JSON.stringify(text));
  const flags = [...cards.map((id) => `--card ${word(id)}`), neck && `--neck ${shelves.paper.neck}`, deck !== null && `--deck ${word(deck)}`];
  return ["tearsim score", word(sheet), "tears.json", ...flags, ...shelves.added.map((file) => `--add-deck ${word(file)}`)].filter(Boolean).join(" ");
}

export async function downloadTears(state) {
  const body = { ...state, notes: `Score with: ${scoreCommand(state)}` };
  saveAs(await call("practice/file", { body, read: (response) => response.blob() }), "tears.json");
}
