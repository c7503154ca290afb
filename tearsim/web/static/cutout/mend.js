// Mending a cut-out by mouse or finger: a brush that keeps or removes, and a crop.
// Points are shares of the upright picture's width and height. A stroke's width is a share of its longer side.

import { button } from "../common/button.js";
import { _ } from "../common/language.js";
import { html, Refusal } from "../common/page.js";
import { kindPicture, svg } from "../draw/art.js";

/** @typedef {number[]} Point */
/** @typedef {{keep: boolean, width: number, points: Point[]}} BrushStroke */
/** @typedef {{crop?: number[] | null, strokes?: BrushStroke[], whole?: boolean} & Record<string, unknown>} Edits */
/** @typedef {{look: Record<string, any>, kept: Point[][], notes: string[]}} Cut `kept` is the icon's outline. */
/** @typedef {"keep" | "remove" | "crop"} Tool */

const WHOLE = [0, 0, 1, 1];
const SMALLEST_CROP = 0.03;
const HANDLE_PIXELS = 28;
const STEP_PIXELS = 3;

/** @type {(share: number) => number} */
const onPicture = (share) => Math.round(Math.min(1, Math.max(0, share)) * 1e4) / 1e4;

/** @type {(box: number[]) => Point[]} */
const cornersOf = ([left, top, right, bottom]) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

/** @type {(a: Point, b: Point) => number[]} */
const boxBetween = (a, b) => [Math.min, Math.max].flatMap((pick) => [pick(a[0], b[0]), pick(a[1], b[1])]);

/**
 * The picture with its tools, beside the icon that it gives. `picture` is the address of the upright original.
 * `cut` asks the server for the cut-out with some edits.
 * `onChange` gets the edits after each step. Keys of `edits` that are not about the brush or the crop are passed on.
 * @param {{picture: string, edits: Edits, cut: (edits: Edits) => Promise<Cut>, onChange: (edits: Edits) => void}} options
 * @returns {HTMLElement & {change: (edits: Edits) => void}} `change` sets some of the edits, as a step.
 */
