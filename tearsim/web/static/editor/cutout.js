// The dialog that shows a picture beside its cut-out, and adjusts the cut.
import { html } from "../common/page.js";
import { svg } from "../draw/art.js";
import { attempt, dialog, field, tick, tickBox } from "./controls.js";
import { lookPicture } from "./pictures.js";
import { readFile } from "./uploads.js";

/** @import { Json } from "./types.js" */

/** @type {[key: string, label: string, most: number][]} */
const SLIDERS = [
  ["sensitivity", "Take fainter marks", 1],
  ["gaps", "Close gaps in its outline", 0.2],
  ["margin", "White border", 0.2],
];
/** @type {[key: string, label: string, off: unknown, on: unknown][]} */
const TICKS = [
  ["parts", "Only the largest part", "all", "largest"],
  ["keep_tile", "Keep the tile behind it", false, true],
  ["whole", "Keep the whole picture", false, true],
];

/** A kind's picture, with the line that a tear must not cross. @param {Json} look */
export function cutoutPicture(look) {
  const picture = lookPicture({ kinds: { look } }, "look");
  if (look.outline) picture.append(svg("path", { class: "cut-line", d: look.outline }));
  return picture;
}

/**
 * Resolves to the new `cutout` with its `art`, or to nothing if it was cancelled.
 * @param {File} file
 * @param {Json} cutout
 * @returns {Promise<{cutout: Json, art: Json} | undefined>}
 */
export async function adjustCutout(file, cutout) {
  const chosen = { ...cutout };
  const [shown, told] = [html("div", { class: "cutout" }), html("p", { class: "faint", role: "status" })];
  const read = () => readFile("art", file, chosen);
  /** @type {Promise<Json>} */
  let latest;
  async function show() {
    latest = read();
    const asked = latest;
    shown.ariaBusy = "true";
    let refusal = "";
    const art = await attempt(
      () => asked,
      (words) => {
        refusal = words;
      },
    );
    if (asked !== latest) return;
    shown.ariaBusy = null;
    shown.replaceChildren(art ? cutoutPicture(art.look) : "");
    told.textContent = art?.remarks.join("\n") ?? refusal;
  }
  /** @type {(input: HTMLElement, key: string, value: (input: HTMLInputElement) => unknown) => HTMLElement} */
  const setting = (input, key, value) => {
    input.addEventListener("change", () => {
      chosen[key] = value(/** @type {HTMLInputElement} */ (input));
      show();
    });
    return input;
  };
  const sliders = SLIDERS.map(([key, label, max]) => {
    const slider = html("input", { type: "range", min: 0, max, step: max / 20, value: chosen[key] });
    return field(
      label,
      setting(slider, key, (input) => input.valueAsNumber),
    );
  });
  const ticks = TICKS.map(([key, label, off, on]) =>
    tick(
      label,
      setting(tickBox(chosen[key] === on), key, (input) => (input.checked ? on : off)),
    ),
  );
  const address = URL.createObjectURL(file);
  const original = html("div", { class: "cutout" }, html("img", { src: address, alt: "The picture as it came" }));
  show();
  const content = [
    html("p", { class: "faint" }, "The dashed line is the icon's edge. A tear that crosses it spoils the icon."),
    html("div", { class: "pair" }, original, shown),
    html("div", { class: "trio" }, sliders),
    html("div", { class: "row ticks" }, ticks),
    told,
  ];
  const outcome = await dialog(`Cut out ${file.name}`, content, {
    "Use this cut": async () => ({ cutout: chosen, art: await latest }),
  });
  URL.revokeObjectURL(address);
  return outcome;
}
