// The table of counts and sizes to generate, by category and by kind. A blank box is left to the preset.
import { html } from "../common/page.js";
import { numberBox } from "./controls.js";
import { kindNames } from "./edits.js";
import { pictureOf } from "./pictures.js";

const PLURALS = { weapon: "Weapons", monster: "Monsters", boss: "Bosses", treasure: "Treasure", curse: "Curses" };
const COLUMNS = { counts: ["Count", { min: 0, step: 1 }], sizes: ["Size", { min: 1 }] };

export function stockTable(desk) {
  const node = html("div", { class: "stock" });
  /** Boxes by name and column. They keep what was typed while kinds come and go. */
  const boxes = new Map();
  let names = [];

  function boxOf(name, column) {
    const [label, limits] = COLUMNS[column];
    if (!boxes.has(name)) boxes.set(name, {});
    return (boxes.get(name)[column] ??= numberBox(null, {
      placeholder: "auto",
      "aria-label": `${label} of ${name}`,
      ...limits,
    }));
  }

  function list(ownOnly) {
    const { view, draft, stock } = desk;
    const kinds = kindNames(desk).filter(
      (kind) => view.kinds[kind].outline && (!ownOnly || Object.hasOwn(draft.looks, kind)),
    );
    const ofCategory = (category) => kinds.filter((kind) => view.kinds[kind].category === category);
    // "curse" names a kind and a category, and gets one row.
    names = Object.keys(stock.sizes).flatMap((category) => [
      ...(kinds.includes(category) ? [] : [category]),
      ...ofCategory(category),
    ]);
    const label = (name) =>
      kinds.includes(name) ? html("span", {}, pictureOf(desk, name), name) : html("b", {}, PLURALS[name]);
    const rows = names.flatMap((name) => [label(name), boxOf(name, "counts"), boxOf(name, "sizes")]);
    node.replaceChildren(...["", "Count", "Size, mm"].map((words) => html("small", {}, words)), ...rows);
  }

  function typedIn(column) {
    const entries = names.map((name) => [name, boxOf(name, column).valueAsNumber]);
    return Object.fromEntries(entries.filter(([, number]) => !Number.isNaN(number)));
  }

  function fill(options) {
    for (const column of Object.keys(COLUMNS)) {
      for (const [name, number] of Object.entries(options[column] ?? {})) boxOf(name, column).value = number;
    }
  }

  return { node, list, fill, typed: () => ({ counts: typedIn("counts"), sizes: typedIn("sizes") }) };
}
