// One kind in the dialog of the designer's own icons: a picture that is being added, or a kind that the sheet has.

import { button } from "../common/button.js";
import { html, Refusal } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { attempt, choice, field, numberBox, sign, signButton } from "./controls.js";
import { adjustCutout, cutoutPicture, fileOfLook } from "./cutout.js";
import { sideOf } from "./edits.js";
import { pictureOf } from "./pictures.js";
import { originalOf } from "./storage.js";
import { readFile } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */
/**
 * @typedef {object} RowState All that the browser keeps of a row, beside its picture and its art.
 * @property {string} id
 * @property {string} [oldName] The sheet's kind that it stands for, unless it is a new picture.
 * @property {string} label
 * @property {Json} boxes What the designer or the file's name has set. The rest follows the kind of that name.
 * @property {string} [picture] The id of the picture that it is cut from. Several drawings share one.
 * @property {Json} [cutout]
 * @property {boolean} [isUnread] Its picture has not been searched for drawings yet.
 */

/** The names of a row's entries in `desk.kept`. @type {(id: string | undefined) => string} */
export const pictureEntry = (id) => `form icons/picture ${id}`;
/** @type {(id: string) => string} */
export const artEntry = (id) => `form icons/art ${id}`;

export class KindRow {
  #desk;
  #boxes;
  #valueField;
  #portrait = html("span", { class: "cutout" });
  #told = html("div", { class: "told" });
  #replaces = html("p", { class: "faint" }, "Replaces the art of the kind of this name.");

