// Small parts that several screens use.
import { html } from "../page.js";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const titled = (text) => text[0].toUpperCase() + text.slice(1);

export function listed(names) {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** A button that ignores a second click while its work is going on. Its `key` keeps the focus on it in `fill`. */
export function button(label, work, { key = label, ...attributes } = {}) {
  let isBusy = false;
  const onclick = async (event) => {
    // One main button follows another in the same place, so a double click would press the next one too.
    if (isBusy || (event.detail > 1 && attributes.class === "primary")) return;
    isBusy = true;
    try {
      await work();
    } finally {
      isBusy = false;
    }
  };
  return html("button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

export const primary = (label, work, attributes) => button(label, work, { class: "primary", key: "primary", ...attributes });

/** `options` are pairs of a value and its label. */
export function select(label, options, value, onPick) {
  const onchange = (event) => onPick(options[event.target.selectedIndex][0]);
  const choices = options.map(([choice, text]) => html("option", { selected: choice === value }, text));
  return html("label", { class: "field" }, html("span", {}, label), html("select", { "data-key": label, onchange }, choices));
}

export function checkbox(label, hint, checked, onPick) {
  const input = html("input", { type: "checkbox", "data-key": label, checked, onchange: () => onPick(input.checked) });
  return html("label", { class: "check" }, input, html("span", {}, label, hint && html("small", {}, hint)));
}

const markup = new WeakMap();

/**
 * Replace a node's children, and keep the keyboard's focus. Given a `stamp`, nothing happens while it stays the
 * same, so that news from other players can't take a button from under a finger.
 */
export function fill(node, children, stamp = undefined) {
  const fresh = html("div", {}, children);
  const looks = stamp === undefined ? null : JSON.stringify(stamp) + fresh.innerHTML;
  if (looks !== null && markup.get(node) === looks) return;
  markup.set(node, looks);
  const key = node.contains(document.activeElement) ? document.activeElement.dataset.key : null;
  node.replaceChildren(...fresh.childNodes);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function setHeading(...children) {
  fill(document.getElementById("heading"), children);
}

/** A sheet of paper over the table, until it is closed. */
export function openDialog(title, className, ...children) {
  const close = button("Close", () => dialog.close(), { autofocus: true });
  const head = html("div", { class: "dialog-head" }, html("h2", {}, title), close);
  const dialog = html("dialog", { class: `panel ${className}`, "aria-label": title }, head, children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(question, yes) {
  return new Promise((resolve) => {
    const dialog = openDialog(question, "question", primary(yes, () => dialog.close("yes")));
    dialog.querySelector("button").textContent = "Cancel";
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
