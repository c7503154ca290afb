// One kind in the dialog of the designer's own icons: a picture that is being added, or a kind that the sheet has.

import { html, Refusal } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { post } from "./api.js";
import { attempt, button, choice, field, numberBox, sign, signButton } from "./controls.js";
import { adjustCutout, cutoutPicture } from "./cutout.js";
import { sideOf } from "./edits.js";
import { pictureOf } from "./pictures.js";
import { readFile } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */
/** @typedef {{name: string, category?: string | null, value?: number | null, keepTile?: boolean, file?: File}} Given */

/**
 * By kinds' looks. A sheet holds only the cut-out, so cutting again needs the file as it came.
 * @type {WeakMap<object, {file: File, cutout: Json}>}
 */
const originals = new WeakMap();

const CAMERA_NAME = /^(img|dscn?|pxl|scan|image|photo|screenshot)[ _-]?\d/;

export class KindRow {
  #desk;
  #name;
  #category;
  #value;
  #valueField;
  #portrait = html("span", { class: "cutout" });
  #told = html("div", { class: "told" });
  #replaces = html("p", { class: "faint" }, "Replaces the art of the kind of this name.");
  /** The boxes that the designer or the file's name has set. The others follow the kind that the name belongs to. */
  #settled = new Set();
  /** @type {{file: File, cutout: Json} | undefined} */
  #original;
  /** New art, while it is read and after. @type {Promise<Json> | null} */
  #art = null;

  /**
   * Without a `file`, it is the sheet's own kind of that name.
   * @param {Desk} desk
   * @param {Given} given
   * @param {() => void} onRemove
   */
  constructor(desk, { name, category, value, keepTile = false, file }, onRemove) {
    this.#desk = desk;
    /** The name of the sheet's kind that it stands for; null for a new picture. */
    this.oldName = file ? null : name;
    const cutout = { ...desk.stock.cutout, keep_tile: keepTile };
    this.#original = file ? { file, cutout } : originals.get(desk.draft.looks[name]);
    const categories = Object.keys(desk.stock.sizes).map((key) => [key, titled(key)]);
    this.#name = /** @type {HTMLInputElement} */ (
      html("input", {
        value: file && CAMERA_NAME.test(name) ? "" : name,
        required: true,
        maxlength: 100,
        placeholder: "What is it?",
      })
    );
    this.#category = /** @type {HTMLSelectElement} */ (choice([["", "Choose…"], ...categories], category));
    this.#category.required = true;
    this.#value = /** @type {HTMLInputElement} */ (numberBox(value ?? 1, { min: 1, step: 1, required: true }));
    this.#valueField = field("Value", this.#value);
    if (category) this.#settled.add(this.#category);
    if (value) this.#settled.add(this.#value);

    const label = file?.name ?? name;
    const used = file ? 0 : desk.draft.icons.filter((icon) => icon.kind === name).length;
    const remove = signButton("bin", `${file ? "Leave out" : "Remove"} ${label}`, onRemove);
    if (used) Object.assign(remove, { disabled: true, title: `The sheet has ${counted(used, "icon")} of it` });
    const adjust = button([this.#portrait, html("small", {}, sign("sliders"), "Adjust")], () => this.#adjust(), {
      class: "adjust",
      "aria-label": `Adjust the cut-out of ${label}`,
      disabled: !this.#original,
    });
    /** @param {Event} event */
    const oninput = ({ target }) => {
      this.#settled.add(target);
      this.#update();
    };
    const fields = [adjust, field("Name", this.#name), remove, field("Category", this.#category), this.#valueField];
    this.node = html("div", { class: "import", role: "group", "aria-label": label, oninput }, fields, this.#told);
    this.#update();
    if (file) this.#show(readFile("art", file, cutout));
    else {
      this.#portrait.append(pictureOf(desk, name));
      this.#settled.add(this.#category).add(this.#value);
    }
  }

  get name() {
    return this.#name.value.trim().toLowerCase();
  }

  /** What `withKind` takes; null if it is a kind of the sheet's, and unchanged. */
  async read() {
    const { looks, paper } = this.#desk.draft;
    const [category, value] = [this.#category.value, this.#value.disabled ? null : this.#value.valueAsNumber];
    const oldName = this.oldName ?? "";
    const old = looks[oldName];
    if (!this.#art && this.name === oldName && old.category === category && old.value === (value ?? 0)) return null;
    const { name, plural } = await post("name-kind", { name: this.#name.value, category, value });
    const art = (await this.#art?.catch(refusedArt)) ?? { kind: paper.kinds[oldName], look: old };
    const look = { ...art.look, category, plural, value: value ?? 0 };
    if (this.#original) originals.set(look, this.#original);
    return {
      name,
      oldName: this.oldName,
      kind: { ...art.kind, category, value: value ?? undefined },
      look,
      keepsArt: !this.#art,
    };
  }

  #update() {
    const desk = this.#desk;
    const known = desk.view.kinds[this.name];
    // A card is often named for its monster or boss.
    const card = desk.deck.cards.find((/** @type {Json} */ { id, type }) => id === this.name && type !== "bonus");
    if (!this.#settled.has(this.#category)) this.#category.value = known?.category ?? card?.type ?? "";
    if (!this.#settled.has(this.#value)) this.#value.value = known?.value || 1;
    this.#value.disabled = !this.#category.value || sideOf(desk.stock, this.#category.value) === "front";
    this.#valueField.classList.toggle("unused", this.#value.disabled);
    this.#replaces.hidden = !known || this.oldName !== null;
  }

  /** @param {Promise<Json>} art */
  async #show(art) {
    this.#art = art;
    this.#portrait.ariaBusy = "true";
    await attempt(
      async () => {
        const { look, remarks } = await art;
        const notes = remarks.map((/** @type {string} */ remark) => html("p", { class: "faint" }, remark));
        this.#portrait.replaceChildren(cutoutPicture(look));
        this.#told.replaceChildren(this.#replaces, ...notes);
      },
      (words) => this.#told.replaceChildren(html("p", { class: "problem" }, words)),
    );
    this.#portrait.ariaBusy = null;
  }

  async #adjust() {
    if (!this.#original) return;
    const { file, cutout } = this.#original;
    const chosen = await adjustCutout(file, cutout);
    if (!chosen) return;
    this.#original = { file, cutout: chosen.cutout };
    this.#show(Promise.resolve(chosen.art));
  }
}

/** @param {Error} error */
function refusedArt(error) {
  if (!(error instanceof Refusal)) throw error;
  throw new Refusal({ code: error.code, message: `${error.message}\nAdjust that picture, or leave it out.` });
}
