// Forms that keep what is typed in them, through a reload and through Escape.

import { button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { signButton } from "./controls.js";

/** @import { Desk, Json } from "./types.js" */
/**
 * @typedef {object} KeptForm
 * @property {string} name Its first word says which dialog it is, and the rest what that is about.
 * @property {string} [what] Names it in the notice that leads back to it. Without this, it is not unfinished work.
 * @property {() => unknown} read All that is typed, as JSON.
 * @property {() => boolean} [outlastsCancel] Whether only the notice's bin may discard it.
 */

const PREFIX = "form ";

/** A form's boxes by their labels. @type {(node: Element) => [string, HTMLInputElement][]} */
function boxesIn(node) {
  const boxes = /** @type {HTMLInputElement[]} */ ([...node.querySelectorAll("input, select, textarea")]);
  return boxes.map((box) => [
    box.ariaLabel ?? box.closest("label")?.querySelector("span")?.firstChild?.textContent ?? "",
    box,
  ]);
}

/** @type {(node: Element) => Json} */
export const boxValues = (node) =>
  Object.fromEntries(boxesIn(node).map(([label, box]) => [label, box.type === "checkbox" ? box.checked : box.value]));

/** @type {(node: Element, values?: Json) => void} */
export function fillBoxes(node, values = {}) {
  for (const [label, box] of boxesIn(node).filter(([label]) => Object.hasOwn(values, label))) {
    const before = box.value;
    if (box.type === "checkbox") box.checked = values[label];
    else box.value = values[label];
    if (box instanceof HTMLSelectElement && box.selectedIndex < 0) box.value = before;
    box.dispatchEvent(new Event("change"));
  }
}

/** Keep the boxes of a form that is always on the page. @type {(desk: Desk, name: string, node: Element) => void} */
export function keepBoxes(desk, name, node) {
  fillBoxes(node, desk.kept[name]);
  const keep = () => desk.keep(name, boxValues(node));
  node.addEventListener("input", keep);
  desk.addEventListener("draft", keep); // a form may fill in boxes itself, as for a new seed
}

/** What was left in a form of this name, if anything. @type {(desk: Desk, name: string) => any} */
export const typedIn = (desk, name) => desk.kept[PREFIX + name]?.typed;

/** Discards a form, with the entries that are named after it. @type {(desk: Desk, key: string) => void} */
function discard(desk, key) {
  for (const name of Object.keys(desk.kept)) if (name === key || name.startsWith(`${key}/`)) desk.keep(name, undefined);
}

/**
 * A dialog that is built from `typedIn`. An action or Cancel ends it; Escape only puts it aside. An "input" event
 * tells it of a change that no box made.
 * @param {Desk} desk
 * @param {KeptForm} form
 * @param {Parameters<typeof dialog>} parts
 */
export async function keptDialog(desk, { name, what, read, outlastsCancel }, ...parts) {
  const key = PREFIX + name;
  const untouched = desk.kept[key]?.untouched ?? JSON.stringify(read());
  /** @param {boolean} isOpen */
  function keep(isOpen) {
    const typed = JSON.stringify(read());
    const entry = { typed: JSON.parse(typed), untouched, isOpen, unfinished: what };
    desk.keep(key, typed === untouched ? undefined : entry);
  }
  const closed = dialog(...parts);
  const { node } = closed;
  keep(true);
  for (const type of ["input", "change", "click"]) node.addEventListener(type, () => node.open && keep(true));
  const outcome = await closed;
  if (node.returnValue === "done" || (node.returnValue === "cancel" && !outlastsCancel?.())) {
    discard(desk, key);
  } else {
    keep(false);
    if (!desk.kept[key]) discard(desk, key);
  }
  return outcome;
}

/**
 * Opens the dialog that was open before a reload, and gives a notice for each that was put aside.
 * @param {Desk} desk
 * @param {Record<string, (desk: Desk, about: any) => unknown>} dialogs By the first word of a form's name.
 */
export function unfinishedForms(desk, dialogs) {
  const node = html("div", { class: "stack" });
  const forms = () => Object.entries(desk.kept).filter(([key, entry]) => key.startsWith(PREFIX) && entry.typed);
  /** @param {string} key */
  function reopen(key) {
    const [, which, ...about] = key.split(" ");
    dialogs[which](desk, about.join(" ") || undefined);
  }
  desk.on("kept", () => {
    const waiting = forms().filter(([, { isOpen, unfinished }]) => unfinished && !isOpen);
    const notices = waiting.map(([key, { unfinished }]) => {
      const ways = [
        button("Go on", () => reopen(key), { class: "link" }),
        signButton("bin", `Discard ${unfinished}`, () => discard(desk, key)),
      ];
      return html("p", { class: "notice" }, `Not finished: ${unfinished}.`, ways);
    });
    node.replaceChildren(...notices);
  });
  const open = forms().find(([, { isOpen }]) => isOpen);
  if (open) reopen(open[0]);
  return node;
}
