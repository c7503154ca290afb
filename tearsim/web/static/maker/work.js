// All that a maker has typed, photographed or waited for, kept in the browser's database and shared by its tabs.
// Each thing has a key of its own, so that two tabs can't write over each other's work.

import { _ } from "../common/language.js";
import { toast } from "../common/toast.js";

const NAME = "tearsim-maker";

/** @type {Map<string, any>} */
const entries = new Map();
const otherTabs = new BroadcastChannel(NAME);
/** Null where the browser allows none. @type {IDBDatabase | null} */
let database = null;

/** @type {(request: IDBRequest) => Promise<any>} */
const settled = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
  );

/** @param {() => void} onChangeElsewhere */
export async function openWork(onChangeElsewhere) {
  otherTabs.onmessage = ({ data }) => {
    apply(data);
    onChangeElsewhere();
  };
  try {
    const request = indexedDB.open(NAME);
    request.onupgradeneeded = () => request.result.createObjectStore(NAME);
    database = /** @type {IDBDatabase} */ (await settled(request));
    const store = database.transaction(NAME).objectStore(NAME);
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(settled));
    for (const [n, key] of keys.entries()) entries.set(key, values[n]);
  } catch {
    cannotKeep();
  }
}

const cannotKeep = () => toast(_("This browser can’t keep your work. Don’t close or reload this page."));

/** @param {Record<string, unknown>} changes */
function apply(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) entries.delete(key);
    else entries.set(key, value);
  }
}

/** @param {string} key */
export const kept = (key) => entries.get(key);

/** In order. @param {string} start */
export const keysFrom = (start) => [...entries.keys()].filter((key) => key.startsWith(start)).sort();

/** Makes all these changes or none. Null deletes. @param {Record<string, unknown>} changes */
export function keep(changes) {
  apply(changes);
  otherTabs.postMessage(changes);
  if (!database) return;
  const transaction = database.transaction(NAME, "readwrite");
  transaction.onabort = cannotKeep;
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) transaction.objectStore(NAME).delete(key);
    else transaction.objectStore(NAME).put(value, key);
  }
  transaction.commit();
}

/** Deletes every key that has this text in it. @param {string} part */
export const forget = (part) =>
  keep(Object.fromEntries([...entries.keys()].filter((key) => key.includes(part)).map((key) => [key, null])));
