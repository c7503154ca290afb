// Which sheet this tab has open. The tab's address and history entry say so, never the server.

import { button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { ask, html, Refusal } from "../common/page.js";
import { titled } from "../common/parts.js";
import { freshId } from "../draw/art.js";
import { post } from "./api.js";
import { signButton } from "./controls.js";
import { forgetWork, keptEntries, keptWork, putWork } from "./storage.js";
import { chooseButton, readFile, showRemarks } from "./uploads.js";

/** @import { Desk, Json, SheetFile } from "./types.js" */
/** @typedef {{folder: string, source: string, work?: string}} Place `work` is the id of the work kept in the browser. */

const WATCH_SECONDS = 2;
const MOST_NOTICES = 2;

/** @type {(a: Place, b: Place) => boolean} */
const isSameFile = (a, b) => a.folder === b.folder && a.source === b.source;

/** @type {(source: string) => string} */
const nameOf = (source) => source.replace(/^built-in:(.*)/, (_, name) => titled(name)) || "a new sheet";

/** @type {(file: Json) => string} */
const labelOf = (file) => (file.isDownload ? (file.name ?? file.suggestion) : nameOf(file.source));

/** @param {Place} place */
function remember({ folder, source, work }) {
  history.replaceState({ folder, source, work }, "", `?${new URLSearchParams({ sheet: source })}`);
}

/** @param {Place} place */
function goTo(place) {
  remember(place);
  location.reload();
}

/**
 * A sheet as it is on disk. Its draft and its file share a new origin.
 * @param {Place} place
 * @returns {Promise<Json>}
 */
export async function readSheet({ folder, source }) {
  const { file, draft, remarks } = await post("open", { folder, source });
  const origin = freshId();
  return { file: { ...file, origin }, draft: { ...draft, origin }, remarks };
}

/** @type {(place: Place) => Promise<Json>} */
const readOrExplain = (place) =>
  readSheet(place).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return { code: error.code, remarks: [error.message] };
  });

/**
 * A sheet as it is on disk, with the Undo, tears and options of the saved work that was last done on it.
 * @type {(opened: Json, earlier: Json) => Json}
 */
function continued({ file, draft }, { file: known, draft: last, past, future, tears }) {
  if (file.stamp !== known.stamp) return { file, draft, tears, past: [...past, last] };
  const { origin, renames, tuning } = last;
  return { file: { ...file, origin }, draft: { ...draft, origin, renames, tuning }, tears, past, future };
}

/**
 * What this tab goes on with: `work` for a Desk, its `id`, whether it is `resumed`, and the sheet as `opened` from
 * disk, which has only `remarks` if it can't be read. With `isCopy`, its `kept` entries are another tab's.
 * @param {{folder: string, start: string}} server
 */
export async function chooseWork({ folder, start }) {
  const source = new URLSearchParams(location.search).get("sheet");
  const left = JSON.parse(sessionStorage.getItem("tearsim-editor-left") ?? "null"); // for the table
  sessionStorage.removeItem("tearsim-editor-left");
  /** @type {Place} */
  const place = history.state ?? (source === null && left ? left : { folder, source: source ?? start });
  const records = await keptWork();
  const alike = records.filter(({ file }) => isSameFile(file, place));
  const own = place.work ? records.find(({ id }) => id === place.work) : alike.find(({ unsaved }) => unsaved);
  const id = own?.id ?? freshId();
  /** @type {(work: Json, earlier?: Json) => Promise<Json>} */
  const withKept = async (work, earlier) => ({ ...work, kept: earlier ? await keptEntries(earlier.id) : {} });
  if (own?.file.isDownload) return { id, work: await withKept(own, own), resumed: false, opened: { remarks: [] } };
  let opened = await readOrExplain(place);
  const isLost = opened.file ? own?.file.stamp && !opened.file.stamp : opened.code !== "moved";
  const kept = own?.unsaved || isLost ? (own ?? alike[0]) : undefined;
  if (kept) return { id, work: await withKept(kept, own), resumed: true, opened };
  if (opened.code === "moved") opened = await readOrExplain({ folder, source: start });
  if (!opened.file) opened = { ...(await readSheet({ folder, source: "" })), remarks: opened.remarks };
  const earlier = own ?? (place.source ? alike.find(({ unsaved }) => !unsaved) : undefined);
  const isOurs = earlier && isSameFile(earlier.file, opened.file);
  const work = isOurs ? await withKept(continued(opened, earlier), earlier) : opened;
  return { id, work, resumed: false, opened, isCopy: !own };
}

/**
 * Open a sheet that `read/file` has read, in this tab. The work that it leaves stays in the browser.
 * @param {string} folder
 * @param {string} name
 * @param {Json} answer
 */
