// The list in the dialog of the designer's own icons: the sheet's kinds, and all that has been dropped or chosen.

import { html } from "../common/page.js";
import { counted } from "../common/parts.js";
import { freshId } from "../draw/art.js";
import { post } from "./api.js";
import { attempt, signButton } from "./controls.js";
import { artEntry, KindRow, pictureEntry } from "./kind-row.js";
import { fileFrom, pathOf, readFile } from "./uploads.js";

/** @import { RowState } from "./kind-row.js" */
/** @import { Desk, Json } from "./types.js" */

/** @type {Record<string, string>} */
const ROLES = { cards: "Cards", front: "Front background", back: "Back background", words: "Words" };
const MOST_NAMED = 5;
const CAMERA_NAME = /^(img|dscn?|pxl|scan|image|photo|screenshot)[ _-]?\d/;

/** A row for one of the sheet's kinds, as it is. @type {(desk: Desk, name: string) => RowState} */
function stateOfKind({ draft }, name) {
  const { category, value, plural } = draft.paper.kinds[name];
  return { id: `kind ${name}`, oldName: name, label: name, boxes: { name, category, value, plural } };
}

/** @type {(files: File[]) => Promise<File[]>} */
async function unzipped(files) {
  const opened = [];
  for (const file of files) {
    /** @type {Json[] | false} */
    const inside = /\.zip$/i.test(file.name) && (await readFile("zip", file)).files;
    opened.push(...(inside ? inside.map(fileFrom) : [file]));
  }
  return opened;
}

