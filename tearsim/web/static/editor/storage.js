// The browser's own database, in which work outlives a reload, a closed tab and a stopped server.
// It has one store. A piece of work is under its id, each of its `kept` entries under [id, name], and the picture
// that a kind was cut from under [ORIGINAL, a hash of the kind's art].

import { dialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { freshId } from "../draw/art.js";

/** @import { Desk, Json } from "./types.js" */
/** @typedef {{file: File, cutout: Json}} Original */

const STORE = "drafts";
const ORIGINAL = "original";
const KEPT_STEPS = 30;
const KEPT_SAVED = 10;
const KEPT_ORIGINALS = 200;

/** @type {(request: IDBRequest) => Promise<any>} */
const settled = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
  );

async function openDatabase() {
  const request = indexedDB.open("tearsim-editor");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return /** @type {IDBDatabase} */ (await settled(request));
}

/** Null where the browser allows none. */
const database = await openDatabase().catch(() => null);

/** Arrays sort after strings. @type {(first: string) => IDBKeyRange} */
const keysUnder = (first) => IDBKeyRange.bound([first], [first, []]);

/** @type {(range: IDBKeyRange) => Promise<[any, any][]>} */
async function entries(range) {
  if (!database) return [];
  const store = database.transaction(STORE).objectStore(STORE);
  const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)].map(settled)).catch(() => [
    [],
    [],
  ]);
  return keys.map((/** @type {unknown} */ key, /** @type {number} */ n) => [key, values[n]]);
}

/** Resolves to whether the change was stored. @type {(change: (store: IDBObjectStore) => unknown) => Promise<boolean>} */
function write(change) {
  return new Promise((resolve) => {
    if (!database) return resolve(false);
    const transaction = database.transaction(STORE, "readwrite");
    Object.assign(transaction, { oncomplete: () => resolve(true), onabort: () => resolve(false) });
    change(transaction.objectStore(STORE));
    transaction.commit();
  });
}

/** @type {(id: string, record: Json) => Promise<boolean>} */
export const putWork = (id, record) => write((store) => store.put({ ...record, at: Date.now() }, id));

/** @param {string} id */
export const forgetWork = (id) => write((store) => [id, keysUnder(id)].map((keys) => store.delete(keys)));

/** Each tab's work, newest first: what a Desk needs to go on, with an `id` and whether it is `unsaved`. */
export async function keptWork() {
  /** @type {Json[]} */
  const all = (await entries(IDBKeyRange.upperBound([], true)))
    .map(([id, record]) => ({ ...record, id }))
    .filter(({ file }) => file.source !== undefined)
    .sort((a, b) => b.at - a.at);
  for (const { id } of all.filter(({ unsaved }) => !unsaved).slice(KEPT_SAVED)) forgetWork(id);
  return all;
}

/** A Desk's `kept`. @param {string} id */
export const keptEntries = async (id) =>
  Object.fromEntries((await entries(keysUnder(id))).map(([[, name], value]) => [name, value]));

/** A short stand-in for a long text (FNV-1a). Plain http has no `crypto.subtle`. @param {string} text */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

/** @type {(kind: Json) => string[]} */
const originalKey = (kind) => [ORIGINAL, hashOf(kind.picture?.data ?? JSON.stringify(kind.art ?? []))];

/** The picture that this browser cut a kind from, in any sheet. @type {(kind: Json) => Promise<Original | undefined>} */
export const originalOf = async (kind) => (await entries(IDBKeyRange.only(originalKey(kind))))[0]?.[1];

/** @param {[kind: Json, original: Original][]} pairs */
export async function keepOriginals(pairs) {
  const older = (await entries(keysUnder(ORIGINAL))).sort(([, a], [, b]) => b.at - a.at);
  await write((store) => {
    for (const [key] of older.slice(KEPT_ORIGINALS - pairs.length)) store.delete(key);
    for (const [kind, original] of pairs) store.put({ ...original, at: Date.now() }, originalKey(kind));
  });
}

/**
 * Store the desk as it changes. Saved work is stored too, for its Undo and in case its file is deleted or damaged.
 * @param {Desk} desk
 * @param {boolean} isCopy Whether its `kept` entries are not yet stored under its id.
 */
export function keepWork(desk, isCopy) {
  /** What the database lacks: "" for the draft, and names of `kept` entries. Each has the write that is to store it. */
  const unstored = new Map();
  let isOurs = true;
  const isOnlyHere = () => desk.hasUnfinishedWork && unstored.size > 0;

  /** @type {(name: string, writing: Promise<boolean>) => Promise<void>} */
  async function track(name, writing) {
    unstored.set(name, writing);
    const isStored = await writing;
    if (unstored.get(name) !== writing) return;
    if (isStored) unstored.delete(name);
    else if (!desk.hasUnfinishedWork)
      forgetWork(desk.work); // or a reload would bring back older work
    else if (database) toast("The browser has no room to keep unsaved work. Save before you leave this page.");
  }

  /** @param {number} steps */
  function putDraft(steps) {
    const { file, draft, saved, tears, hasUnfinishedWork: unsaved } = desk;
    const [past, future] = [desk.past, desk.future].map((all) => (steps ? all.slice(-steps) : []));
    return putWork(desk.work, { file, draft, saved, past, future, unsaved, tears });
  }

  let wasUnfinished = false;
  function keepDraft() {
    if (!isOurs) return;
    wasUnfinished = desk.hasUnfinishedWork;
    const writing = putDraft(KEPT_STEPS).then((isStored) => isStored || (isOurs && putDraft(0)));
    track("", writing);
  }

  /** @param {string} name */
  function keepEntry(name) {
    if (!isOurs) return;
    const [key, value] = [[desk.work, name], desk.kept[name]];
    const writing = write((store) => (value === undefined ? store.delete(key) : store.put(value, key)));
    track(name, writing);
    if (wasUnfinished !== desk.hasUnfinishedWork) keepDraft();
  }

  desk.on("draft file disk tears work", keepDraft);
  if (isCopy) Object.keys(desk.kept).forEach(keepEntry);
  desk.addEventListener("kept", (event) => keepEntry(/** @type {CustomEvent} */ (event).detail));
  addEventListener("beforeunload", (event) => isOurs && isOnlyHere() && event.preventDefault());

  // Two tabs on the same work would overwrite each other's, so the newer one takes over.
  const tabs = new BroadcastChannel("tearsim-editor");
  tabs.postMessage(desk.work);
  tabs.onmessage = async ({ data: taken }) => {
    if (taken !== desk.work || !isOurs) return;
    if (isOnlyHere()) {
      // The newer tab got older work, so this one goes on by itself.
      desk.set("work", freshId());
      return Object.keys(desk.kept).forEach(keepEntry);
    }
    isOurs = false;
    const words = html("p", {}, "Your work has moved to the newer tab.");
    await dialog("Open in another tab", words, { "Go on here": () => {} }, { cancel: null });
    location.reload();
  };
}