export async function openFromDevice(folder, name, { draft, remarks }) {
  const suggestion = name.replace(/\.\w+$/, ".json");
  const file = { folder, source: "", name: null, suggestion, stamp: null, isDownload: true };
  const work = freshId();
  if (!(await putWork(work, { file, draft, saved: draft, past: [], future: [], tears: [] }))) {
    throw new Refusal({ code: "storage", message: `${name} can't be opened: the browser has no room to keep it.` });
  }
  if (remarks.length) await showRemarks(remarks);
  goTo({ ...file, work });
}

/**
 * Keep the tab's address on the desk's file, and `desk.disk` up with what other programs do to that file.
 * @param {Desk} desk
 */
export function followFile(desk) {
  async function compare() {
    const { file } = desk;
    if (!file.folder || !file.source) return;
    const body = { folder: file.folder, source: file.source, stamp: file.stamp };
    const disk = await post("compare", body).catch(({ code }) => (code === "moved" ? code : desk.disk));
    if (file === desk.file && disk !== desk.disk) desk.set("disk", disk);
  }
  desk.on("file work", () => remember({ ...desk.file, work: desk.work }));
  desk.on("file", () => {
    if (desk.disk !== "same") desk.set("disk", "same");
    compare();
  });
  addEventListener("focus", compare);
  setInterval(() => document.hidden || compare(), WATCH_SECONDS * 1000);
}

const otherWork = async () => (await keptWork()).filter(({ id }) => id !== history.state.work);

/** @type {(record: Json) => void} */
const resume = ({ file, id }) => goTo({ ...file, work: id });

/**
 * A line for each piece of unsaved work that this tab doesn't show, and for a sheet that the command has named since.
 * @param {Desk} desk
 * @param {{folder: string, start: string}} server
 */
export async function noticesOfOtherWork(desk, { folder, start }) {
  /** @type {(words: string, open: () => void) => HTMLElement} */
  const notice = (words, open) => {
    const node = html("p", { class: "notice" }, words, button("Open it", open, { class: "link" }));
    node.append(signButton("close", "Dismiss", () => node.remove()));
    return node;
  };
  const notices = (await otherWork())
    .filter(({ unsaved }) => unsaved)
    .slice(0, MOST_NOTICES)
    .map((record) => notice(`There is unsaved work on ${labelOf(record.file)}.`, () => resume(record)));
  const before = sessionStorage.getItem("tearsim-start") ?? start;
  sessionStorage.setItem("tearsim-start", start);
  if (start && before !== start && !isSameFile(desk.file, { folder, source: start })) {
    notices.push(notice(`tearsim was started again, on ${nameOf(start)}.`, () => goTo({ folder, source: start })));
  }
  return html("div", { class: "stack" }, notices);
}

/** The Open dialog. Unsaved work on the sheet that is left stays in the browser, and is listed here. */
export async function openAnother() {
  const [{ folder, sheets, builtIn }, others] = await Promise.all([ask("api/sheets"), otherWork()]);
  const unsaved = others.filter((record) => record.unsaved);
  const downloaded = others.filter((record) => !record.unsaved && record.file.isDownload);
  /** @type {(source: string) => HTMLElement} */
  const fileButton = (source) => button(nameOf(source), () => goTo({ folder, source }));
  /** @type {(record: Json) => HTMLElement} */
  const workRow = (record) => {
    const name = labelOf(record.file);
    const discard = async () => {
      const words = html("p", {}, `What this browser has of ${name} can't be brought back.`);
      if (!(await dialog("Discard this work?", words, { Discard: () => true }))) return;
      forgetWork(record.id);
      row.remove();
    };
    const when = new Date(record.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const open = button([titled(record.draft.paper.name || name), html("small", {}, `${name}, ${when}`)], () =>
      resume(record),
    );
    const row = html("div", { class: "go-on" }, open, signButton("bin", `Discard the work on ${name}`, discard));
    return row;
  };
  /** @type {(title: string, className: string, nodes: HTMLElement[]) => unknown} */
  const group = (title, className, nodes) =>
    nodes.length > 0 && [html("h3", {}, title), html("div", { class: className }, nodes)];
  const blank = button("A blank sheet", () => goTo({ folder, source: "", work: freshId() }));
  const fromDevice = chooseButton("A file on this device…", { accept: ".json,.svg" }, async ([file]) =>
    openFromDevice(folder, file.name, await readFile("sheet", file)),
  );
  const content = [
    group("Unsaved work", "stack", unsaved.map(workRow)),
    group("Recent", "stack", downloaded.map(workRow)),
    group(`In ${folder}`, "row", sheets.map(fileButton)),
    group("Start from", "row", [fromDevice, blank, ...builtIn.map(fileButton)]),
  ];
  await dialog("Open a sheet", content);
}
