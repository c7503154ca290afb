// Choosing the cards for a test tear.
import { html } from "../page.js";
import { tickBox } from "./controls.js";
import { kindNames } from "./edits.js";
import { pictureOf } from "./pictures.js";

const MOST_PICTURES = 5;

/** Until the designer chooses, the first boss and the first monster that the sheet can supply are in play. */
export function cardPicker(desk, onChange) {
  const { cards } = desk.stock;
  const summary = html("summary", {});
  let byHand = false;
  const rows = cards.map((card) => ({ card, box: tickBox(), pictures: html("span", { class: "recipe" }) }));
  const chosen = () => rows.filter(({ box }) => box.checked).map(({ card }) => card);
  const sumUp = () => summary.replaceChildren("Cards: ", html("span", {}, chosen().map((card) => card.name).join(", ") || "none"));
  for (const row of rows) {
    const title = row.card.quests.map((quest) => `${[quest.recipe, ...quest.conditions].join(", ")}: ${quest.points}`).join("\n");
    const points = [...new Set(row.card.quests.map((quest) => quest.points))].join("/");
    row.node = html("label", { class: "tick card", title }, row.box, html("span", {}, row.card.name), row.pictures, html("b", {}, points));
    row.box.addEventListener("change", () => {
      byHand = true;
      sumUp();
      onChange();
    });
  }

  desk.on("findings", () => {
    const suited = desk.findings?.suited;
    if (!suited) return sumUp();
    const before = String(chosen().map((card) => card.id));
    const usual = ["boss", "monster"].map((type) => cards.find((card) => card.type === type && suited.includes(card.id)));
    for (const { card, box, node } of rows) {
      node.classList.toggle("unsuited", !suited.includes(card.id));
      if (!byHand) box.checked = usual.includes(card);
    }
    sumUp();
    if (before !== String(chosen().map((card) => card.id))) onChange();
  });
  desk.on("tab", () => desk.tab === "tear" && rows.forEach(({ card, pictures }) => pictures.replaceChildren(...recipeOf(desk, card))));

  const group = (type) => {
    const ours = rows.filter(({ card }) => card.type === type).map(({ node }) => node);
    return ours.length ? [html("small", {}, type), ours] : [];
  };
  const node = html("details", {}, summary, html("div", { class: "cards" }, ["boss", "monster", "bonus"].map(group)));
  return { node, chosen: () => chosen().map((card) => card.id) };
}

function recipeOf(desk, { quests: [quest] }) {
  const slots = quest.front.flatMap(([kind, count]) => Array(Math.min(count, MOST_PICTURES)).fill(kind));
  return slots.slice(0, MOST_PICTURES).map((slot) => slotPicture(desk, slot));
}

/** A wild is the shadow of a kind that would fill it. */
function slotPicture(desk, slot) {
  const filler = kindNames(desk).find((kind) => slot === `any-${desk.view.kinds[kind].category}`);
  return filler ? html("span", { class: "wild" }, pictureOf(desk, filler)) : pictureOf(desk, slot);
}
