// Photographs on their way to the server, and the drawings that were found in them.
// A photograph is kept under photo/ID until it has been read. A drawing is under drawing/ID, and what was typed or
// chosen for it under name/ID, plural/ID, category/ID and value/ID.

import { button, signButton } from "../common/button.js";
import { confirmed, dialog } from "../common/dialog.js";
import { _ } from "../common/language.js";
import { html, Refusal } from "../common/page.js";
import { randomId } from "../common/store.js";
import { cutoutEditor } from "../cutout/mend.js";
import { kindPicture } from "../draw/art.js";
import { capitalised, choiceField, textField } from "./fields.js";
import { ask } from "./typed.js";
import { forget, keep, kept, keysFrom } from "./work.js";

/** Each category's singular and plural. @typedef {Record<string, string[]>} Categories */

const BIN = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v6M14 11v6";
const SIGNS = /** @type {Record<string, string | undefined>} */ ({ treasure: "+", curse: "−" });

/** @param {"drawing" | "photo"} type */
const idsOf = (type) => keysFrom(`${type}/`).map((key) => key.slice(type.length + 1));

/** The drawings, as the server takes them to make a game. */
export const orderedDrawings = () =>
  idsOf("drawing").map((id) => {
    const { picture, cutout, category, value } = kept(`drawing/${id}`);
    return {
      picture,
      cutout,
      category: kept(`category/${id}`) ?? category,
      value: Number(kept(`value/${id}`) ?? value),
      name: kept(`name/${id}`) ?? "",
      plural: kept(`plural/${id}`) ?? "",
    };
  });

/** @param {Iterable<File>} files @param {() => void} redraw */
export async function addPhotographs(files, redraw) {
  for (const file of files) {
    // Safari can't store a File in a private window.
    const photo = { name: file.name, data: await file.arrayBuffer() };
    keep({ [`photo/${Date.now()}-${randomId()}`]: photo });
    redraw();
  }
  await readPhotographs(redraw);
}

const unread = () => idsOf("photo").find((id) => !kept(`photo/${id}`).notes);
export const isReading = () => Boolean(unread());
let isAsking = false;

/** One at a time. A photograph stays until it has given drawings, or its maker removes it. @param {() => void} redraw */
export async function readPhotographs(redraw) {
  if (isAsking) return;
  isAsking = true;
  for (let id = unread(); id; id = unread()) {
    const key = `photo/${id}`;
    const photo = kept(key);
    const found = await ask(`api/photograph${photo.plain ? "?plain" : ""}`, { body: new Blob([photo.data]) }).catch(
      (error) => ({ drawings: [], notes: [error.message], again: !["bad-input", "over-limit"].includes(error.code) }),
    );
    if (!kept(key)) continue;
    const { drawings, notes, plain, again } = found;
    /** @type {Record<string, unknown>} */
    const changes = { [key]: notes.length ? { ...photo, notes, offersPlain: plain, again } : null };
    for (const [n, drawing] of drawings.entries()) changes[`drawing/${id}-${1000 + n}`] = drawing;
    keep(changes);
    redraw();
  }
  isAsking = false;
}

/** @param {() => void} redraw */
export function photographNodes(redraw) {
  return idsOf("photo").map((id) => {
    const key = `photo/${id}`;
    const { name, data, notes, offersPlain, again, plain } = kept(key);
    /** @param {unknown} photo */
    const replace = (photo) => () => {
      keep({ [key]: photo });
      redraw();
      readPhotographs(redraw);
    };
    const actions = [
      again && button(_("Try again"), replace({ name, data, plain })),
      offersPlain && button(_("Use it as an ordinary picture"), replace({ name, data, plain: true })),
      button(_("Close"), replace(null)),
    ];
    const state = notes
      ? [html("p", { class: "problem", role: "alert" }, notes.join("\n")), html("div", { class: "row" }, actions)]
      : html("progress", { "aria-label": _("Reading the photograph…") });
    return html("div", { class: "boxed stack" }, html("p", { class: "faint" }, name), state);
  });
}

/** Adds and removes cards, and leaves the others alone, as one may be being typed in.
 * @param {HTMLElement} list @param {Categories} categories @param {() => void} redraw */
export function drawDrawings(list, categories, redraw) {
  const ids = idsOf("drawing");
  const shown = new Map([...list.children].map((node) => [node.getAttribute("data-id") ?? "", node]));
  for (const [id, node] of shown) if (!ids.includes(id)) node.remove();
  list.append(...ids.filter((id) => !shown.has(id)).map((id) => drawingCard(id, categories, redraw)));
}

/** @param {string} id @param {Categories} categories @param {() => void} redraw */
function drawingCard(id, categories, redraw) {
  const drawing = () => kept(`drawing/${id}`);
  const choices = Object.entries(categories).map(([name, [one]]) => [name, capitalised(one)]);
  const category = choiceField(`category/${id}`, _("Category"), choices, drawing().category);
  const values = Array.from("12345", (digit) => [digit, digit]);
  const value = choiceField(`value/${id}`, _("Points"), values, String(drawing().value));
  const note = html("p", { class: "note" });
  const renew = () => renewIcon(id).then(show).then(redraw);
  const icon = button(null, () => mend(id).then(renew));

  function show() {
    if (!drawing()) return;
    icon.replaceChildren(kindPicture({ kinds: { look: drawing().look }, icons: [] }, "look") ?? "", _("Adjust"));
    note.textContent = drawing().notes.join(" ");
    value.hidden = !SIGNS[category.value];
    for (const option of value.options) option.text = `${SIGNS[category.value] ?? ""}${option.value}`;
  }

  async function remove() {
    if (await confirmed(_("Remove this drawing?"), _("Remove"))) forget(id);
    redraw();
  }

  value.className = "value";
  category.addEventListener("input", show);
  show();
  if (drawing().isStale) renew();
  const names = Object.entries({ name: _("Name"), plural: _("Plural") }).map(([key, label]) =>
    textField(`${key}/${id}`, label, { placeholder: label, autocapitalize: "none" }),
  );
  return html(
    "div",
    { class: "boxed drawing", "data-id": id },
    html("div", { class: "row" }, category, value, signButton(BIN, _("Remove"), remove)),
    icon,
    names,
    note,
  );
}

/** @param {string} id @param {object} changes */
function change(id, changes) {
  const key = `drawing/${id}`;
  if (kept(key)) keep({ [key]: { ...kept(key), ...changes } });
}

/** @param {string} id @param {object} cutout */
const cut = (id, cutout) => ask("api/cut", { body: { picture: kept(`drawing/${id}`).picture, cutout } });

/** Each stroke is kept at once, and marks the icon as out of date. @param {string} id */
function mend(id) {
  const { picture, cutout } = kept(`drawing/${id}`);
  /** @param {object} edits */
  const onChange = (edits) => change(id, { cutout: edits, isStale: true });
  const editor = cutoutEditor({ picture, edits: cutout, cut: (edits) => cut(id, edits), onChange });
  return dialog(_("Adjust"), editor, {}, { wide: true, cancel: _("Done") });
}

/** @param {string} id */
async function renewIcon(id) {
  const { cutout, isStale } = kept(`drawing/${id}`) ?? {};
  if (!isStale) return;
  try {
    const { look, notes } = await cut(id, cutout);
    change(id, { look, notes, isStale: kept(`drawing/${id}`)?.cutout !== cutout });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    change(id, { notes: [error.message] });
  }
}
