// The bar across the top: the sheet's name, whether it is saved, undo, print and save.
import { html } from "../common/page.js";
import { attempt, button, sign, signButton } from "./controls.js";
import { openHelp } from "./keys.js";
import { openAnother } from "./opening.js";
import { openPaper } from "./paper.js";
import { playDraft } from "./playing.js";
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
  button([sign(name), html("span", {}, label)], onclick, { "aria-label": label, ...attributes });

export function fillHeader(node, desk, history) {
  const [name, state] = [html("span", {}), html("span", { id: "state" })];
  const rename = button([name, sign("pen")], () => openPaper(desk), {
    class: "quiet",
    title: "Name, page size and notes",
  });
  const revert = button("Revert", () => askToRevert(desk), {
    class: "link",
    title: "Go back to the sheet as it is on disk",
  });
  const undo = signButton("undo", "Undo", history.undo, "Ctrl+Z");
  const redo = signButton("redo", "Redo", history.redo, "Ctrl+Shift+Z");
  node.append(
    html("div", { class: "title" }, html("h1", {}, rename), html("p", {}, state, revert)),
    html("div", { class: "row" }, undo, redo, signButton("help", "Mouse and keys", openHelp, "?")),
    html(
      "div",
      { class: "row filing" },
      command("open", "Open…", () => attempt(openAnother)),
      command("save-as", "Save as…", () => saveAs(desk)),
      command("play", "Play this", ({ currentTarget }) => playDraft(desk, currentTarget), { title: "Try the draft at the table" }),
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
    state.textContent = file.name ? `${file.name} · ${words}` : words;
    revert.hidden = !edited && desk.disk !== "changed";
    revert.textContent = edited ? "Revert" : "Load it";
    document.title = `${desk.unsaved ? "• " : ""}${name.textContent} – tearsim editor`;
    undo.disabled = desk.tab === "tear" || !desk.past.length;
    redo.disabled = desk.tab === "tear" || !desk.future.length;
  });
}
