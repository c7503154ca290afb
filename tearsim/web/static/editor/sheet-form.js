// The dialog for the sheet's name, page size, language and the maker's own words.

import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { choice, field, numberBox, pageChoices } from "./controls.js";
import { tidy, withPage } from "./edits.js";
import { boxValues, fillBoxes, keptDialog, typedIn } from "./forms.js";

/** @import { Desk, Json } from "./types.js" */

/** @type {(attributes: Json) => HTMLInputElement} */
const textBox = (attributes) => html("input", { maxlength: 200, ...attributes });

/** `read` gives a size, or nothing for the sheet's own outline. @param {Desk} desk */
function pageFields({ draft: { paper }, stock: { pages }, view }) {
  const [left, top, right, bottom] = view.bounds;
  const named = Object.keys(pages).find((key) => String(pages[key]) === String(paper.size));
  const page = choice(
    [...(paper.outline ? [["outline", "Its own outline"]] : []), ...pageChoices(pages), ["other", "Another size"]],
    paper.outline ? "outline" : (named ?? "other"),
  );
  /** @type {HTMLInputElement[]} */
  const sides = (paper.size ?? [right - left, bottom - top].map(tidy)).map((/** @type {number} */ length) =>
    numberBox(length, { min: 1, max: 100_000, required: true }),
  );
  const lengths = html("div", { class: "pair" }, field("Width, mm", sides[0]), field("Height, mm", sides[1]));
  const update = () => {
    lengths.hidden = page.value !== "other";
    for (const side of sides) side.disabled = lengths.hidden;
  };
  page.addEventListener("change", update);
  update();
  const read = () => (page.value === "other" ? sides.map((side) => side.valueAsNumber) : pages[page.value]);
  return { nodes: [field("Page", page), lengths], read };
}

/** `read` gives the sheet's `words`. @param {Desk} desk */
function wordFields({ draft, stock }) {
  const rows = Object.keys(stock.sizes).map((category) => {
    const word = draft.paper.words?.[category];
    const [name, plural] = [
      textBox({ value: word?.name ?? word, "aria-label": `Your word for ${category}`, maxlength: 100 }),
      textBox({ value: word?.plural, "aria-label": `Plural of your word for ${category}`, maxlength: 100 }),
    ];
    return { category, name, plural };
  });
  for (const { name, plural } of rows) {
    const update = () => name.toggleAttribute("required", Boolean(plural.value.trim()));
    for (const type of ["input", "change"]) plural.addEventListener(type, update);
  }
  const heads = ["", "Your word", "Its plural"].map((words) => html("small", {}, words));
  const cells = rows.map(({ category, name, plural }) =>
    [titled(category), name, plural].map((cell) => html("span", {}, cell)),
  );
  function read() {
    const words = rows.flatMap(({ category, ...boxes }) => {
      const [name, plural] = [boxes.name.value.trim(), boxes.plural.value.trim()];
      return name ? [[category, plural ? { name, plural } : name]] : [];
    });
    return words.length ? Object.fromEntries(words) : undefined;
  }
  const legend = html("legend", {}, "What cards and rules call the categories");
  return { node: html("fieldset", {}, legend, html("div", { class: "words" }, heads, cells)), read };
}

/** @param {Desk} desk */
export function editSheet(desk) {
  const { paper } = desk.draft;
  const texts = {
    name: textBox({ value: paper.name }),
    author: textBox({ value: paper.author }),
    language: choice([["", "Not set"], ...Object.entries(desk.stock.languages)], paper.language),
    rules: html("textarea", { rows: 4 }, paper.rules ?? ""),
    notes: html("textarea", { rows: 2 }, paper.notes ?? ""),
  };
  if (paper.language && !texts.language.value) {
    texts.language.append(html("option", { selected: true }, paper.language));
  }
  const [page, words] = [pageFields(desk), wordFields(desk)];
  const content = html(
    "div",
    { class: "two-columns" },
    html(
      "div",
      { class: "stack" },
      field("Name", texts.name),
      html("div", { class: "pair" }, field("Author", texts.author), field("Language to print in", texts.language)),
      page.nodes,
      field("Your own rules, printed with the others", texts.rules),
    ),
    html("div", { class: "stack" }, words.node, field("Notes, which are not printed", texts.notes)),
  );
  // Only what was changed is kept, so that a form that is taken up later undoes no edit made meanwhile.
  const shown = boxValues(content);
  const read = () =>
    Object.fromEntries(Object.entries(boxValues(content)).filter(([key, value]) => value !== shown[key]));
  fillBoxes(content, typedIn(desk, "sheet"));

  function apply() {
    if (!Object.keys(read()).length) return;
    const size = page.read();
    const draft = size && String(size) !== String(desk.draft.paper.size) ? withPage(desk.draft, size) : desk.draft;
    const typed = Object.entries(texts).map(([key, box]) => [key, box.value || undefined]);
    desk.change({ ...draft, paper: { ...draft.paper, ...Object.fromEntries(typed), words: words.read() } });
  }
  const form = { name: "sheet", what: "the changes to the sheet's details", read };
  return keptDialog(desk, form, "This sheet", content, { Apply: apply }, { wide: true });
}
