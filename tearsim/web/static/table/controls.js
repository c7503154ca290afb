// The table's buttons, fields, heading and dialogs.
import { html } from "../common/page.js";
import { button, fill } from "../common/parts.js";

export function listed(names) {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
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

export function confirmed(question, yes, details = null) {
  return new Promise((resolve) => {
    const dialog = openDialog(question, "question", details && html("p", {}, details), primary(yes, () => dialog.close("yes")));
    dialog.querySelector("button").textContent = "Cancel";
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
