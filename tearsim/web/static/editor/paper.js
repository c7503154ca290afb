// The dialog for the sheet's name, notes and page size.
import { html } from "../common/page.js";
import { choice, dialog, field, numberBox, pageChoices } from "./controls.js";
import { tidy, withPage } from "./edits.js";

export function openPaper(desk) {
  const { paper } = desk.draft;
  const { pages } = desk.stock;
  const [left, top, right, bottom] = desk.view.bounds;
  const name = html("input", { value: paper.name, maxlength: 200 });
  const notes = html("textarea", { rows: 3 }, paper.notes ?? "");
  const current = paper.outline
    ? "outline"
    : (Object.keys(pages).find((key) => String(pages[key]) === String(paper.size)) ?? "other");
  const page = choice(
    [...(paper.outline ? [["outline", "Its own outline"]] : []), ...pageChoices(pages), ["other", "Another size"]],
    current,
  );
  const sides = (paper.size ?? [right - left, bottom - top].map(tidy)).map((length) =>
    numberBox(length, { min: 1, max: 100_000, required: true }),
  );
  const lengths = html("div", { class: "pair" }, field("Width, mm", sides[0]), field("Height, mm", sides[1]));
  const update = () => {
    lengths.hidden = page.value !== "other";
    for (const side of sides) side.disabled = lengths.hidden;
  };
  page.addEventListener("change", update);
  update();
  return dialog("This sheet", [field("Name", name), field("Page", page), lengths, field("Notes", notes)], {
    Apply() {
      const size = page.value === "other" ? sides.map((side) => side.valueAsNumber) : pages[page.value];
      const draft = size && String(size) !== String(paper.size) ? withPage(desk.draft, size) : desk.draft;
      const reworded = name.value !== (paper.name ?? "") || notes.value !== (paper.notes ?? "");
      if (reworded || draft !== desk.draft)
        desk.change({ ...draft, paper: { ...draft.paper, name: name.value, notes: notes.value } });
    },
  });
}
