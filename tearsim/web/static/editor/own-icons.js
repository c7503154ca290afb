// From pictures to kinds of the designer's own, and on to a whole game.

import { html, Refusal } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { post } from "./api.js";
import { attempt, button, choice, dialog, field, pageChoices, sign, signButton, tick, tickBox } from "./controls.js";
import { renamed, withDeck, withKind, withoutKind } from "./edits.js";
import { anySeed, laidOut, presetChoices } from "./generating.js";
import { KindRow } from "./kind-row.js";
import { withPart } from "./paper-tab.js";
import { chooseButton, PICTURES, pathOf, upload } from "./uploads.js";

/** @import { Desk, Draft, Json } from "./types.js" */

const ROLES = { cards: "Cards", front: "Front background", back: "Back background" };
const MOST_NAMED = 5;
const UNNAMED = "My Quest";

/** The open dialog's way to take more files. @type {((files: File[]) => Promise<void>) | null} */
let addToOpen = null;

/** @param {(files: File[]) => unknown} take */
const chooseButtons = (take, attributes = {}) => [
  chooseButton([sign("picture"), "Choose pictures…"], { accept: PICTURES, multiple: true }, take, attributes),
  chooseButton([sign("open"), "Choose a folder…"], { webkitdirectory: true }, take),
];

/** What lies on a blank sheet: the way to a game. @param {Desk} desk */
export function welcome(desk) {
  let isDismissed = false;
  const steps = [
    "Draw a few weapons and monsters, and a boss.",
    "Drop photos of them here, or any pictures.",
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
    chooseButtons((files) => void openOwnIcons(desk, files), { class: "primary" }),
    button("Or place icons yourself", dismiss, { class: "link" }),
  );
  desk.on("draft tab", update);
  return node;
}

/**
 * The draft without the kind `from`, whose icons and whose places on the cards now have the name `to`.
 * @type {(draft: Draft, from: string, to: string) => Draft}
 */
function withKindRenamed(draft, from, to) {
  /** Counts of kinds are the only objects in a quest. @type {(value: any) => unknown} */
  const inCounts = (value) => {
    if (typeof value !== "object" || !Object.hasOwn(value ?? {}, from)) return value;
    const { [from]: count, ...others } = value;
    return { ...others, [to]: count + (Object.hasOwn(others, to) ? others[to] : 0) };
  };
  /** @type {(quest: Json) => Json} */
  const inQuest = (quest) => Object.fromEntries(Object.entries(quest).map(([key, value]) => [key, inCounts(value)]));
  /** @type {(deck?: Json) => Json | undefined} */
  const inDeck = (deck) =>
    deck && { ...deck, cards: deck.cards.map((/** @type {Json} */ c) => ({ ...c, quests: c.quests?.map(inQuest) })) };
  const ours = draft.icons.filter(({ kind }) => kind === from).map((icon) => ({ ...icon, kind: to }));
  const numbered = renamed(draft, ours);
  // An id that the designer chose stays.
  const byId = new Map(ours.map((icon, n) => [icon.id, icon.id.replace(/-\d+$/, "") === from ? numbered[n] : icon]));
  const rest = withoutKind(draft, from);
  return {
    ...rest,
    paper: { ...rest.paper, deck: inDeck(draft.paper.deck) },
    given: inDeck(draft.given),
    icons: draft.icons.map((icon) => byId.get(icon.id) ?? icon),
  };
}

/** The options of a whole game, and what makes it of a draft. @param {Desk} desk */
function gameMaker(desk) {
  const preset = /** @type {HTMLSelectElement} */ (choice(presetChoices(desk.stock)));
  const size = /** @type {HTMLSelectElement} */ (choice([["", "Automatic"], ...pageChoices(desk.stock.pages)]));
  const name = /** @type {HTMLInputElement} */ (
    html("input", { value: desk.draft.paper.name, maxlength: 200, placeholder: UNNAMED })
  );
  const hasCards = Boolean(desk.draft.given ?? desk.draft.paper.deck);
  const invent = /** @type {HTMLInputElement} */ (tickBox(!hasCards));
  const node = html(
    "fieldset",
    { class: "stack" },
    html("legend", {}, "The game"),
    html("div", { class: "trio" }, field("Its name", name), field("Preset", preset), field("Page", size)),
    hasCards && tick("Invent new cards in place of mine", invent),
  );
  /** @type {(draft: Draft) => Draft} */
  const named = (draft) =>
    name.value === (draft.paper.name ?? "") ? draft : { ...draft, paper: { ...draft.paper, name: name.value } };
  /** @type {(draft: Draft, bringsCards: boolean) => Promise<void>} */
  async function make(given, bringsCards) {
    const draft = { ...given, paper: { ...given.paper, name: given.paper.name || UNNAMED } };
    const options = { preset: preset.value, size: size.value || null, invent: invent.checked && !bringsCards };
    const blank = { paper: draft.paper, given: draft.given, icons: [], stencils: {} };
    const { draft: fresh, remarks } = await post("make-game", { draft: blank, seed: anySeed(), ...options }).catch(
      ({ code, message }) => {
        throw new Refusal({ code, message: message.replace("give a larger --size", "choose a larger page") });
      },
    );
    if (desk.draft.icons.length) remarks.push("Undo brings the old layout back");
    desk.change(withDeck(laidOut({ draft, stock: desk.stock }, fresh), fresh.paper.deck));
    desk.set("tab", "balance");
    desk.set("made", options);
    if (remarks.length) toast(remarks.map((/** @type {string} */ remark) => `${titled(remark)}.`).join("\n"));
  }
  return { node, name, named, make };
}

/**
 * The dialog of the designer's own icons, with these files added to it.
 * @param {Desk} desk
 * @param {File[]} files
 */
