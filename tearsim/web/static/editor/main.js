// Opens the sheet, or the unsaved work on it, and puts the editor together.
import { ask, html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { Actions } from "./actions.js";
import { ArrangeTool } from "./arranging.js";
import { checkList, keepChecking } from "./checks.js";
import { attempt, dialog } from "./controls.js";
import { Desk } from "./desk.js";
import { withKind } from "./edits.js";
import { generateTab } from "./generating.js";
import { fillHeader } from "./header.js";
import { inspector } from "./inspector.js";
import { keepWork, keptWork, openStore } from "./keeping.js";
import { listenToKeys } from "./keys.js";
import { acceptDrops } from "./kinds.js";
import { fillPalette } from "./palette.js";
import { Stage } from "./stage.js";
import { tabbed } from "./tabs.js";
import { Trial } from "./trial.js";
import { viewControls } from "./viewing.js";

const part = (id) => document.getElementById(id);

function build(desk) {
  const stage = new Stage(desk, part("board"));
  const { board } = stage;
  const [actions, arranging, trial] = [new Actions(desk, stage), new ArrangeTool(desk, stage), new Trial(desk, board)];
  const history = {
    undo: () => (desk.tab === "tear" ? trial : desk).undo(),
    redo: () => desk.tab === "tear" || desk.redo(),
  };
  const checks = checkList(desk, stage);
  desk.on("tab", () => {
    board.tool?.cancel();
    board.tool = desk.tab === "tear" ? trial.tool : arranging;
    checks.hidden = desk.tab === "tear";
  });
  fillHeader(part("top"), desk, history);
  fillPalette(part("palette"), desk, actions, board);
  part("stage").append(viewControls(desk, board));
  const tabs = {
    edit: ["Edit", inspector(desk, actions)],
    generate: ["Generate", generateTab(desk)],
    tear: ["Test", trial.node],
  };
  part("tools").append(...tabbed(desk, tabs), checks);
  listenToKeys(desk, actions, board, history);
  acceptDrops(desk);
  keepChecking(desk);
}

/** Kinds that the sheet has gained since, as by a new --kind, join the unsaved work. */
function welcomeBack(desk, file, opened) {
  const known = (name) => [desk.saved, desk.draft].some((draft) => Object.hasOwn(draft.looks, name));
  const gained = Object.entries(opened.paper.kinds ?? {}).filter(([name]) => !known(name));
  const add = (draft, [name, kind]) => withKind(desk, draft, { name, kind, look: opened.looks[name] });
  if (gained.length) desk.change(gained.reduce(add, desk.draft));
  toast(`Your unsaved work is back.${desk.file.stamp === file.stamp ? "" : " The file has changed on disk since."}`);
}

await attempt(async () => {
  const [{ stock, file, draft, remarks }, store] = await Promise.all([ask("/api/open"), openStore()]);
  const kept = await keptWork(store, file);
  const desk = new Desk(stock, kept ?? { file, draft });
  build(desk);
  keepWork(store, desk);
  if (kept) welcomeBack(desk, file, draft);
  if (remarks.length)
    dialog(
      "About this file",
      remarks.map((remark) => html("p", { class: "told" }, remark)),
      {},
      { cancel: "Close" },
    );
});
