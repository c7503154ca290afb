// Opens the sheet, or the unsaved work on it, and puts the editor together.
import { ask } from "../common/page.js";
import { toast } from "../common/toast.js";
import { Actions } from "./actions.js";
import { ArrangeTool } from "./arranging.js";
import { BalanceTab } from "./balance-tab.js";
import { editCard } from "./card-form.js";
import { wordingOf } from "./cards.js";
import { cardsTab, importDeck, keepCardViews } from "./cards-tab.js";
import { checkList, keepChecking } from "./checks.js";
import { attempt } from "./controls.js";
import { Desk } from "./desk.js";
import { withKind } from "./edits.js";
import { unfinishedForms } from "./forms.js";
import { generateTab } from "./generating.js";
import { fillHeader } from "./header.js";
import { inspector } from "./inspector.js";
import { listenToKeys } from "./keys.js";
import { chooseWork, followFile, noticesOfOtherWork, openFromDevice } from "./opening.js";
import { OutlineTool } from "./outline.js";
import { openOwnIcons, welcome } from "./own-icons.js";
import { fillPalette } from "./palette.js";
import { paperTab } from "./paper-tab.js";
import { openPrint } from "./printing.js";
import { saveAs } from "./saving.js";
import { editSheet } from "./sheet-form.js";
import { Stage } from "./stage.js";
import { keepWork } from "./storage.js";
import { tabbed } from "./tabs.js";
import { Trial } from "./trial.js";
import { acceptDrops, readFile, showRemarks } from "./uploads.js";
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
  const outlining = new OutlineTool(desk, board);
  desk.on("tab outlining", () => {
    const tool = desk.tab === "tear" ? trial.tool : outlining.mode ? outlining : arranging;
    if (tool !== board.tool) board.tool?.cancel();
    if (tool === outlining) desk.pick([]);
    board.tool = tool;
    board.element.classList.toggle("outlining", tool === outlining);
    checks.hidden = !["edit", "generate"].includes(desk.tab);
  });
  fillHeader(part("top"), desk, history);
  fillPalette(part("palette"), desk, actions, board);
  part("stage").append(viewControls(desk, board), welcome(desk));
  const tabs = {
    edit: ["Edit", inspector(desk, actions), "pen"],
    generate: ["Generate", generateTab(desk), "dice"],
    paper: ["Paper", paperTab(desk, outlining, board), "paper"],
    cards: ["Cards", cardsTab(desk), "cards"],
    tear: ["Test", trial.node, "tear"],
    balance: ["Balance", new BalanceTab(desk, stage).node, "balance"],
  };
  part("tools").append(...tabbed(desk, tabs), checks);
  listenToKeys(desk, actions, board, history);
  acceptDrops((files) => takeDrop(desk, trial, files));
  keepCardViews(desk);
  keepChecking(desk);
  desk.set("tab", desk.kept.tab ?? desk.tab);
  desk.on("tab", () => desk.keep("tab", desk.tab));
  outlining.resume();
  part("notices").append(unfinishedForms(desk, { card: editCard, icons: openOwnIcons, print: openPrint, save: saveAs, sheet: editSheet }));
}

/** One file may be a game, a deck or tears. All else is taken as pictures. */
async function takeDrop(desk, trial, files) {
  const [file] = files;
  if (files.length > 1 || document.querySelector("dialog") || !/\.(csv|tsv|xlsx?|ods|json|svg)$/i.test(file?.name)) {
    return openOwnIcons(desk, files);
  }
  const found = await readFile("any", file, { wording: wordingOf(desk) });
  if (found.draft) return openFromDevice(desk.file.folder, file.name, found);
  if (found.deck) return importDeck(desk, file.name, found);
  return found.tears ? trial.load(found.tears) : openOwnIcons(desk, files);
}

/** Kinds that the sheet has gained since, as by a new --kind, join the unsaved work. */
function welcomeBack(desk, { file, draft: opened }) {
  if (!file || (desk.file.stamp && !file.stamp)) return toast("This is the browser's copy of the sheet. Save it to keep it.");
  const known = (name) => [desk.saved, desk.draft].some((draft) => Object.hasOwn(draft.looks, name));
  const gained = Object.entries(opened.paper.kinds ?? {}).filter(([name]) => !known(name));
  const add = (draft, [name, kind]) => withKind(desk, draft, { name, kind, look: opened.looks[name] });
  if (gained.length) desk.change(gained.reduce(add, desk.draft));
  if (desk.edited) toast(`Your unsaved work is back.${desk.file.stamp === file.stamp ? "" : " The file has changed on disk since."}`);
}

await attempt(async () => {
  const start = `api/start?${new URLSearchParams({ locale: navigator.language })}`;
  const [server, { sharing }] = await Promise.all([ask(start), ask("api/site")]);
  const { id, work, resumed, opened, isCopy } = await chooseWork(server);
  const { remarks } = opened;
  const desk = new Desk({ ...server.stock, sharing, usualPage: server.page }, work);
  desk.work = id;
  followFile(desk);
  part("notices").append(await noticesOfOtherWork(desk, server));
  keepWork(desk, isCopy);
  build(desk);
  if (resumed) welcomeBack(desk, opened);
  if (remarks.length) showRemarks(remarks);
});
