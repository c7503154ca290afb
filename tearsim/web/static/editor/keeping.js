// Unsaved work, kept in the browser's own database so that it outlives a reload and a stopped server.
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { freshId } from "../draw/art.js";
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

/** Version 1.0's key ends in the sheet's path. Its only JSON files without a name were the built-in ones. */
const oldSource = ({ name, key = "" }) => name ?? key.split(/[\n/\\]/).at(-1).replace(/(.*)\.json$/, "built-in:$1");

/** Each tab's work, newest first: what a Desk needs to go on where it stood, with an `id` and whether it is `unsaved`. */
export async function keptWork(store) {
  if (!store) return [];
  const drafts = store.transaction(STORE).objectStore(STORE);
  const [ids, records] = await Promise.all([drafts.getAllKeys(), drafts.getAll()].map(settled)).catch(() => [[], []]);
  // Version 1.0 kept only unsaved work, and named no source.
  const whole = (record, n) => ({ unsaved: true, at: 0, ...record, id: ids[n], file: { source: oldSource(record.file), ...record.file } });
  const all = records.map(whole).sort((a, b) => b.at - a.at);
  for (const { id } of all.filter(({ unsaved }) => !unsaved).slice(KEPT_SAVED)) forgetWork(store, id);
  return all;
}

export const forgetWork = (store, id) => store.transaction(STORE, "readwrite").objectStore(STORE).delete(id);

/** Saved work is kept too, in case its file is deleted or damaged. */
export function keepWork(store, desk) {
  const id = desk.work;
  let kept = null;
  let ours = true;
  const isOnlyHere = () => desk.unsaved && kept !== desk.draft;
  function keep(steps) {
    if (!store || !ours) return;
    const { file, draft, saved, unsaved, tears } = desk;
    const [past, future] = [desk.past, desk.future].map((all) => (unsaved && steps ? all.slice(-steps) : []));
    const transaction = store.transaction(STORE, "readwrite");
    transaction.objectStore(STORE).put({ file, draft, saved, past, future, unsaved, tears, at: Date.now() }, id);
    kept = null;
    transaction.oncomplete = () => (kept = draft);
    transaction.onabort = () => {
      if (past.length || future.length) keep(0);
      else if (desk.unsaved) toast("The browser has no room to keep unsaved work. Save before you leave this page.");
      else forgetWork(store, id); // or a reload would bring back work that is older than the file
    };
    transaction.commit();
  }
  desk.on("draft file disk tears", () => keep(KEPT_STEPS));
  addEventListener("beforeunload", (event) => ours && isOnlyHere() && event.preventDefault());

  // Two tabs on the same work would overwrite each other's, so the newer one takes over.
  navigator.locks
    ?.request(`tearsim-editor ${id}`, { steal: true }, () => new Promise(() => {}))
    .catch(async () => {
      ours = false;
      if (isOnlyHere()) {
        // The newer tab got older work, so this one goes on by itself.
        desk.set("work", freshId());
        return keepWork(store, desk);
      }
      await dialog(
        "Open in another tab",
        html("p", {}, "Your work has moved to the newer tab."),
        { "Go on here": () => {} },
        { cancel: null },
      );
      location.reload();
    });
}
