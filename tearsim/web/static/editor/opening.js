// Which sheet this tab has open. The tab's address and history entry say so, never the server.

import { ask, html, Refusal } from "../common/page.js";
import { titled } from "../common/parts.js";
import { freshId } from "../draw/art.js";
import { post } from "./api.js";
import { button, dialog, signButton } from "./controls.js";
import { forgetWork, keptWork, openStore } from "./keeping.js";

/** @import { Desk, Json, SheetFile } from "./types.js" */
/** @typedef {{folder: string, source: string, work?: string}} Place `work` is the id of the work kept in the browser. */

const WATCH_SECONDS = 2;
const MOST_NOTICES = 2;

/** @type {(a: Place, b: Place) => boolean} */
const isSameFile = (a, b) => a.folder === b.folder && a.source === b.source;

/** @type {(source: string) => string} */
const nameOf = (source) => source.replace(/^built-in:(.*)/, (_, name) => titled(name)) || "a new sheet";

/** @param {Place} place */
function remember({ folder, source, work }) {
  history.replaceState({ folder, source, work }, "", `/?${new URLSearchParams({ sheet: source })}`);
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
 * What this tab goes on with: `work` for a Desk, its `id`, whether it is `resumed`, and the sheet as `opened` from
 * disk, which has only `remarks` if it can't be read.
 * @param {IDBDatabase | null} store
 * @param {{folder: string, start: string}} server
 */
export async function chooseWork(store, { folder, start }) {
  /** @type {Place} */
  const place = history.state ?? { folder, source: new URLSearchParams(location.search).get("sheet") ?? start };
  /** @type {Json[]} */
  const records = await keptWork(store);
  const alike = records.filter(({ file }) => isSameFile(file, place));
  const own = place.work ? records.find(({ id }) => id === place.work) : alike.find(({ unsaved }) => unsaved);
  const id = own?.id ?? freshId();
  let opened = await readOrExplain(place);
  const isLost = opened.file ? own?.file.stamp && !opened.file.stamp : opened.code !== "moved";
  const kept = own?.unsaved || isLost ? (own ?? alike[0]) : undefined;
  // Version 1.0 had no stamp for a sheet that it opened as a copy.
  if (kept?.file.key && !kept.file.name)
    kept.file = { ...kept.file, stamp: opened.file?.stamp ?? null, key: undefined };
  if (kept) return { id, work: kept, resumed: true, opened };
  if (opened.code === "moved") opened = await readOrExplain({ folder, source: start });
  if (!opened.file) opened = { ...(await readSheet({ folder, source: "" })), remarks: opened.remarks };
  const tears = place.source && isSameFile(place, opened.file) ? (own ?? alike[0])?.tears : [];
  return { id, work: { file: opened.file, draft: opened.draft, tears }, resumed: false, opened };
}

/**
 * Keep the tab's address on the desk's file, and `desk.disk` up with what other programs do to that file.
 * @param {Desk} desk
 */
export function followFile(desk) {
  async function compare() {
    const { file } = desk;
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

/** @type {(store: IDBDatabase | null) => Promise<Json[]>} */
const unsavedElsewhere = async (store) =>
  (await keptWork(store)).filter((/** @type {Json} */ { id, unsaved }) => unsaved && id !== history.state.work);

/** @type {(record: Json) => void} */
const resume = ({ file, id }) => goTo({ ...file, work: id });

/**
 * A line for each piece of unsaved work that this tab doesn't show, and for a sheet that the command has named since.
 * @param {IDBDatabase | null} store
 * @param {Desk} desk
 * @param {{folder: string, start: string}} server
 */
export async function noticesOfOtherWork(store, desk, { folder, start }) {
  /** @type {(words: string, open: () => void) => HTMLElement} */
  const notice = (words, open) => {
    const node = html("p", { class: "notice" }, words, button("Open it", open, { class: "link" }));
    node.append(signButton("close", "Dismiss", () => node.remove()));
    return node;
  };
  const notices = (await unsavedElsewhere(store))
    .slice(0, MOST_NOTICES)
    .map((record) => notice(`There is unsaved work on ${nameOf(record.file.source)}.`, () => resume(record)));
  const before = sessionStorage.getItem("tearsim-start") ?? start;
  sessionStorage.setItem("tearsim-start", start);
  if (start && before !== start && !isSameFile(desk.file, { folder, source: start })) {
    notices.push(notice(`tearsim was started again, on ${nameOf(start)}.`, () => goTo({ folder, source: start })));
  }
  return html("div", { class: "notices" }, notices);
}

/** The Open dialog. Unsaved work on the sheet that is left stays in the browser, and is listed here. */
export async function openAnother() {
  const store = await openStore();
  const [{ folder, sheets, builtIn }, unsaved] = await Promise.all([ask("/api/sheets"), unsavedElsewhere(store)]);
  /** @type {(source: string) => HTMLElement} */
  const fileButton = (source) => button(nameOf(source), () => goTo({ folder, source }));
  /** @type {(record: Json) => HTMLElement} */
  const unsavedRow = (record) => {
    const name = nameOf(record.file.source);
    const discard = async () => {
      const words = html("p", {}, `The changes to ${name} were never saved, and can't be brought back.`);
      if (!(await dialog("Discard this work?", words, { Discard: () => true }))) return;
      forgetWork(store, record.id);
      row.remove();
    };
    const when = record.at ? new Date(record.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "";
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
  const content = [
    group("Unsaved work", "stack", unsaved.map(unsavedRow)),
    group(`In ${folder}`, "row", sheets.map(fileButton)),
    group("Start from", "row", [blank, ...builtIn.map(fileButton)]),
  ];
  await dialog("Open a sheet", content);
}
