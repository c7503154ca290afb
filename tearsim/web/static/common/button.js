// The button that every page uses.
import { svg } from "../draw/art.js";
import { html } from "./page.js";

/**
 * Run `work` unless the node is busy with it already. Unlike `disabled`, aria-busy leaves the focus where it is.
 * @template T @param {Element} node @param {() => T} work @returns {Promise<Awaited<T> | undefined>}
 */
export async function busy(node, work) {
  if (node.hasAttribute("aria-busy")) return;
  const outcome = work();
  if (!(outcome instanceof Promise)) return await outcome;
  node.setAttribute("aria-busy", "true");
  try {
    return await outcome;
  } finally {
    node.removeAttribute("aria-busy");
  }
}

/**
 * It ignores clicks while the promise that `work` gave is pending. Its `key` keeps the focus on it in `fill`.
 * @param {unknown} content @param {(event: MouseEvent) => unknown} work @param {Record<string, unknown>} attributes
 * @returns {HTMLButtonElement}
 */
export function button(content, work, { key = typeof content === "string" ? content : null, ...attributes } = {}) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    // One main button follows another in the same place, so a double click would press the next one too.
    if (event.detail < 2 || attributes.class !== "primary") busy(node, () => work(event));
  };
  const node = html("button", { type: "button", "data-key": key, onclick, ...attributes }, content);
  return node;
}

/** A screen's main button. @type {typeof button} */
export const primary = (content, work, attributes) =>
  button(content, work, { class: "primary", key: "primary", ...attributes });

/**
 * A button that shows a line drawing in place of its label.
 * @param {string} path SVG path data in a 24 by 24 box. @param {string} label
 * @param {() => unknown} work @param {Record<string, unknown>} [attributes]
 */
export function signButton(path, label, work, attributes) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
  return button(picture, work, { class: "quiet signed", key: label, title: label, "aria-label": label, ...attributes });
}