export class Imports {
  /** @type {KindRow[]} */
  rows = [];
  /** A folder's deck and backgrounds, by role, as the ids of their files. @type {Record<string, string>} */
  extras = {};
  /** The names of the sheet's kinds whose rows were removed. @type {string[]} */
  removed = [];
  #desk;
  #onFound;
  #list = html("div", { class: "imports" });
  #chips = html("div", { class: "row" });
  #passedOver = html("p", { class: "faint" });
  /** Files are read one by one, as the server queues only a few. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Desk} desk
   * @param {Json | undefined} left What `read` gave when the dialog was put aside.
   * @param {(found: {name?: string, language?: string, isDrawingPage?: boolean}) => void} onFound Hears of a folder or a drawing page.
   */
  constructor(desk, { rows = [], extras = {}, removed = [] } = {}, onFound = () => {}) {
    this.#desk = desk;
    this.#onFound = onFound;
    this.node = html("div", { class: "stack" }, this.#list, this.#chips, this.#passedOver);
    const names = Object.keys(desk.draft.paper.kinds ?? {});
    /** @type {RowState[]} */
    const left = structuredClone(rows);
    this.removed = names.filter(
      (name) => removed.includes(name) && !desk.draft.icons.some(({ kind }) => kind === name),
    );
    const own = names
      .filter((name) => !this.removed.includes(name))
      .map((name) => left.find(({ oldName }) => oldName === name) ?? stateOfKind(desk, name));
    this.#insert([...left.filter(({ oldName }) => !oldName), ...own], 0);
    this.extras = { ...extras };
    this.#showExtras();
  }

  /** Only what differs from the sheet, so that taking it up later undoes no edit made meanwhile. */
  read() {
    const { kinds = {} } = this.#desk.draft.paper;
    /** @param {RowState} state */
    const isAsOnSheet = (state) =>
      state.oldName &&
      Object.hasOwn(kinds, state.oldName) &&
      JSON.stringify(state) === JSON.stringify(stateOfKind(this.#desk, state.oldName));
    const rows = this.rows.map(({ state }) => state).filter((state) => !isAsOnSheet(state));
    return { rows, extras: this.extras, removed: this.removed };
  }

  /** @param {string} role @returns {File} */
  extra(role) {
    return this.#desk.kept[pictureEntry(this.extras[role])];
  }

  /** Resolves once every file has been read. */
  async settled() {
    for (let awaited; awaited !== this.#queue; await awaited) awaited = this.#queue;
  }

  /** @param {File[]} given */
  async add(given) {
    const files = await unzipped(given);
    const sorted = await post("sort-files", { files: files.map((file) => [pathOf(file), file.lastModified]) });
    const wording = "words" in sorted.extras ? await readFile("words", files[sorted.extras.words]) : { kinds: {} };
    const ownWords = new Map(Object.entries(wording.kinds));
    /** @type {RowState[]} */
    const states = [];
    for (const { index, name, category, value, keep_tile } of sorted.pictures) {
      const [picture, label] = [await this.#keepFile(files[index]), files[index].name];
      const [word, plural] = ownWords.get(name) ?? [CAMERA_NAME.test(name) ? "" : name];
      const boxes = { name: word, plural, category, value };
      states.push({ id: picture, label, boxes, picture, cutout: { keep_tile }, isUnread: true });
    }
    for (const [role, index] of Object.entries(sorted.extras)) this.extras[role] = await this.#keepFile(files[index]);
    /** @type {string[]} */
    const others = sorted.others;
    const named = others.length > MOST_NAMED ? counted(others.length, "file") : others.join(", ");
    this.#passedOver.textContent = named && `Passed over: ${named}.`;
    this.#onFound({ name: sorted.name, language: wording.language || sorted.language });
    this.#showExtras();
    this.#insert(states, 0);
  }

  /** A copy, since the file itself may be moved or changed. @param {File} file */
  async #keepFile(file) {
    const id = freshId();
    this.#desk.keep(pictureEntry(id), new File([await file.arrayBuffer()], file.name));
    return id;
  }

  #changed() {
    this.node.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @type {(states: RowState[], at: number) => void} */
  #insert(states, at) {
    const rows = states.map((state) => {
      /** @type {KindRow} */
      const row = new KindRow(this.#desk, state, () => this.#remove(row));
      if (state.isUnread) this.#queue = this.#queue.then(() => attempt(() => this.#search(row), row.showProblem));
      return row;
    });
    const next = this.rows[at]?.node ?? null;
    for (const { node } of rows) this.#list.insertBefore(node, next);
    this.rows.splice(at, 0, ...rows);
    this.#changed();
  }

  /** @param {KindRow} row */
  #remove(row) {
    const { id, oldName, picture } = row.state;
    this.rows = this.rows.filter((other) => other !== row);
    if (oldName) this.removed.push(oldName);
    // With the focus lost, keys would go to the page behind the dialog.
    if (row.node.contains(document.activeElement)) this.node.closest("dialog")?.focus();
    row.node.remove();
    this.#changed();
    this.#desk.keep(artEntry(id), undefined);
    if (!this.rows.some(({ state }) => state.picture === picture)) this.#desk.keep(pictureEntry(picture), undefined);
  }

  /** Put a row for each drawing in a picture, or each filled box of a drawing page, in its place. @param {KindRow} row */
  async #search(row) {
    const [desk, { state }] = [this.#desk, row];
    const isWanted = () => row.node.isConnected && state.isUnread;
    if (!isWanted()) return;
    const options = { cutout: state.cutout };
    const { drawings, page, remarks } = await readFile("drawings", desk.kept[pictureEntry(state.picture)], options);
    /** @type {RowState[]} */
    const states = [];
    for (const [n, { art, cutout, box }] of drawings.entries()) {
      const number = drawings.length > 1 ? ` ${n + 1}` : "";
      const boxes = { ...state.boxes, name: state.boxes.name && state.boxes.name + number, ...box?.about };
      const picture = box ? await this.#keepFile(fileFrom(box.file)) : state.picture;
      states.push({ id: freshId(), label: state.label + number, boxes, picture, cutout });
      drawings[n] = { ...art, remarks, asked: JSON.stringify(cutout) };
    }
    if (!isWanted()) return;
    for (const [n, { id }] of states.entries()) desk.keep(artEntry(id), drawings[n]);
    if (page) this.#onFound({ ...page, isDrawingPage: true });
    const boxesOf = (/** @type {KindRow} */ { node }) => [...node.querySelectorAll("input, select")];
    const [at, focused] = [this.rows.indexOf(row), boxesOf(row).findIndex((box) => box.matches(":focus"))];
    this.#insert(states, at);
    /** @type {HTMLElement | undefined} */ (boxesOf(this.rows[at])[focused])?.focus();
    this.#remove(row);
  }

  #showExtras() {
    const chips = Object.keys(this.extras).map((role) => {
      const { name } = this.extra(role);
      const drop = () => {
        delete this.extras[role];
        this.#showExtras();
        this.#changed();
      };
      return html("span", { class: "chip" }, `${ROLES[role]}: ${name}`, signButton("bin", `Leave out ${name}`, drop));
    });
    this.#chips.replaceChildren(...chips);
  }
}