export function cutoutEditor({ picture, edits: given, cut, onChange }) {
  let edits = given;
  /** @type {Edits[]} */
  const past = [];
  /** @type {Tool} */
  let tool = "keep";
  /** The picture's width and height, with the longer as 1. */
  let size = [1, 1];
  let isAsking = false;

  const image = svg("image", { preserveAspectRatio: "none" });
  const cutLine = svg("g");
  const [frame, wet] = [svg("g", { class: "mend-frame" }), svg("g")];
  const canvas = /** @type {SVGSVGElement} */ (svg("svg", { class: "mend-picture" }, image, cutLine, wet, frame));
  const [icon, note] = [html("div", { class: "mend-icon" }), html("p", { class: "mend-note", role: "status" })];
  const hint = html("p", { class: "faint" });
  const brush = /** @type {HTMLInputElement} */ (html("input", { type: "range", min: 8, max: 80, value: 32 }));
  const whole = /** @type {HTMLInputElement} */ (
    html("input", { type: "checkbox", onchange: () => change({ whole: whole.checked }) })
  );
  const labels = { keep: _("Keep"), remove: _("Remove"), crop: _("Crop") };
  const tools = /** @type {Tool[]} */ (Object.keys(labels)).map((name) => ({
    name,
    node: button(labels[name], () => {
      tool = name;
      draw();
    }),
  }));
  const undo = button(_("Undo"), () => apply(past.pop() ?? edits));
  const reset = button(_("Start again"), () => change({ crop: null, strokes: [], whole: false }));

  /** @type {(points: Point[]) => string} */
  const line = (points) => `M${points.map(([x, y]) => `${x * size[0]} ${y * size[1]}`).join("L")}`;
  const pixelsPerUnit = () => canvas.getScreenCTM()?.a || 1;

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM()?.inverse());
    return [onPicture(x / size[0]), onPicture(y / size[1])];
  }

  /** @type {(a: Point, b: Point) => number} */
  const pixelsBetween = (a, b) => Math.hypot((a[0] - b[0]) * size[0], (a[1] - b[1]) * size[1]) * pixelsPerUnit();

  /** @param {number[]} box */
  function drawFrame(box) {
    const corners = cornersOf(box);
    const handles = corners.map((corner) => svg("path", { class: "mend-handle", d: `${line([corner])}h0` }));
    frame.replaceChildren(...(tool === "crop" ? [svg("path", { d: `${line(corners)}Z` }), ...handles] : []));
  }

  /** The brush works on the crop, enlarged. The crop is chosen on the whole picture. */
  function draw() {
    const [left, top, right, bottom] = ((tool !== "crop" && edits.crop) || WHOLE).map((at, n) => at * size[n % 2]);
    const pad = 0.04 * Math.max(right - left, bottom - top);
    canvas.setAttribute("viewBox", `${left - pad} ${top - pad} ${right - left + 2 * pad} ${bottom - top + 2 * pad}`);
    drawFrame(edits.crop ?? WHOLE);
    for (const { name, node } of tools) node.setAttribute("aria-pressed", String(name === tool));
    hint.textContent = {
      keep: _("Paint over what is missing."),
      remove: _("Paint over what does not belong."),
      crop: _("Drag a box around the drawing."),
    }[tool];
    whole.checked = Boolean(edits.whole);
    brush.disabled = tool === "crop";
    undo.toggleAttribute("disabled", !past.length);
    reset.toggleAttribute("disabled", !(edits.crop || edits.strokes?.length || edits.whole));
  }

  async function load() {
    const loaded = Object.assign(new Image(), { src: picture });
    await loaded.decode();
    const lengths = [loaded.naturalWidth, loaded.naturalHeight];
    size = lengths.map((length) => length / Math.max(...lengths));
    for (const [name, value] of Object.entries({ href: picture, width: size[0], height: size[1] })) {
      image.setAttribute(name, String(value));
    }
    draw();
    await refresh();
  }

  /** Shades all of the picture that the icon leaves out. @param {Cut} found */
  function showCut({ look, kept, notes }) {
    const rings = kept.map((ring) => `${line(ring)}Z`).join("");
    cutLine.replaceChildren(
      svg("path", { class: "mend-removed", d: rings && `${line(cornersOf(WHOLE))}Z${rings}` }),
      svg("path", { class: "mend-edge", d: rings }),
    );
    icon.replaceChildren(kindPicture({ kinds: { look }, icons: [] }, "look") ?? "");
    note.textContent = notes.join("\n");
  }

  /** One request at a time, so that quick strokes don't queue up on the server. */
  async function refresh() {
    if (isAsking) return;
    isAsking = true;
    node.setAttribute("aria-busy", "true");
    const asked = edits;
    try {
      showCut(await cut(asked));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      note.textContent = error.message;
    } finally {
      isAsking = false;
    }
    if (asked !== edits) return refresh();
    for (const stroke of wet.querySelectorAll(".mend-sent")) stroke.remove();
    node.setAttribute("aria-busy", "false");
  }

  /** @param {Edits} next */
  function apply(next) {
    edits = next;
    onChange(edits);
    draw();
    refresh();
  }

  /** @param {Edits} changes */
  function change(changes) {
    past.push(edits);
    apply({ ...edits, ...changes });
  }

  /** @typedef {{move: (point: Point) => void, end: () => void, cancel: () => void}} Drag */

  /** @type {(start: Point) => Drag} */
  function paint(start) {
    const width = Math.max(0.004, onPicture(brush.valueAsNumber / pixelsPerUnit()));
    const stroke = { keep: tool === "keep", width, points: [start] };
    const path = svg("path", { class: `mend-stroke mend-${tool}`, "stroke-width": width });
    const show = () => path.setAttribute("d", `${line(stroke.points)}h0`);
    wet.append(path);
    show();
    return {
      move(point) {
        if (pixelsBetween(point, stroke.points[stroke.points.length - 1]) >= STEP_PIXELS) stroke.points.push(point);
        show();
      },
      end() {
        path.classList.add("mend-sent");
        change({ strokes: [...(edits.strokes ?? []), stroke] });
      },
      cancel: () => path.remove(),
    };
  }

  /** A drag from a corner moves that corner. Any other makes a new box. @type {(start: Point) => Drag} */
  function crop(start) {
    const corners = cornersOf(edits.crop ?? WHOLE);
    const held = corners.findIndex((corner) => pixelsBetween(corner, start) < HANDLE_PIXELS);
    const anchor = held < 0 ? start : corners[(held + 2) % 4];
    let box = boxBetween(anchor, anchor);
    return {
      move(point) {
        box = boxBetween(anchor, point);
        drawFrame(box);
      },
      end: () => (Math.min(box[2] - box[0], box[3] - box[1]) < SMALLEST_CROP ? draw() : change({ crop: box })),
      cancel: draw,
    };
  }

  /** @type {(Drag & {pointer: number}) | null} */
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (drag || event.button !== 0 || !image.hasAttribute("href")) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { ...(tool === "crop" ? crop : paint)(pointOf(event)), pointer: event.pointerId };
  });
  canvas.addEventListener("pointermove", (event) => event.pointerId === drag?.pointer && drag.move(pointOf(event)));
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      if (event.pointerId !== drag?.pointer) return;
      const ended = drag;
      drag = null;
      if (type === "pointerup") ended.end();
      else ended.cancel();
    });
  }

  const toolNodes = tools.map(({ node }) => node);
  const node = html(
    "div",
    { class: "mend", "aria-busy": "true" },
    html("div", { class: "mend-work" }, html("div", { class: "mend-tools" }, toolNodes), hint, canvas),
    html(
      "div",
      { class: "mend-side" },
      icon,
      html("label", { class: "mend-brush" }, _("Brush size"), brush),
      html("label", { class: "mend-whole" }, whole, _("Keep the whole picture")),
      html("div", { class: "mend-steps" }, undo, reset),
      note,
    ),
  );
  draw();
  load();
  return Object.assign(node, { change });
}