  /**
   * @param {Desk} desk
   * @param {RowState} state It is kept up with what is typed.
   * @param {() => void} onRemove
   */
  constructor(desk, state, onRemove) {
    this.#desk = desk;
    this.state = state;
    const { oldName, label } = state;
    const categories = Object.keys(desk.stock.sizes).map((key) => [key, titled(key)]);
    /** @type {Record<string, HTMLInputElement>} */
    const boxes = {
      name: html("input", { required: Boolean(oldName), maxlength: 100, placeholder: "What is it?" }),
      plural: html("input", { maxlength: 100, placeholder: "auto" }),
      category: Object.assign(choice([["", "Choose…"], ...categories]), { required: true }),
      value: numberBox(1, { min: 1, step: 1, required: true }),
    };
    this.#boxes = boxes;
    for (const [key, box] of Object.entries(boxes)) {
      box.value = state.boxes[key] ?? "";
      box.addEventListener("input", () => {
        state.boxes[key] = box.value;
        this.#update();
      });
    }
    this.#valueField = field("Value", boxes.value);

    const used = desk.draft.icons.filter((icon) => icon.kind === oldName).length;
    const remove = signButton("bin", `${oldName ? "Remove" : "Leave out"} ${label}`, onRemove);
    if (used) Object.assign(remove, { disabled: true, title: `The sheet has ${counted(used, "icon")} of it` });
    const adjust = button(
      [this.#portrait, html("small", {}, sign("sliders"), "Adjust")],
      () => attempt(() => this.#adjust(), this.showProblem),
      { class: "adjust", "aria-label": `Adjust the cut-out of ${label}` },
    );
    adjust.disabled = Boolean(oldName && !desk.draft.looks[oldName].outline);
    const names = html("div", { class: "names" }, field("Name", boxes.name), field("Plural", boxes.plural));
    const sorts = html("div", { class: "sorts" }, field("Category", boxes.category), this.#valueField, remove);
    this.node = html("div", { class: "import", role: "group", "aria-label": label }, adjust, names, sorts, this.#told);
    this.#update();
    if (state.isUnread) this.#portrait.ariaBusy = "true";
    else if (state.picture) this.#showArt();
    else this.#portrait.append(pictureOf(desk, oldName));
  }

  get name() {
    return this.#boxes.name.value.trim().toLowerCase();
  }

  get category() {
    return this.#boxes.category.value;
  }

  /** What it asks for: a kind as in a file, with its `look` and `original`. Null for the sheet's kind, unchanged. */
  async read() {
    const { looks, paper } = this.#desk.draft;
    const { oldName = "", picture, cutout } = this.state;
    const { plural, value } = this.#boxes;
    const about = {
      category: this.category,
      value: value.disabled ? undefined : value.valueAsNumber,
      plural: plural.value.trim() || undefined,
    };
    const old = paper.kinds?.[oldName];
    const isSame = old && Object.entries(about).every(([key, given]) => given === (old[key] || undefined));
    if (!picture && isSame && this.name === oldName) return null;
    const art = picture ? await this.#art().catch(refusedArt) : { kind: old, look: looks[oldName] };
    return {
      kind: { ...art.kind, ...about },
      look: { ...art.look, category: about.category, value: about.value ?? 0 },
      original: picture && { file: this.#desk.kept[pictureEntry(picture)], cutout },
    };
  }

  /** @param {string} words */
  showProblem = (words) => {
    this.#portrait.ariaBusy = null;
    this.#told.replaceChildren(html("p", { class: "problem" }, words));
  };

  #update() {
    const [desk, { category, value }, set] = [this.#desk, this.#boxes, this.state.boxes];
    const known = desk.view.kinds[this.name];
    // A card is often named for its monster or boss.
    const card = desk.deck.cards.find((/** @type {Json} */ { id, type }) => id === this.name && type !== "bonus");
    if (set.category == null) category.value = known?.category ?? card?.type ?? "";
    if (set.value == null) value.value = known?.value || 1;
    value.disabled = !category.value || sideOf(desk.stock, category.value) === "front";
    this.#valueField.hidden = value.disabled;
    const { looks, icons } = desk.draft;
    const isInUse = Object.hasOwn(looks, this.name) || icons.some(({ kind }) => kind === this.name);
    this.#replaces.hidden = !isInUse || Boolean(this.state.oldName);
  }

  /** The art for the row's cut-out. The server is asked only if that has changed. @returns {Promise<Json>} */
  async #art() {
    const { id, picture, cutout } = this.state;
    const [desk, asked] = [this.#desk, JSON.stringify(cutout)];
    if (desk.kept[artEntry(id)]?.asked === asked) return desk.kept[artEntry(id)];
    const art = await readFile("art", desk.kept[pictureEntry(picture)], { cutout });
    if (this.node.isConnected && cutout === this.state.cutout) desk.keep(artEntry(id), { ...art, asked });
    return art;
  }

  async #showArt() {
    this.#portrait.ariaBusy = "true";
    const art = await attempt(() => this.#art(), this.showProblem);
    if (!art) return;
    const notes = [...art.notes, ...(art.remarks ?? [])].map((note) =>
      html("p", { class: art.doubtful ? "finding warning" : "faint" }, note),
    );
    this.#portrait.replaceChildren(cutoutPicture(art.look));
    this.#portrait.ariaBusy = null;
    this.#told.replaceChildren(this.#replaces, ...notes);
  }

  /** A sheet holds only the cut-out. If this browser lacks the picture that it came from, that is all there is. */
  async #original() {
    const { draft, kept } = this.#desk;
    const { picture, cutout = {}, oldName = "" } = this.state;
    if (picture) return { file: kept[pictureEntry(picture)], cutout };
    const found = await originalOf(draft.paper.kinds[oldName]);
    return found ?? { file: await fileOfLook(draft.looks[oldName], oldName), cutout: {} };
  }

  async #adjust() {
    const { state } = this;
    const { file, cutout } = await this.#original();
    /** @param {Json} edits */
    const onChange = (edits) => {
      state.picture ??= state.id;
      this.#desk.keep(pictureEntry(state.picture), file);
      Object.assign(state, { cutout: edits, isUnread: undefined });
      this.node.dispatchEvent(new Event("input", { bubbles: true }));
    };
    /** @param {Json} edits */
    const cut = (edits) => (edits === state.cutout ? this.#art() : readFile("art", file, { cutout: edits }));
    await adjustCutout(this.#desk, file, { edits: cutout, cut, onChange });
    if (state.picture && !state.isUnread) this.#showArt();
  }
}

/** @param {Error} error @returns {never} */
function refusedArt(error) {
  if (!(error instanceof Refusal)) throw error;
  throw new Refusal({ code: error.code, message: `${error.message}\nAdjust that picture, or leave it out.` });
}