export async function openOwnIcons(desk, files = []) {
  if (document.querySelector("dialog")) return addToOpen?.(files);
  /** @type {Set<KindRow>} */
  const rows = new Set();
  /** A folder's deck and backgrounds, by role. @type {Map<string, {file: File, chip: HTMLElement}>} */
  const extras = new Map();
  const [list, chips] = [html("div", { class: "imports" }), html("div", { class: "row" })];
  const passedOver = html("p", { class: "faint" });
  const game = gameMaker(desk);
  const isBlank = !desk.draft.icons.length;

  /** @param {import("./kind-row.js").Given} given */
  function addRow(given) {
    const row = new KindRow(desk, given, () => {
      rows.delete(row);
      row.node.remove();
    });
    rows.add(row);
    return row.node;
  }

  /** @type {(role: keyof typeof ROLES, file: File) => void} */
  function addExtra(role, file) {
    const drop = () => {
      extras.get(role)?.chip.remove();
      extras.delete(role);
    };
    drop();
    const chip = html("span", { class: "chip" }, `${ROLES[role]}: ${file.name}`);
    chip.append(signButton("bin", `Leave out ${file.name}`, drop));
    extras.set(role, { file, chip: chips.appendChild(chip) });
  }

  /** @param {File[]} added */
  async function add(added) {
    const sorted = await post("sort-files", { paths: added.map(pathOf) });
    /** @type {Json[]} */
    const found = sorted.files.map((/** @type {Json} */ entry) => ({ ...entry, file: added[entry.index] }));
    list.prepend(...found.filter(({ role }) => role === "kind").map((entry) => addRow(/** @type {any} */ (entry))));
    for (const { role, file } of found) if (role in ROLES) addExtra(role, file);
    const others = found.filter(({ role }) => !role).map(({ file }) => file.name);
    const named = others.length > MOST_NAMED ? counted(others.length, "file") : others.join(", ");
    passedOver.textContent = named && `Passed over: ${named}. Icons come from PNG, JPEG, WebP and SVG files.`;
    game.name.value ||= sorted.name;
  }

  async function changedDraft() {
    // The browser checks the boxes only for the dialog's main button.
    if (!list.closest("form")?.reportValidity()) {
      throw new Refusal({ code: "bad-input", message: "Fill in the marked box first." });
    }
    const own = Object.keys(desk.draft.paper.kinds ?? {});
    const ordered = [...rows].sort((a, b) => Number(!a.oldName) - Number(!b.oldName));
    // A new picture may take the place of the sheet's kind of that name, but a new name must be free.
    const given = ordered.filter((row) => row.name !== row.oldName);
    const clash = given.find(
      ({ name, oldName }, n) => given.findIndex((row) => row.name === name) < n || (oldName && own.includes(name)),
    );
    if (clash) throw new Refusal({ code: "bad-input", message: `Two kinds are both named ${clash.name}.` });
    const removed = own.filter((name) => !ordered.some((row) => row.oldName === name));
    /** @type {Draft} */
    let draft = removed.reduce(withoutKind, desk.draft);
    for (const row of ordered) {
      const kind = await row.read();
      if (kind?.oldName && kind.oldName !== kind.name) draft = withKindRenamed(draft, kind.oldName, kind.name);
      if (kind) draft = withKind(desk, draft, kind);
    }
    for (const [role, { file }] of extras) {
      const kinds = Object.keys(draft.paper.kinds ?? {});
      if (role === "cards") draft = withDeck(draft, (await upload("deck", file, { kinds })).deck);
      else draft = withPart(draft, "background", role, (await upload("background", file)).data);
    }
    return game.named(draft);
  }

  async function addIcons() {
    const draft = await changedDraft();
    if (draft !== desk.draft) desk.change(draft);
  }

  async function makeGame() {
    if (!rows.size) throw new Refusal({ code: "bad-input", message: "Add a picture first." });
    await game.make(await changedDraft(), extras.has("cards"));
  }

  list.append(...Object.keys(desk.draft.paper.kinds ?? {}).map((name) => addRow({ name })));
  const words =
    "Each picture becomes a kind of icon. Weapons, monsters and bosses go on the front, treasure and curses on " +
    "the back. A game takes built-in icons for any category that you leave out.";
  const content = [
    html("p", { class: "faint" }, words),
    html("div", { class: "row" }, chooseButtons(add), html("span", { class: "faint" }, "or drop them here")),
    list,
    chips,
    passedOver,
    game.node,
  ];
  const actions = isBlank
    ? { "Only add the icons": addIcons, "Make the game": makeGame }
    : { "Make a new game": makeGame, Done: addIcons };
  addToOpen = add;
  const closed = dialog("Your own icons", content, actions, { wide: true });
  const countNew = () => [...rows].filter((row) => !row.oldName).length;
  // New pictures are not in the draft yet, so the browser's copy of it would not bring them back.
  const askBeforeLeaving = (/** @type {Event} */ event) => countNew() && event.preventDefault();
  addEventListener("beforeunload", askBeforeLeaving);
  // One Escape too many, as after a list or the Adjust dialog, would drop every picture with its name and cut.
  list.closest("dialog")?.addEventListener("keydown", async (/** @type {KeyboardEvent} */ event) => {
    const fresh = countNew();
    if (event.key !== "Escape" || !fresh) return;
    event.preventDefault();
    const told = html("p", {}, `This leaves out ${counted(fresh, "new picture")}.`);
    const ways = { Close: () => true };
    if (await dialog("Close without adding?", told, ways, { cancel: "Go back" })) list.closest("dialog")?.close();
  });
  if (files.length) attempt(() => add(files));
  await closed;
  removeEventListener("beforeunload", askBeforeLeaving);
  addToOpen = null;
}
