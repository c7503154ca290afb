// The bar across the top: the sheet's name, whether it is saved, undo, print and save.
import { html } from "../common/page.js";
import { attempt, button, sign, signButton } from "./controls.js";
import { openHelp } from "./keys.js";
import { openPaper } from "./paper.js";
import { openPrint } from "./printing.js";
import { reopen, save, saveAs } from "./saving.js";

export function fillHeader(node, desk, history) {
  const [name, state] = [html("span", {}), html("span", { id: "state" })];
  const rename = button([name, sign("pen")], () => openPaper(desk), {
    class: "quiet",
    title: "Name, page size and notes",
  });
  const revert = button("Revert", () => attempt(() => reopen(desk)), {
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
      button("Print…", () => openPrint(desk)),
      button("Save as…", () => saveAs(desk)),
      button("Save", () => save(desk), { class: "primary", title: "Ctrl+S" }),
    ),
  );
  desk.on("draft file tab", () => {
    const { file, edited, draft } = desk;
    const words = edited ? "unsaved changes" : file.whole ? "saved" : "not saved yet";
    name.textContent = draft.paper.name || "Untitled sheet";
    state.textContent = file.name ? `${file.name} · ${words}` : words;
    revert.hidden = !edited;
    document.title = `${edited ? "• " : ""}${name.textContent} – tearsim editor`;
    undo.disabled = desk.tab === "tear" || !desk.past.length;
    redo.disabled = desk.tab === "tear" || !desk.future.length;
  });
}
