// The Print dialog: the options of `tearsim print`, then the PDF with the steps for printing it.
import { html, saveAs } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { dialog } from "../common/dialog.js";
import { post } from "./api.js";
import { choice, field, numberBox, tick, tickBox } from "./controls.js";
import { boxValues, fillBoxes, keptDialog, typedIn } from "./forms.js";
import { bytesFrom, fileStem } from "./uploads.js";

const KEY = "tearsim-print";

const savePdf = (base64, name) => saveAs(new Blob([bytesFrom(base64)], { type: "application/pdf" }), name);

/** The one last printed on, or else that of the browser's locale. */
const paperChoice = ({ printer, usualPage }) => choice(printer.pages.map((name) => [name, titled(name)]), remembered().page ?? usualPage);

const languageChoice = ({ draft, stock }) => choice(Object.entries(stock.languages), draft.paper.language?.split("-")[0]);

/** The browser remembers the options, since a printer's offset is measured once. Some browsers allow no storage. */
function remembered(options = null) {
  try {
    if (options) localStorage.setItem(KEY, JSON.stringify(options));
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function printForm(desk) {
  const { printer } = desk.stock;
  const { back_offset: shifts = [0, 0], ...last } = remembered();
  const length = (value) => numberBox(value, { required: true });
  const boxes = {
    page: paperChoice(desk.stock),
    flip: choice([
      ["long", "Long"],
      ["short", "Short"],
    ]),
    copies: numberBox(1, { min: 0, step: 1, required: true }),
    margin: length(printer.margin),
    language: languageChoice(desk),
    bleed: numberBox(null, { min: 0, placeholder: "none" }),
    ...Object.fromEntries(["one_sided", "cards", "score_sheet", "rules", "calibration", "fill", "save_ink", "large_cards"].map((key) => [key, tickBox()])),
    title: tickBox(true),
  };
  for (const [key, box] of Object.entries(boxes)) {
    if (key in last) box[box.type === "checkbox" ? "checked" : "value"] = last[key];
  }
  if (desk.draft.paper.deck) for (const key of ["cards", "score_sheet", "rules"]) boxes[key].checked = true;
  const offset = shifts.map(length);
  const group = (legend, ...content) => html("fieldset", { class: "stack" }, html("legend", {}, legend), content);
  const content = html(
    "div",
    { class: "stack" },
    html("div", { class: "four" }, field("Paper", boxes.page), field("Language", boxes.language), field("Copies", boxes.copies), field("Shop's bleed, mm", boxes.bleed)),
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
        tick("Large cards, to hold up", boxes.large_cards),
      ),
    ),
    group(
      "Your printer",
      tick("It prints one side only: all fronts first, then feed the paper again", boxes.one_sided),
      tick("Add a calibration page, which measures how far to move the back", boxes.calibration),
      html("div", { class: "four" }, field("Flip on edge", boxes.flip), field("Back right, mm", offset[0]), field("Back down, mm", offset[1]), field("Margin, mm", boxes.margin)),
    ),
  );
  const valueOf = (box) => ({ checkbox: box.checked, number: box.valueAsNumber })[box.type] ?? box.value;
  const options = () => ({
    ...Object.fromEntries(Object.entries(boxes).map(([key, box]) => [key, valueOf(box)])),
    back_offset: offset.map(valueOf),
    bleed: boxes.bleed.value ? boxes.bleed.valueAsNumber : null,
  });
  return { content, options };
}

export async function openPrint(desk) {
  const { content, options } = printForm(desk);
  const errors = desk.findings?.errors.length;
  const caution = errors
    ? html("p", { class: "finding error" }, `The sheet still has ${counted(errors, "error")}.`)
    : null;
  const kept = { name: "print", read: () => boxValues(content) };
  fillBoxes(content, typedIn(desk, "print"));
  const printed = await keptDialog(desk, kept, "Print at true scale", [caution, content], {
    "Make the PDF": (signal) => post("print", { draft: desk.sent, ...options() }, signal),
  });
  if (!printed) return;
  const { language, bleed, large_cards, calibration, ...forNextTime } = options();
  remembered(forNextTime);
  const name = `${fileStem(desk)}.pdf`;
  savePdf(printed.pdf, name);
  const steps = html(
    "ol",
    { class: "steps" },
    printed.steps.map((step) => html("li", {}, step)),
  );
  const remarks = printed.remarks.map((remark) => html("p", { class: "finding warning" }, titled(remark)));
  await dialog(`${name} is in your downloads`, [steps, remarks], {}, { cancel: "Close" });
}

/** The page of boxes to draw in. */
export function printDrawingPage(desk) {
  const [page, language] = [paperChoice(desk.stock), languageChoice(desk)];
  const words = "Draw in its boxes with dark pens, then photograph the whole page, with all four corners. Several pages make one game.";
  const fields = html("div", { class: "pair" }, field("Paper", page), field("Language", language));
  return dialog("The drawing page", [html("p", {}, words), fields], {
    async "Make the PDF"(signal) {
      const { pdf } = await post("drawing-page", { page: page.value, language: language.value }, signal);
      savePdf(pdf, "drawing-page.pdf");
    },
  });
}
