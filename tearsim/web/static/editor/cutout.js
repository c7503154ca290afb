// The dialog that mends a cut-out: the brush and the crop, and the settings of the automatic cut.

import { dialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { cutoutEditor } from "../cutout/mend.js";
import { svg } from "../draw/art.js";
import { field, tick, tickBox } from "./controls.js";
import { lookPicture } from "./pictures.js";
import { readFile } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */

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
];
const LOOK_PIXELS = 640;

/** A kind's picture, with the line that a tear must not cross. @param {Json} look */
export function cutoutPicture(look) {
  const picture = lookPicture({ kinds: { look } }, "look");
  if (look.outline) picture.append(svg("path", { class: "cut-line", d: look.outline }));
  return picture;
}

/** A kind's art as a transparent picture. @type {(look: Json, name: string) => Promise<File>} */
export async function fileOfLook({ outline, art, picture }, name) {
  /** @type {HTMLCanvasElement} */
  const canvas = html("canvas", { width: LOOK_PIXELS, height: LOOK_PIXELS });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(0.8 * LOOK_PIXELS, 0, 0, 0.8 * LOOK_PIXELS, LOOK_PIXELS / 2, LOOK_PIXELS / 2);
  context.clip(new Path2D(outline));
  for (const [shape, fill] of picture ? [] : art) {
    context.fillStyle = fill;
    context.fill(new Path2D(shape), "evenodd");
  }
  if (picture) {
    const image = Object.assign(new Image(), { src: picture.href });
    await image.decode();
    const [left, top, right, bottom] = picture.box;
    context.drawImage(image, left, top, right - left, bottom - top);
  }
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  return new File([blob], `${name}.png`);
}

/**
 * Each step takes effect at once, so closing it loses nothing.
 * @param {Desk} desk
 * @param {File} file
 * @param {{edits: Json, cut: (edits: Json) => Promise<any>, onChange: (edits: Json) => void}} mending
 */
export async function adjustCutout({ stock }, file, { edits, cut, onChange }) {
  const sliders = SLIDERS.map(([key, , max]) => {
    const onchange = () => editor.change({ [key]: slider.valueAsNumber });
    /** @type {HTMLInputElement} */
    const slider = html("input", { type: "range", min: 0, max, step: max / 20, onchange });
    return slider;
  });
  const ticks = TICKS.map(([key, , off, on]) => {
    const box = tickBox();
    box.addEventListener("change", () => editor.change({ [key]: box.checked ? on : off }));
    return box;
  });
  /** @param {Json} shown */
  function showSettings(shown) {
    for (const [n, [key]] of SLIDERS.entries()) sliders[n].value = shown[key] ?? stock.cutout[key];
    for (const [n, [key, , , on]] of TICKS.entries()) ticks[n].checked = shown[key] === on;
  }
  const { picture } = await readFile("preview", file);
  const editor = cutoutEditor({
    picture,
    edits,
    cut,
    onChange(changed) {
      showSettings(changed);
      onChange(changed);
    },
  });
  showSettings(edits);
  const settings = [
    html(
      "div",
      { class: "trio" },
      sliders.map((slider, n) => field(SLIDERS[n][1], slider)),
    ),
    html(
      "div",
      { class: "row ticks" },
      ticks.map((box, n) => tick(TICKS[n][1], box)),
    ),
  ];
  await dialog(`Cut out ${file.name}`, [editor, settings], { Done: () => {} }, { wide: true, cancel: null });
}
