// Small parts: words, a button, and refilling a node.
import { html } from "./page.js";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const titled = (text) => text[0].toUpperCase() + text.slice(1);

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
