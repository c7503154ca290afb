// The Print dialog: the options of `tearsim print`, then the PDF with the steps for printing it.
import { ask, html, Refusal, saveAs } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { choice, dialog, field, numberBox, tick, tickBox } from "./controls.js";
import { fileStem } from "./uploads.js";

const KEY = "tearsim-print";

/** Here the flags are fields, and a deck comes from the Cards tab. */
const inFormTerms = (words) => words.replace("with --deck", "in the Cards tab").replace(/--(page|margin|size)\b/g, "$1");

/** The browser remembers the options, since a printer's offset is measured once. Some browsers allow no storage. */
function remembered(options = null) {
  try {
    if (options) localStorage.setItem(KEY, JSON.stringify(options));
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function printForm({ pages, margin }, isOwnGame) {
  const { back_offset: shifts = [0, 0], ...last } = remembered();
  const length = (value) => numberBox(value, { required: true });
  const boxes = {
    page: choice(pages.map((name) => [name, titled(name)])),
    flip: choice([
      ["long", "Long"],
      ["short", "Short"],
    ]),
    copies: numberBox(1, { min: 0, step: 1, required: true }),
    margin: length(margin),
    ...Object.fromEntries(["one_sided", "cards", "score_sheet", "rules", "calibration", "fill", "save_ink"].map((key) => [key, tickBox()])),
    title: tickBox(true),
  };
  for (const [key, box] of Object.entries(boxes)) {
    if (key in last) box[box.type === "checkbox" ? "checked" : "value"] = last[key];
  }
  if (isOwnGame) for (const key of ["cards", "score_sheet", "rules"]) boxes[key].checked = true;
  const offset = shifts.map(length);
  const group = (legend, ...content) => html("fieldset", { class: "stack" }, html("legend", {}, legend), content);
  const trio = (...fields) => html("div", { class: "trio" }, fields);
  const content = [
    trio(field("Paper", boxes.page), field("Flip on edge", boxes.flip), field("Copies", boxes.copies)),
    group(
      "The sheet",
      html("div", { class: "row" }, tick("As many on a page as fit", boxes.fill), tick("With its title", boxes.title), tick("Save ink", boxes.save_ink)),
    ),
    group(
      "For a whole game, add",
      html(
        "div",
        { class: "row" },
        tick("Quest cards", boxes.cards),
        tick("Score sheet", boxes.score_sheet),
        tick("Rules", boxes.rules),
      ),
    ),
    group(
      "Your printer",
      tick("It prints one side only: all fronts first, then feed the paper again", boxes.one_sided),
      tick("Add a calibration page, which measures how far to move the back", boxes.calibration),
      trio(field("Back right, mm", offset[0]), field("Back down, mm", offset[1]), field("Margin, mm", boxes.margin)),
    ),
  ];
  const valueOf = (box) => ({ checkbox: box.checked, number: box.valueAsNumber })[box.type] ?? box.value;
  const options = () => ({
    ...Object.fromEntries(Object.entries(boxes).map(([key, box]) => [key, valueOf(box)])),
    back_offset: offset.map(valueOf),
  });
  return { content, options };
}

export async function openPrint(desk) {
  const { content, options } = printForm(desk.stock.printer, Boolean(desk.draft.paper.deck));
  const errors = desk.findings?.errors.length;
  const caution = errors
    ? html("p", { class: "finding error" }, `The sheet still has ${counted(errors, "error")}.`)
    : null;
  const printed = await dialog("Print at true scale", [caution, content], {
    "Make the PDF": () =>
      ask("/api/print", { body: { draft: desk.sent, ...options() } }).catch(({ code, message }) => {
        throw new Refusal({ code, message: inFormTerms(message) });
      }),
  });
  if (!printed) return;
  remembered({ ...options(), calibration: false });
  const name = `${fileStem(desk)}.pdf`;
  saveAs(
    new Blob([Uint8Array.from(atob(printed.pdf), (byte) => byte.charCodeAt(0))], { type: "application/pdf" }),
    name,
  );
  const steps = html(
    "ol",
    { class: "steps" },
    printed.steps.map((step) => html("li", {}, step)),
  );
  const remarks = printed.remarks.map((remark) => html("p", { class: "finding warning" }, titled(inFormTerms(remark))));
  await dialog(`${name} is in your downloads`, [steps, remarks], {}, { cancel: "Close" });
}
