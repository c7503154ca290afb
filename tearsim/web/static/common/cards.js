// Quest cards, drawn with the sheet's own icons.
import { _ } from "./language.js";
import { kindPicture } from "../draw/art.js";
import { html } from "./page.js";
import { titled, pointWords } from "./parts.js";

const MOST_REPEATS = 4;
const WILD = /^any-(weapon|monster|boss)$/;

/** A kind's picture; for a wild, the shadow of the `nth` of its category under a question mark. */
export function token(sheet, name, nth = 0) {
  const category = name.match(WILD)?.[1];
  const kinds = [...new Set(sheet.icons.map((icon) => icon.kind))].filter((kind) => sheet.kinds[kind].category === category);
  const picture = kindPicture(sheet, kinds[nth % kinds.length] ?? name);
  const title = category ? (sheet.categories?.[category].any ?? `any ${category}`) : (sheet.kinds[name]?.label ?? name);
  return html("span", { class: `token ${category ? "wild" : ""} ${picture ? "" : "worded"}`, title }, picture ?? title);
}

function slots(sheet, quest) {
  return quest.front.map(([name, count]) => {
    if (count > MOST_REPEATS) return [html("b", {}, `${count}×`), token(sheet, name)];
    const areAlike = quest.same.some((category) => name === `any-${category}`);
    return Array.from({ length: count }, (_token, n) => token(sheet, name, areAlike ? 0 : n));
  });
}

function questRow(sheet, quest, isAlone) {
  // Pictures can't say "different" or "of one kind".
  const needsWords = quest.front.some(([name]) => WILD.test(name));
  return html(
    "div",
    { class: "quest" },
    html("span", { class: "tokens", role: "img", "aria-label": quest.recipe }, slots(sheet, quest)),
    html("b", { class: "coin", "aria-label": pointWords(quest.points) }, quest.points),
    (needsWords || isAlone) && html("small", { class: needsWords ? "" : "spare" }, titled(quest.recipe)),
    quest.conditions.length > 0 && html("small", {}, titled(quest.conditions.join("; "))),
  );
}

function goalRow({ text, points }) {
  return html("div", { class: "quest goal" }, html("span", {}, text), html("b", { class: "coin" }, points));
}

/** `tag` and `attributes` let a card be a button or a label. */
export function cardNode(sheet, card, tag = "div", attributes = {}) {
  const rows = card.goal ? goalRow(card.goal) : card.quests.map((quest) => questRow(sheet, quest, card.quests.length === 1));
  return html(
    tag,
    { class: `card ${card.type}`, "data-card": card.id, "data-quests": card.quests.length, ...attributes },
    html("span", { class: "card-name" }, html("b", {}, card.name), html("i", {}, card.type_label)),
    html("div", { class: "card-body" }, rows),
    Boolean(card.text) && html("small", { class: "card-text" }, card.text),
  );
}

/** What the back of this sheet holds, with its values. */
export function backLegend(sheet) {
  const names = [...new Set(sheet.icons.filter((icon) => icon.side === "back").map((icon) => icon.kind))];
  const worth = (name) => sheet.kinds[name].value * (sheet.kinds[name].category === "curse" ? -1 : 1);
  const entry = (name) => html("span", {}, token(sheet, name), html("b", {}, `${worth(name) > 0 ? "+" : "−"}${Math.abs(worth(name))}`));
  names.sort((a, b) => Math.sign(worth(b)) - Math.sign(worth(a)) || worth(a) - worth(b));
  return names.length > 0 && html("div", { class: "legend" }, html("small", {}, _("On the back")), names.map(entry));
}
