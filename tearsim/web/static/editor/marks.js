// What is drawn over the icons: outlines for findings and for picked icons, and the handles.
// A `scene` has the `view`, the `side` shown, the millimetres in a `pixel`, and `named(ids)`, which gives icons.
import { iconOutline, mirroring, svg } from "../draw/art.js";
import { boxOf, linePath } from "../draw/lines.js";
import { fromUnit, lookOf, unitRings } from "./shapes.js";

const FRAME_PIXELS = 7;
const LEAST_FRAME_PIXELS = 20; // from the middle, so that handles leave a small icon free to be dragged
const STALK_PIXELS = 24;

const outline = (icon, { view }, className) =>
  iconOutline(view, { ...icon, kind: lookOf(icon) }, { class: className, "data-marks": icon.id });

/** The `corners` that resize an icon, and the `knob` that turns it, on a stalk from its `foot`. */
export function handlesOf(icon, view, pixel) {
  const [, , ...half] = boxOf(unitRings(view.kinds[lookOf(icon)]).flat());
  const [x, y] = half.map((length) => Math.max(length * icon.size + FRAME_PIXELS * pixel, LEAST_FRAME_PIXELS * pixel));
  const at = (...point) => fromUnit({ ...icon, size: 1 }, point);
  const reach = y + STALK_PIXELS * pixel;
  const way = at(0, -reach)[1] < view.bounds[1] ? 1 : -1; // above the paper it could be out of sight
  return { corners: [at(-x, -y), at(x, -y), at(x, y), at(-x, y)], foot: at(0, way * y), knob: at(0, way * reach) };
}

export function pickedMarks(ids, scene) {
  const icons = scene.named(ids);
  if (icons.length !== 1) return svg("g", {}, ...icons.map((icon) => outline(icon, scene, "picked")));
  const { corners, foot, knob } = handlesOf(icons[0], scene.view, scene.pixel);
  const dot = ([cx, cy], pixels, handle) =>
    svg("circle", { class: "handle", cx, cy, r: pixels * scene.pixel, "data-handle": handle });
  return svg(
    "g",
    {},
    svg("path", {
      class: "frame",
      d: linePath([
        [...corners, corners[0]],
        [foot, knob],
      ]),
    }),
    ...corners.map((corner) => dot(corner, 4.5, "resize")),
    dot(knob, 6.5, "turn"),
  );
}

/** Errors get a solid outline and a badge, warnings a dashed one, so that colour is not all that tells them apart. */
export function findingMarks(findings, scene) {
  const idsOf = (...lists) =>
    new Set(lists.flatMap((list) => findings?.[list] ?? []).flatMap((finding) => finding.icons));
  const wrong = idsOf("faults", "errors");
  const shown = (ids) => scene.named(ids).filter((icon) => icon.side === scene.side);
  const doubtful = shown(idsOf("warnings")).filter((icon) => !wrong.has(icon.id));
  return svg(
    "g",
    {},
    ...doubtful.map((icon) => outline(icon, scene, "warned")),
    ...shown(wrong).flatMap((icon) => [outline(icon, scene, "wrong"), badge(icon, scene)]),
  );
}

function badge({ at: [x, y], size }, { pixel }) {
  const away = Math.max(0.3 * size, 10 * pixel);
  const transform = `translate(${x + away} ${y - away}) scale(${pixel})`;
  return svg("g", { class: "badge", transform }, svg("circle", { r: 8 }), svg("text", { y: 4.5 }, "!"));
}

export function spotlightMarks(ids, scene) {
  const glow = (icon) =>
    svg("g", icon.side === scene.side ? {} : { transform: mirroring(scene.view) }, outline(icon, scene, "spotlit"));
  return svg("g", {}, ...scene.named(ids).map(glow));
}
