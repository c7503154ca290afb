// The Cards tab: the deck that the draft is played with, and where its cards come from.

import { button } from "../common/button.js";
import { cardNode } from "../common/cards.js";
import { dialog } from "../common/dialog.js";
import { html, saveAs } from "../common/page.js";
import { counted } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { post } from "./api.js";
import { editCard } from "./card-form.js";
import { sampler, wordingOf } from "./cards.js";
import { attempt, tick, tickBox } from "./controls.js";
import { withDeck } from "./edits.js";
import { anySeed } from "./generating.js";
import { chooseButton, fileStem, readFile } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */

const GROUPS = { boss: "Bosses", monster: "Monsters", bonus: "Bonus cards" };

/** Keep `desk.cards` up with the draft's deck. @param {Desk} desk */
export function keepCardViews(desk) {
  /** @type {string | null} */
  let asked = null;
  desk.on("draft findings", async () => {
    const question = { deck: desk.deck, wording: wordingOf(desk) };
    const text = JSON.stringify(question);
    if (text === asked) return;
    asked = text;
    const answer = await post("cards", question).catch(() => null);
    if (text !== asked) return;
    if (answer) desk.set("cards", answer.cards);
    else asked = null; // the checks say what is wrong, and their next answer brings another try
  });
}

/**
 * Offer the deck that a reader found in a file.
 * @param {Desk} desk
 * @param {string} fileName
 * @param {Json} answer
 */
export async function importDeck(desk, fileName, { deck, remarks }) {
  /** @param {Json} chosen */
  const use = (chosen) => {
    desk.change(withDeck(desk.draft, chosen));
    desk.set("tab", "cards");
  };
  const words = `${fileName} has ${counted(deck.cards.length, "card")}. An added card replaces one of the same id.`;
  const notes = remarks.map((/** @type {string} */ remark) => html("p", { class: "finding warning" }, remark));
  await dialog("Import cards", [html("p", {}, words), notes], {
    "Add to the deck"() {
      const byId = new Map([...desk.deck.cards, ...deck.cards].map((card) => [card.id, card]));
      use({ ...desk.deck, cards: [...byId.values()] });
    },
    "Replace the deck": () => use(deck),
  });
}

/** @param {Desk} desk */
function inventDeck(desk) {
  const easy = /** @type {HTMLInputElement} */ (tickBox());
  const words =
    "Bosses, monster cards and bonus cards for this sheet's icons. They replace the deck; Undo brings it back.";
  return dialog("Invent a deck", [html("p", {}, words), tick("Easy cards, for children", easy)], {
    async Invent(signal) {
      const { deck } = await post("invent", { draft: desk.sent, seed: anySeed(), easy: easy.checked }, signal);
      desk.change(withDeck(desk.draft, deck));
      if (desk.draft.icons.length) toast("Generate lays the sheet out for these cards, and Balance prices them.");
    },
  });
}

/** @param {Desk} desk */
async function exportDeck(desk) {
  const { text } = await post("deck-file", { deck: desk.deck });
  saveAs(new Blob([text], { type: "text/csv" }), `${fileStem(desk)}-cards.csv`);
}

/** Where the deck comes from, and the ways to change that. @param {Desk} desk */
function sourceLine(desk) {
  const { draft } = desk;
  /** @type {(label: string, deck?: Json) => HTMLElement} */
  const way = (label, deck) => button(label, () => desk.change(withDeck(desk.draft, deck)), { class: "link" });
  if (draft.given) {
    const ways = [way("Keep them in it", draft.given), draft.paper.deck ? way("Use its own", draft.paper.deck) : ""];
    return ["These cards were given with the command, and are not saved with the sheet. ", ...ways];
  }
  if (draft.paper.deck) return ["These cards are saved with the sheet. ", way("Use the built-in ones")];
  return ["These are the built-in cards. Change one, and the sheet gets a deck of its own."];
}

/** @param {Desk} desk */
export function cardsTab(desk) {
  const [source, list] = [html("p", { class: "faint source" }), html("div", { class: "stack" })];
  let shown = /** @type {unknown[]} */ ([]);
  desk.on("draft cards findings tab", () => {
    /** @type {string[] | undefined} */
    const suited = desk.draft.icons.length ? desk.findings?.suited : undefined;
    // Drawing them again for nothing would take a card from under the pointer.
    const state = [desk.cards, desk.deck, desk.draft.given, desk.draft.looks, String(suited)];
    if (desk.tab !== "cards" || state.every((part, n) => part === shown[n])) return;
    shown = state;
    const sheet = sampler(desk);
    /** @param {Json} card */
    const cardButton = (card) => {
      const attributes = { type: "button", title: `Edit ${card.name}`, onclick: () => editCard(desk, card.id) };
      const node = cardNode(sheet, card, "button", attributes);
      if (suited && !suited.includes(card.id))
        node.append(html("small", { class: "lacking" }, "The sheet lacks its icons"));
      return node;
    };
    source.replaceChildren(...sourceLine(desk));
    list.replaceChildren(
      ...Object.entries(GROUPS).flatMap(([type, title]) => {
        const cards = desk.cards.filter((card) => card.type === type);
        const heading = html("h2", {}, title, " ", html("small", {}, cards.length));
        return [heading, html("div", { class: "card-grid" }, cards.map(cardButton))];
      }),
    );
  });
  /** @param {File[]} files */
  const takeTable = async ([file]) =>
    importDeck(desk, file.name, await readFile("deck", file, { wording: wordingOf(desk) }));
  const ways = [
    button("New card…", () => editCard(desk)),
    button("Invent a deck…", () => inventDeck(desk)),
    chooseButton("Import…", { accept: ".csv,.tsv,.xlsx,.ods,.json" }, takeTable, {
      title: "From a spreadsheet: CSV, XLSX or ODS",
    }),
    button("Export CSV", () => attempt(() => exportDeck(desk))),
  ];
  return html("div", { class: "stack" }, html("div", { class: "pair" }, ways), source, list);
}
