// From pictures to kinds of the designer's own, and on to a whole game.

import { button } from "../common/button.js";
import { html, Refusal } from "../common/page.js";
import { titled } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { post } from "./api.js";
import { wordingOf } from "./cards.js";
import { choice, field, pageChoices, sign, tick, tickBox } from "./controls.js";
import { withDeck, withKind, withoutKind } from "./edits.js";
import { boxValues, fillBoxes, keptDialog, typedIn } from "./forms.js";
import { anySeed, laidOut, presetChoices } from "./generating.js";
import { Imports } from "./imports.js";
import { withPart } from "./paper-tab.js";
import { printDrawingPage } from "./printing.js";
import { withKindRenamed } from "./renaming.js";
import { keepOriginals } from "./storage.js";
import { attemptFile, chooseButton, upload } from "./uploads.js";

/** @import { Desk, Draft, Json } from "./types.js" */
/** @typedef {(draft: Draft) => Draft} Change */

const UNNAMED = "My Quest";

/** The open dialog's way to take more files. @type {((files: File[]) => Promise<void>) | null} */
let addToOpen = null;

/** @type {(message: string) => Refusal} */
const refusal = (message) => new Refusal({ code: "bad-input", message });

/** @type {(desk: Desk, take: (files: File[]) => unknown, attributes?: Json) => HTMLElement[]} */
const chooseButtons = ({ stock }, take, attributes) => [
  chooseButton(
    [sign("picture"), "Choose pictures…"],
    { accept: `${stock.pictures},.pdf,.zip`, multiple: true },
    take,
    attributes,
  ),
  chooseButton([sign("open"), "Choose a folder…"], { webkitdirectory: true }, take),
];

/** @param {Desk} desk */
const drawingPageButton = (desk) => button([sign("print"), "Print a drawing page…"], () => printDrawingPage(desk));

/** What lies on a blank sheet: the way to a game. @param {Desk} desk */
export function welcome(desk) {
  let isDismissed = false;
  const steps = [
    "Print the drawing page, and draw in its boxes.",
    "Drop a photo of it here, or any other pictures.",
    "Get cards, a balanced sheet and a PDF to print.",
  ];
  const update = () => {
    const { icons, paper } = desk.draft;
    const isBegun = Boolean(paper.scans) || Object.keys(paper.kinds ?? {}).length > 0;
    node.hidden = isDismissed || desk.tab !== "edit" || icons.length > 0 || isBegun;
  };
  const dismiss = () => {
    isDismissed = true;
    update();
  };
  const node = html(
    "div",
    { class: "welcome panel stack" },
    html("h2", {}, "Make a game from your drawings"),
    html(
      "ol",
      { class: "steps" },
      steps.map((step) => html("li", {}, step)),
    ),
    drawingPageButton(desk),
    chooseButtons(desk, (files) => void openOwnIcons(desk, files), { class: "primary" }),
    button("Or place icons yourself", dismiss, { class: "link" }),
  );
  desk.on("draft tab", update);
  return node;
}

/** The boxes for a whole game. @param {Desk} desk */
function gameForm({ draft, stock }) {
  const hasCards = Boolean(draft.given ?? draft.paper.deck);
  /** @type {Record<string, HTMLInputElement>} */
  const boxes = {
    name: html("input", { value: draft.paper.name, maxlength: 200, placeholder: UNNAMED }),
    preset: choice(presetChoices(stock)),
    size: choice([["", "Automatic"], ...pageChoices(stock.pages)]),
    language: choice([["", "Not set"], ...Object.entries(stock.languages)], draft.paper.language),
    invent: tickBox(!hasCards),
  };
  const fields = [
    field("Its name", boxes.name),
    field("Preset", boxes.preset),
    field("Page", boxes.size),
    field("Language", boxes.language),
  ];
  const node = html(
    "fieldset",
    { class: "stack" },
    html("legend", {}, "The game"),
    html("div", { class: "four" }, fields),
    hasCards && tick("Invent new cards in place of mine", boxes.invent),
  );
  const shown = boxValues(node);
  const read = () => Object.fromEntries(Object.entries(boxValues(node)).filter(([key, value]) => value !== shown[key]));
  /** @type {Change} */
  const named = (given) => {
    const typed = { name: boxes.name.value, language: boxes.language.value || undefined };
    return "Its name" in read() || "Language" in read() ? { ...given, paper: { ...given.paper, ...typed } } : given;
  };
  return { node, boxes, read, named };
}

/** Each row's name. One that is left blank gets a plain one. @type {(imports: Imports, draft: Draft) => Promise<string[]>} */
async function namesOf({ rows }, draft) {
  const own = Object.keys(draft.paper.kinds ?? {});
  const typed = rows.map(({ name, category }) => ({ name, category }));
  /** @type {{names: string[]}} */
  const { names } = await post("kind-names", { typed, taken: own, wording: wordingOf({ draft }) });
  for (const [index, { state }] of rows.entries()) {
    // A new picture may take the place of the sheet's kind of that name, but a new name must be free.
    const name = names[index];
    const givenBefore = names.some((other, n) => n < index && other === name && rows[n].state.oldName !== name);
    if (name !== state.oldName && (givenBefore || (state.oldName && own.includes(name)))) {
      throw refusal(`Two kinds are both named ${name}.`);
    }
  }
  return names;
}

/**
 * All that the list asks for, as a change to a draft. The draft may be another by the time that this is known.
 * @type {(desk: Desk, imports: Imports, named: Change, signal: AbortSignal) => Promise<Change>}
 */
