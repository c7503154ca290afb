// Small parts: words, and refilling a node.
import { ngettext } from "./language.js";
import { html } from "./page.js";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const pointWords = (count) => ngettext("{count} point", "{count} points", count);
export const titled = (text) => text[0].toUpperCase() + text.slice(1);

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
