// The table's fields and heading.
import { ngettext, formatList } from "../common/language.js";
import { html } from "../common/page.js";
import { fill } from "../common/parts.js";

export function listed(names) {
  const shown = names.length > 4 ? [...names.slice(0, 3), ngettext("{count} more", "{count} more", names.length - 3)] : names;
  return formatList(shown);
}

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
