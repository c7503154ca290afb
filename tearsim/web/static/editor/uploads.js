// Files from the designer's computer: chosen with a button or dropped on the page, and sent to the server.

import { busy, button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { html, Refusal } from "../common/page.js";
import { post } from "./api.js";
import { attempt } from "./controls.js";

/** @import { Desk, Json } from "./types.js" */

/** @type {WeakMap<File, string>} */
const droppedPaths = new WeakMap();

/** Its path inside the folder that was chosen or dropped, or else its name. @param {File} file */
export const pathOf = (file) => droppedPaths.get(file) ?? (file.webkitRelativePath || file.name);

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export const bytesFrom = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/** A file that the server found inside another. @param {Json} found */
export function fileFrom({ path, data, time }) {
  const file = new File([bytesFrom(data)], path.split("/").at(-1), { lastModified: time });
  droppedPaths.set(file, path);
  return file;
}

/** What the sheet's downloads are named after. @param {Desk} desk */
export function fileStem({ file, draft }) {
  const named = !file.source && !file.isDownload && draft.paper.name?.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  return named?.replace?.(/^-|-$/g, "") || (file.name ?? file.suggestion).replace(/\.\w+$/, "");
}

/**
 * Send a file to one of the server's readers.
 * @param {string} reader
 * @param {File} file
 * @param {Json} options
 * @returns {Promise<Json>}
 */
export function readFile(reader, file, options = {}) {
  // Brush strokes are too long for an address, so the options go before the file, as a line of JSON.
  const body = new Blob([JSON.stringify({ ...options, file: file.name }), "\n", file]);
  return post(`read/${reader}`, body).catch((error) => {
    if (!(error instanceof Refusal) || error.message.includes(file.name)) throw error;
    throw new Refusal({ code: error.code, message: `${file.name}: ${error.message}` });
  });
}

/** In a dialog, since a list of rows to mend must stay until it is read. @param {string[]} lines */
export function showRemarks(lines, title = "About this file") {
  return dialog(
    title,
    lines.map((line) => html("p", { class: "told" }, line)),
  );
}

/** Run `work` on a file, and show a refusal until it is closed. @param {() => unknown} work */
export const attemptFile = (work) =>
  attempt(work, (/** @type {string} */ words) => showRemarks([words], "This file can't be used"));

/** As `readFile`, and show what the reader left out or assumed. @type {typeof readFile} */
export async function upload(reader, file, options) {
  const answer = await readFile(reader, file, options);
  if (answer.remarks.length) await showRemarks(answer.remarks);
  return answer;
}

/**
 * A button that asks for files. `input` has the attributes of its file input.
 * @param {unknown} label
 * @param {Json} input
 * @param {(files: File[]) => unknown} take
 */
export function chooseButton(label, input, take, attributes = {}) {
  const onclick = () => {
    const chooser = /** @type {HTMLInputElement} */ (html("input", { type: "file", hidden: true, ...input }));
    chooser.addEventListener("cancel", () => chooser.remove());
    chooser.addEventListener("change", () => {
      const files = [...(chooser.files ?? [])];
      chooser.remove();
      if (files.length) busy(node, () => attemptFile(() => take(files)));
    });
    node.after(chooser);
    chooser.click();
  };
  const node = button(label, onclick, attributes);
  return node;
}

/** @type {(entry: FileSystemEntry) => Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...ways) => /** @type {FileSystemFileEntry} */ (entry).file(...ways));
    droppedPaths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...ways) => reader.readEntries(...ways));
    if (!batch.length) return files;
    for (const inner of batch) if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
  }
}

/**
 * Take files and folders that are dropped anywhere on the page, where a browser would leave the page for them.
 * @param {(files: File[]) => unknown} take
 */
export function acceptDrops(take) {
  /** @param {boolean} isOver */
  const show = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    show(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || show(false));
  addEventListener("drop", async (event) => {
    show(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    // The items can be read only until this handler first waits.
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
    });
    const files = (await Promise.all(found)).flat();
    attemptFile(() => take(files));
  });
}
