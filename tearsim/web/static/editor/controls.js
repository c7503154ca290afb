// The editor's signs and fields.
import { svg } from "../draw/art.js";
import { button } from "../common/button.js";
import { html, Refusal } from "../common/page.js";
import { titled } from "../common/parts.js";
import { toast } from "../common/toast.js";

export const sign = (name) =>
  svg(
    "svg",
    { class: "sign", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("use", { href: new URL(`signs.svg#${name}`, import.meta.url) }),
  );

/** A button that shows only a sign. `keys` goes in its tooltip. */
export const signButton = (name, label, onclick, keys = "") =>
  button(sign(name), onclick, { class: "square", "aria-label": label, title: keys ? `${label} (${keys})` : label });

export const field = (label, input) => html("label", { class: "field" }, html("span", {}, label), input);
export const tick = (label, input) => html("label", { class: "tick" }, input, html("span", {}, label));
export const tickBox = (checked = false) => html("input", { type: "checkbox", checked });
export const numberBox = (value, attributes = {}) =>
  html("input", { type: "number", step: "any", value, ...attributes });

/** A select of [value, text] pairs. */
export const choice = (options, chosen) =>
  html(
    "select",
    {},
    options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );

export const pageChoices = (pages) =>
  Object.entries(pages).map(([name, size]) => [name, `${titled(name.replace("-", " "))}, ${size.join(" × ")} mm`]);

/** Run `work`, and pass on the words of a refusal. */
export async function attempt(work, explain = toast) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    explain(error.message);
  }
}
