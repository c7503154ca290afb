// The cards in play for a test tear, drawn as the table draws them, and the dialog that chooses them.
import { cardNode } from "../common/cards.js";
import { html } from "../common/page.js";
import { button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { kindNames, sample } from "./edits.js";
import { lookOf } from "./shapes.js";

/** Until the designer chooses, the first boss and the first monster that the sheet can supply are in play. */
export function cardPicker(desk, onChange) {
  let cards = [];
  const shown = html("div", { class: "card-grid" });
  let chosen = (desk.kept["test cards"] ?? []).map((id) => ({ id }));
  let [suited, byHand] = [[], chosen.length > 0];

  function show() {
    if (desk.tab !== "tear" || !cards.length) return shown.replaceChildren();
    const sheet = sampler(desk);
    shown.replaceChildren(...chosen.map((card) => cardNode(sheet, card)));
  }

  function choose(fresh) {
    if (String(fresh.map(({ id }) => id)) === String(chosen.map(({ id }) => id))) return;
    chosen = fresh;
    show();
    onChange();
  }

  function askForCards() {
    const sheet = sampler(desk);
    const onclick = ({ currentTarget: node }) => (node.ariaPressed = node.ariaPressed !== "true");
    const toggle = (card) =>
      cardNode(sheet, card, "button", { type: "button", "aria-pressed": String(chosen.includes(card)), onclick });
    const nodes = new Map(cards.map((card) => [card, toggle(card)]));
    const grid = (some) =>
      html(
        "div",
        { class: "card-grid" },
        some.map((card) => nodes.get(card)),
      );
    const [playable, others] = [true, false].map((suits) => cards.filter(({ id }) => suited.includes(id) === suits));
    const rest = others.length > 0 && [
      html("p", { class: "faint" }, "The sheet lacks the icons for these:"),
      grid(others),
    ];
    dialog("Cards in play", [grid(playable), rest], {
      Done() {
        byHand = true;
        choose(cards.filter((card) => nodes.get(card).ariaPressed === "true"));
        desk.keep("test cards", chosen.map(({ id }) => id));
      },
    });
  }

  desk.addEventListener("cards", () => {
    cards = desk.cards.filter((card) => !card.goal);
    chosen = cards.filter((card) => chosen.some(({ id }) => id === card.id));
    byHand &&= chosen.length > 0;
    show();
  });
  desk.on("findings cards", () => {
    suited = desk.findings?.suited ?? suited;
    const first = (type) => cards.find((card) => card.type === type && suited.includes(card.id)) ?? [];
    if (!byHand) choose(["boss", "monster"].flatMap(first));
  });
  desk.on("draft tab", show);
  return {
    node: html("div", { class: "stack" }, shown, button("Choose cards…", askForCards)),
    chosen: () => chosen.map(({ id }) => id),
  };
}

/** What cards are drawn from: a sheet_view with one icon of each kind, as it looks in the draft. */
export function sampler(desk) {
  const kinds = Object.create(null);
  const icons = kindNames(desk).flatMap((kind) => sample(desk, kind) ?? []);
  for (const icon of icons) kinds[icon.kind] = { ...desk.view.kinds[icon.kind], ...desk.view.kinds[lookOf(icon)] };
  return { kinds, icons: icons.map(({ kind }) => ({ kind, at: [0, 0] })) };
}

/** What the server needs to put a card into the sheet's own words: the sheet without its art. */
export function wordingOf({ draft: { paper } }) {
  const kinds = Object.entries(paper.kinds ?? {}).map(([name, { category, value, plural }]) => [name, { category, value, plural }]);
  return { language: paper.language, words: paper.words, kinds: Object.fromEntries(kinds) };
}
