// Saving, with a question before anything on disk is replaced that the editor didn't put there.
import { ask, html, Refusal, saveAs as download } from "../common/page.js";
import { counted } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { dialog } from "../common/dialog.js";
import { attempt, field } from "./controls.js";
import { keptDialog, typedIn } from "./forms.js";
import { readSheet } from "./opening.js";
import { fileStem } from "./uploads.js";

let queue = Promise.resolve();

/** Saves wait their turn, or a second Ctrl+S would take the first one's file for an outside change. */
const inTurn = (work) => (queue = queue.then(work, work));

export function save(desk) {
  return inTurn(() => attempt(() => (desk.file.name ? writeAsking(desk, desk.file.name) : askName(desk))));
}

export const saveAs = (desk) => inTurn(() => attempt(() => askName(desk)));

export async function askToRevert(desk) {
  const words = `This drops your unsaved changes, and loads ${desk.file.name ?? "the sheet"} again. Undo brings them back.`;
  if (desk.edited) await dialog("Revert?", html("p", {}, words), { Revert: (signal) => reopen(desk, signal) });
  else await attempt(() => reopen(desk));
}

/** Take up the file as it is on disk, as a step that can be undone. */
async function reopen(desk, signal) {
  if (desk.file.isDownload) return desk.change(desk.saved);
  const { file, draft, remarks } = await readSheet(desk.file);
  signal?.throwIfAborted();
  if (desk.file.stamp && !file.stamp) throw new Refusal({ code: "missing", message: `${file.source} is no longer on disk.` });
  // The drafts before this step have not seen a change made outside, so saving one of them must ask again.
  if (file.stamp === desk.file.stamp) file.origin = draft.origin = desk.file.origin;
  desk.saved = draft;
  desk.change(draft);
  desk.set("file", file);
  if (remarks.length) toast(remarks.join("\n"));
}

async function askName(desk) {
  const { name: current } = desk.file;
  const { folder } = await ask("api/sheets");
  const name = html("input", { value: typedIn(desk, "save") ?? current ?? `${fileStem(desk)}.json`, required: true, spellcheck: "false" });
  const where = html(
    "p",
    { class: "faint" },
    `As ${desk.stock.formats.map((form) => `.${form}`).join(" or ")}, in ${folder || "your downloads"}`,
  );
  const closed = keptDialog(desk, { name: "save", read: () => name.value }, "Save as", [field("File name", name), where], {
    Save() {
      const typed = name.value.trim();
      return writeAsking(desk, /\.[a-z]{2,5}$/i.test(typed) ? typed : `${typed}.json`, { named: true, folder });
    },
  });
  name.setSelectionRange(0, name.value.lastIndexOf("."));
  return closed;
}

async function writeAsking(desk, name, { named = false, folder = desk.file.folder } = {}) {
  if (!folder) return downloadSheet(desk, name);
  try {
    await write(desk, folder, name, false);
  } catch (error) {
    if (error.code === "moved" && !named) return askName(desk);
    if (error.code !== "exists" && error.code !== "changed") throw error;
    const replace = () => write(desk, folder, name, true).then(() => true);
    const actions = {
      "Replace it": replace,
      ...(error.code === "changed" && { "Load it instead": (signal) => reopen(desk, signal).then(() => true) }),
      "New name…": () => "rename",
    };
    const words = `${error.message} Saving under this name would replace what is in it${/\.svg$/i.test(name) ? ", with any layers and text of its own" : ""}.`;
    const outcome = await dialog("Replace the file?", html("p", {}, words), actions);
    if (outcome !== true && named) throw error; // back to the name, which is still open
    if (outcome === "rename") await askName(desk);
  }
}

/** Where the editor has no folder, a download takes the place of a save. */
async function downloadSheet(desk, name) {
  const { draft } = desk;
  const { text } = await ask("api/sheet-file", { body: { draft: desk.sent, name } });
  download(new Blob([text]), name);
  desk.saved = draft;
  desk.set("file", { folder: "", source: "", name, suggestion: name, stamp: null, whole: true, isDownload: true });
  toast(`${name} is in your downloads. Open it from there to go on.`);
}

async function write(desk, folder, name, overwrite) {
  const { draft, file: old } = desk;
  const isOurs = name === old.name && folder === old.folder;
  const stamp = !isOurs ? null : draft.origin === old.origin ? old.stamp : "earlier";
  const body = { draft: desk.sent, name, folder, stamp, overwrite };
  const file = await ask("api/save", { body }).catch((error) => {
    throw ["exists", "changed"].includes(error.code)
      ? error
      : new Refusal({ code: error.code, message: `Not saved: ${error.message}` });
  });
  desk.saved = draft;
  desk.set("file", { ...file, origin: draft.origin });
  const errors = desk.findings?.draft === draft && desk.findings.errors.length;
  toast(`Saved ${file.name}${errors ? `, with ${counted(errors, "error")} still to fix` : ""}.`);
}
