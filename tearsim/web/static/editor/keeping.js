// Unsaved work, kept in the browser's own database so that it outlives a reload and a stopped server.
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { dialog } from "./controls.js";

const STORE = "drafts";
const KEPT_STEPS = 30;

const settled = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
  );

/** The database, or null where the browser allows none. */
export async function openStore() {
  try {
    const request = indexedDB.open("tearsim-editor");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    return await settled(request);
  } catch {
    return null;
  }
}

/** What a Desk needs to go on where it stood, or undefined. */
export async function keptWork(store, { key }) {
  return store ? settled(store.transaction(STORE).objectStore(STORE).get(key)).catch(() => undefined) : undefined;
}

export function keepWork(store, desk) {
  let key = desk.file.key;
  let safe = false;
  let ours = true;
  desk.on("draft file", () => {
    if (!store || !ours) return;
    const { file, draft, saved, past, future } = desk;
    const transaction = store.transaction(STORE, "readwrite");
    const drafts = transaction.objectStore(STORE);
    drafts.delete(key);
    key = file.key;
    if (desk.edited)
      drafts.put({ file, draft, saved, past: past.slice(-KEPT_STEPS), future: future.slice(-KEPT_STEPS) }, key);
    safe = false;
    transaction.oncomplete = () => (safe = draft === desk.draft);
    transaction.onabort = () => toast("The browser has no room to keep unsaved work. Save before you leave this page.");
    transaction.commit();
  });
  addEventListener("beforeunload", (event) => ours && desk.edited && !safe && event.preventDefault());

  // Two tabs would overwrite each other's kept work, so the newer one takes over.
  navigator.locks
    ?.request("tearsim-editor", { steal: true }, () => new Promise(() => {}))
    .catch(async () => {
      ours = false;
      await dialog(
        "Open in another tab",
        html("p", {}, "Your work has moved to the newer tab."),
        { "Go on here": () => {} },
        { cancel: null },
      );
      location.reload();
    });
}
