// Unsaved work, kept in the browser's own database so that it outlives a reload and a stopped server.
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { dialog } from "./controls.js";

const STORE = "drafts";
const KEPT_STEPS = 30;
const KEPT_SAVED = 10;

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

/** Each tab's work, newest first: what a Desk needs to go on where it stood, with an `id` and whether it is `unsaved`. */
export async function keptWork(store) {
  if (!store) return [];
  const drafts = store.transaction(STORE).objectStore(STORE);
  const [ids, records] = await Promise.all([drafts.getAllKeys(), drafts.getAll()].map(settled)).catch(() => [[], []]);
  // Version 1.0 kept only unsaved work, and named no source.
  const whole = (record, n) => ({ unsaved: true, at: 0, ...record, id: ids[n], file: { source: record.file.name ?? "", ...record.file } });
  const all = records.map(whole).sort((a, b) => b.at - a.at);
  for (const { id } of all.filter(({ unsaved }) => !unsaved).slice(KEPT_SAVED)) forgetWork(store, id);
  return all;
}

export const forgetWork = (store, id) => store.transaction(STORE, "readwrite").objectStore(STORE).delete(id);

/** Saved work is kept too, in case its file is deleted or damaged. */
export function keepWork(store, desk, id) {
  let safe = false;
  let ours = true;
  desk.on("draft file disk tears", () => {
    if (!store || !ours) return;
    const { file, draft, saved, unsaved, tears } = desk;
    const [past, future] = [desk.past, desk.future].map((steps) => (unsaved ? steps.slice(-KEPT_STEPS) : []));
    const transaction = store.transaction(STORE, "readwrite");
    transaction.objectStore(STORE).put({ file, draft, saved, past, future, unsaved, tears, at: Date.now() }, id);
    safe = false;
    transaction.oncomplete = () => (safe = draft === desk.draft);
    transaction.onabort = () => toast("The browser has no room to keep unsaved work. Save before you leave this page.");
    transaction.commit();
  });
  addEventListener("beforeunload", (event) => ours && desk.unsaved && !safe && event.preventDefault());

  // Two tabs on the same work would overwrite each other's, so the newer one takes over.
  navigator.locks
    ?.request(`tearsim-editor ${id}`, { steal: true }, () => new Promise(() => {}))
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
