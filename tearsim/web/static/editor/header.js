// The bar across the top: the sheet's name, whether it is saved, undo, print and save.
import { html } from "../common/page.js";
import { button } from "../common/button.js";
import { attempt, sign, signButton } from "./controls.js";
import { openHelp } from "./keys.js";
import { openAnother } from "./opening.js";
import { editSheet } from "./sheet-form.js";
import { goToTable, playDraft, shareDraft } from "./playing.js";
import { openPrint } from "./printing.js";
import { askToRevert, save, saveAs } from "./saving.js";

const ON_DISK = {
  missing: "deleted from disk",
  damaged: "damaged on disk",
  changed: "changed on disk",
  moved: "in another folder",
};

/** A button with words on a desk, and only its sign on a phone. */
const command = (name, label, onclick, attributes = {}) =>
  button([sign(name), html("span", {}, label)], onclick, { "aria-label": label, title: label, ...attributes });

export function fillHeader(node, desk, history) {
  const [name, state] = [html("span", {}), html("span", { id: "state" })];
  const rename = button([name, sign("pen")], () => editSheet(desk), {
    class: "quiet",
    title: "Name, author, language, page size and words",
  });
  const revert = button("Revert", () => askToRevert(desk), {
    class: "link",
    title: "Go back to the sheet as it is on disk",
  });
  const undo = signButton("undo", "Undo", history.undo, "Ctrl+Z");
  const redo = signButton("redo", "Redo", history.redo, "Ctrl+Shift+Z");
  node.append(
    button(sign("home"), () => goToTable(desk), { class: "quiet square home", "aria-label": "To the table", title: "To the table" }),
    html("div", { class: "title" }, html("h1", {}, rename), html("p", {}, state, revert)),
    html("div", { class: "row" }, undo, redo, signButton("help", "Mouse and keys", openHelp, "?")),
    html(
      "div",
      { class: "row filing" },
      command("open", "Open…", () => attempt(openAnother)),
      command("save-as", "Save as…", () => saveAs(desk)),
      command("play", "Play this", () => playDraft(desk), { title: "Try the draft at the table" }),
      desk.stock.sharing && command("share", "Share…", () => shareDraft(desk)),
      command("print", "Print…", () => openPrint(desk)),
      command("save", "Save", () => save(desk), { class: "primary", title: "Ctrl+S" }),
    ),
  );
  desk.on("draft file disk tab", () => {
    const { file, edited, draft } = desk;
    const trouble = file.name && ON_DISK[desk.disk];
    const words = [edited && "unsaved changes", trouble].filter(Boolean).join(", ") || (file.whole ? "saved" : "not saved yet");
    state.classList.toggle("troubled-file", Boolean(trouble));
    name.textContent = draft.paper.name || "Untitled sheet";
    // Only the file's name may be cut short.
    state.replaceChildren(file.name ? html("span", {}, file.name) : "", file.name ? ` · ${words}` : words);
    revert.hidden = !edited && desk.disk !== "changed";
    revert.textContent = edited ? "Revert" : "Load it";
    document.title = `${desk.unsaved ? "• " : ""}${name.textContent} – tearsim editor`;
    undo.disabled = desk.tab === "tear" || !desk.past.length;
    redo.disabled = desk.tab === "tear" || !desk.future.length;
  });
}
