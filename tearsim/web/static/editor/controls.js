// The editor's buttons, fields and dialogs.
import { svg } from "../draw/art.js";
import { html, Refusal } from "../common/page.js";
import { titled } from "../common/parts.js";
import { toast } from "../common/toast.js";

export const sign = (name) =>
  svg(
    "svg",
    { class: "sign", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("use", { href: `/static/editor/signs.svg#${name}` }),
  );

export const button = (content, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, content);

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

/** Keep a button from being pressed twice, without taking the focus from it as `disabled` would. */
export async function busy(node, work) {
  if (node.ariaBusy === "true") return;
  node.ariaBusy = "true";
  try {
    return await work();
  } finally {
    node.ariaBusy = null;
  }
}

/**
 * A modal dialog. `actions` maps labels to functions, and the last is the one that Enter takes. The dialog closes
 * when its action ends, unless that is refused: then it says why and stays. Resolves to what the action gave.
 */
export function dialog(title, content, actions = {}, { cancel = "Cancel", wide = false } = {}) {
  const problem = html("p", { class: "problem", role: "alert" });
  const last = Object.keys(actions).at(-1);
  let outcome;
  const run = (label) =>
    busy(buttons[label], () =>
      attempt(
        async () => {
          outcome = await actions[label]();
          node.close();
        },
        (message) => (problem.textContent = message),
      ),
    );
  const buttons = Object.fromEntries(
    Object.keys(actions).map((label) => [
      label,
      label === last ? html("button", { class: "primary" }, label) : button(label, () => run(label)),
    ]),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    run(last);
  };
  const ways = html(
    "div",
    { class: "row actions" },
    cancel && button(cancel, () => node.close()),
    Object.values(buttons),
  );
  const form = html("form", { class: "stack", onsubmit }, html("h2", {}, title), content, problem, ways);
  const node = document.body.appendChild(html("dialog", { class: wide ? "panel wide" : "panel", "aria-label": title }, form));
  node.showModal();
  return new Promise((resolve) =>
    node.addEventListener("close", () => {
      node.remove();
      resolve(outcome);
    }),
  );
}