async function changeOf(desk, imports, named, signal) {
  await imports.settled();
  signal.throwIfAborted();
  // The browser checks the boxes only for the dialog's main button.
  if (!imports.node.closest("form")?.reportValidity()) throw refusal("Fill in the marked box first.");
  const names = await namesOf(imports, named(desk.draft));
  /** @type {Json[]} */
  const wanted = [];
  for (const [n, row] of imports.rows.entries()) {
    const read = await row.read();
    if (read) wanted.push({ ...read, name: names[n], oldName: row.state.oldName, keepsArt: !read.original });
  }
  wanted.sort((a, b) => Number(!a.oldName) - Number(!b.oldName));
  /** @type {Change[]} */
  const changes = imports.removed.map((name) => (draft) => withoutKind(draft, name));
  changes.push(named);
  /** @param {Json} entry */
  const addKind = ({ oldName, ...entry }) => {
    if (oldName && oldName !== entry.name) {
      changes.push((draft) => withKindRenamed(desk.stock.deck, draft, [oldName, entry.name]));
    }
    changes.push((draft) => withKind(desk, draft, /** @type {any} */ (entry)));
  };
  /** @type {Change} */
  const change = (draft) => changes.reduce((changed, step) => step(changed), draft);
  wanted.forEach(addKind);
  for (const side of ["front", "back"].filter((role) => imports.extras[role])) {
    const { data } = await upload("background", imports.extra(side));
    changes.push((draft) => withPart(draft, "background", side, data));
  }
  if (wanted.length) {
    const { kinds, ...paper } = change(desk.draft).paper;
    const { kinds: scaled } = await post("fit-kinds", { paper, kinds }, signal);
    for (const entry of scaled) addKind({ ...entry, keepsArt: true });
  }
  if (imports.extras.words) {
    const { author, words } = await upload("words", imports.extra("words"));
    changes.push(({ paper, ...draft }) => ({
      ...draft,
      paper: { ...paper, author: author || paper.author, words: { ...paper.words, ...words } },
    }));
  }
  if (imports.extras.cards) {
    const { deck } = await upload("deck", imports.extra("cards"), {
      wording: wordingOf({ draft: change(desk.draft) }),
    });
    changes.push((draft) => withDeck(draft, deck));
  }
  const { kinds } = change(desk.draft).paper;
  await keepOriginals(wanted.filter(({ original }) => original).map(({ name, original }) => [kinds[name], original]));
  signal.throwIfAborted();
  return change;
}

/**
 * The dialog of the designer's own icons, with these files added to it.
 * @param {Desk} desk
 * @param {File[]} files
 */
export async function openOwnIcons(desk, files = []) {
  if (addToOpen) return addToOpen(files);
  if (document.querySelector("dialog")) return toast("Close this dialog first, then drop the files again.");
  const left = typedIn(desk, "icons");
  const game = gameForm(desk);
  const { name, preset, size, language, invent } = game.boxes;
  const imports = new Imports(desk, left?.imports, (found) => {
    name.value ||= found.name ?? "";
    language.value ||= found.language ?? "";
    if (found.isDrawingPage && !("Preset" in game.read())) preset.value = "kids";
  });
  fillBoxes(game.node, left?.game);

  /** @param {AbortSignal} signal */
  async function addIcons(signal) {
    const draft = (await changeOf(desk, imports, game.named, signal))(desk.draft);
    if (draft !== desk.draft) desk.change(draft);
  }

  /** @param {AbortSignal} signal */
  async function makeGame(signal) {
    if (!imports.rows.length) throw refusal("Add a picture first.");
    const changed = (await changeOf(desk, imports, game.named, signal))(desk.draft);
    const draft = { ...changed, paper: { ...changed.paper, name: changed.paper.name || UNNAMED } };
    const options = { preset: preset.value, size: size.value || null, invent: invent.checked && !imports.extras.cards };
    const blank = { paper: draft.paper, given: draft.given, icons: [], stencils: {} };
    const { draft: fresh, remarks } = await post("make-game", { draft: blank, seed: anySeed(), ...options }, signal);
    if (desk.draft.icons.length) remarks.push("Undo brings the old layout back");
    desk.change(withDeck(laidOut({ draft, stock: desk.stock }, fresh), fresh.paper.deck));
    desk.set("tab", "balance");
    desk.set("made", options);
    if (remarks.length) toast(remarks.map(titled).join("\n"));
  }

  addToOpen = (added) => imports.add(added);
  const words =
    "Each drawing becomes a kind of icon. Weapons, monsters and bosses go on the front, treasure and curses on " +
    "the back. A game takes built-in icons for any category that you leave out.";
  const ways = [chooseButtons(desk, addToOpen), html("span", { class: "faint" }, "or drop them here")];
  const content = [
    html("p", { class: "faint" }, words),
    html("div", { class: "row ways" }, ways, drawingPageButton(desk)),
    imports.node,
    game.node,
  ];
  /** @type {Record<string, (signal: AbortSignal) => unknown>} */
  const actions = desk.draft.icons.length
    ? { "Make a new game": makeGame, Done: addIcons }
    : { "Only add the icons": addIcons, "Make the game": makeGame };
  const form = {
    name: "icons",
    what: "your own icons",
    read: () => ({ imports: imports.read(), game: game.read() }),
    outlastsCancel: () => imports.rows.some(({ state }) => state.picture),
  };
  const closed = keptDialog(desk, form, "Your own icons", content, actions, { wide: true });
  if (files.length) attemptFile(() => imports.add(files));
  await closed;
  addToOpen = null;
}
