// How to play, in words and pictures.
import { _, gettextParts } from "../common/language.js";
import { titled } from "../common/parts.js";
import { openDialog } from "../common/dialog.js";
import { svg } from "../draw/art.js";
import { backLegend, token } from "../common/cards.js";
import { html } from "../common/page.js";

function example(sheet, names, verdict, text, { torn = false } = {}) {
  const scrap = html("span", { class: `scrap ${torn ? "through" : ""}` }, names.map((name) => token(sheet, name)));
  const mark = svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, svg("path", { d: verdict ? "M2 5.5 4.2 7.5 8 3" : "M3 3 7 7M7 3 3 7" }));
  return html("figure", { class: verdict ? "right" : "wrong" }, scrap, html("figcaption", {}, mark, text));
}

/** Three scraps for a quest of three icons, drawn with the sheet's own kinds. */
export function examples(sheet) {
  const kinds = [...new Set(sheet.icons.filter((icon) => icon.side === "front").map((icon) => icon.kind))];
  const pick = (usual, category) => (kinds.includes(usual) ? usual : (kinds.find((kind) => sheet.kinds[kind].category === category) ?? kinds[0]));
  const quest = [pick("sword", "weapon"), pick("sword", "weapon"), pick("cyclops", "boss")];
  if (!kinds.length) return null;
  return html(
    "div",
    { class: "examples" },
    example(sheet, quest, true, _("Exactly the quest")),
    example(sheet, [...quest, pick("slime", "monster")], false, _("One icon too many")),
    example(sheet, quest, false, _("An icon is torn"), { torn: true }),
  );
}

const rule = (title, ...text) => html("section", {}, html("h3", {}, title), html("p", {}, text));
const key = (name) => html("kbd", {}, name);

/** Which of the sheet's icons a "?" can stand for. */
function categories(sheet) {
  const names = [...new Set(sheet.icons.map((icon) => icon.kind))];
  const row = (category) => {
    const kinds = names.filter((name) => sheet.kinds[name].category === category).sort();
    return kinds.length > 0 && [html("dt", {}, titled(sheet.categories[category].plural)), html("dd", {}, kinds.map((name) => html("span", {}, token(sheet, name), sheet.kinds[name].label)))];
  };
  return html("dl", { class: "categories" }, ["weapon", "monster", "boss", "treasure", "curse"].map(row));
}

export function showRules(sheet) {
  const keys = { turn: key("F"), light: key("L"), zoom: html("span", {}, key("+"), " ", key("−"), " ", key("0")), undo: key("Z") };
  openDialog(
    _("How to play"),
    "rules",
    Boolean(sheet?.author) && html("p", { class: "faint" }, _("By {author}", { author: sheet.author })),
    Boolean(sheet?.rules) && html("div", { class: "own-rules" }, rule(sheet.name, sheet.rules)),
    rule(_("Tear out quests"), _("A piece scores when its front shows exactly the icons of one quest on a card: all whole, and nothing else. Complete a quest as often as you like. A “?” is any icon of that sort.")),
    sheet && examples(sheet),
    sheet && categories(sheet),
    html("p", {}, html("a", { href: "#/learn" }, _("Learn by tearing"))),
    rule(_("Mind the back"), _("On a scoring piece, a whole “+” icon on the back adds its value. A “−” icon takes points away, even if only a part of it is there. Turn the sheet over, or hold it to the light, before you tear.")),
    sheet && backLegend(sheet),
    rule(_("Three rounds, one sheet"), _("The red card stays all game, and each round brings a new green one. After rounds 1 and 2 you keep one piece to tear next. It scores nothing that round, and the rest is gone. The highest total wins; a tie goes to the better last round.")),
    rule(_("House rules"), _("A tear starts at an edge or an earlier tear. A piece falls apart if its icons hang on a strip under 3 mm wide. A meter limits how far you can tear in a round. The set-up can turn each of these off.")),
    rule(
      _("Controls"),
      _("Drag to tear. A piece comes free when your tear reaches an edge again, and you can go on trimming it. Pinch or scroll to zoom; drag with two fingers or the right button to move."),
      " ",
      gettextParts("Keys: {turn} turn over, {light} light, {zoom} zoom, {undo} undo in practice.", keys),
    ),
  );
}
