// How to play, in words and pictures.
import { openDialog } from "../common/dialog.js";
import { svg } from "../draw/art.js";
import { backLegend, token } from "../common/cards.js";
import { html } from "../common/page.js";

function example(sheet, names, verdict, text, { torn = false } = {}) {
  const scrap = html("span", { class: `scrap ${torn ? "through" : ""}` }, names.map((name) => token(sheet, name)));
  const mark = svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, svg("path", { d: verdict ? "M2 5.5 4.2 7.5 8 3" : "M3 3 7 7M7 3 3 7" }));
  return html("figure", { class: verdict ? "right" : "wrong" }, scrap, html("figcaption", {}, mark, text));
}

/** Three scraps for the quest "2 swords + 1 cyclops". Every sheet view has the built-in art. */
export function examples(sheet) {
  return html(
    "div",
    { class: "examples" },
    example(sheet, ["sword", "sword", "cyclops"], true, "Exactly the quest"),
    example(sheet, ["sword", "sword", "cyclops", "slime"], false, "One icon too many"),
    example(sheet, ["sword", "sword", "cyclops"], false, "An icon is torn", { torn: true }),
  );
}

const rule = (title, ...text) => html("section", {}, html("h3", {}, title), html("p", {}, text));
const key = (name) => html("kbd", {}, name);

/** Which of the sheet's icons a "?" can stand for. */
function categories(sheet) {
  const names = [...new Set(sheet.icons.map((icon) => icon.kind))];
  const row = ([category, title]) => {
    const kinds = names.filter((name) => sheet.kinds[name].category === category).sort();
    return kinds.length > 0 && [html("dt", {}, title), html("dd", {}, kinds.map((name) => html("span", {}, token(sheet, name), name)))];
  };
  return html("dl", { class: "categories" }, Object.entries({ weapon: "Weapons", monster: "Monsters", boss: "Bosses" }).map(row));
}

export function showRules(sheet) {
  openDialog(
    "How to play",
    "rules",
    rule(
      "Tear out quests",
      "A piece scores when its front shows exactly the icons of one quest on a card: all whole, and nothing else. ",
      "Complete a quest as often as you like. A “?” is any icon of that sort. For 2 swords and a cyclops:",
    ),
    sheet && examples(sheet),
    sheet && categories(sheet),
    html("p", {}, "A boss is not a monster. ", html("a", { href: "#/learn" }, "Learn by tearing"), " takes a minute."),
    rule(
      "Mind the back",
      "On a scoring piece, whole treasure adds its value. A curse takes points away, even if only a part of it is there. ",
      "Turn the sheet over, or hold it to the light, before you tear.",
    ),
    sheet && backLegend(sheet),
    rule(
      "Three rounds, one sheet",
      "The boss stays all game, and each round brings a new monster. After rounds 1 and 2 you keep one piece to tear ",
      "next. It scores nothing that round, and the rest is gone. The highest total wins; a tie goes to the better last round.",
    ),
    rule(
      "Real paper",
      "These three are our house rules, and “By the book” turns them off: a tear starts at an edge or an earlier tear; a piece falls apart if its icons hang ",
      "on a strip under 3 mm wide; and a meter limits how far you can tear in a round. There is no undo, except in practice.",
    ),
    rule(
      "Controls",
      "Drag to tear. A piece comes free when your tear reaches an edge again, and you can go on trimming it. ",
      "Pinch or scroll to zoom; drag with two fingers or the right button to move. Keys: ",
      [key("F"), " turn over, ", key("L"), " light, ", key("+"), " ", key("−"), " ", key("0"), " zoom, arrows move, "],
      [key("Z"), " undo in practice."],
    ),
  );
}
