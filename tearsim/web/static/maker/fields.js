// Fields whose values are kept as they are typed.

import { html } from "../common/page.js";
import { keep, kept } from "./work.js";

/** @type {(key: string, label: string, attributes?: Record<string, unknown>) => HTMLInputElement} */
export function textField(key, label, attributes = {}) {
  const oninput = () => keep({ [key]: node.value });
  const node = html("input", { "aria-label": label, maxlength: 40, value: kept(key), oninput, ...attributes });
  return node;
}

/** @type {(key: string, label: string, choices: string[][], usual: string) => HTMLSelectElement} */
export function choiceField(key, label, choices, usual) {
  const chosen = kept(key) ?? usual;
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const node = html("select", { "aria-label": label, oninput: () => keep({ [key]: node.value }) }, options);
  return node;
}

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
