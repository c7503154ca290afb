// Icons as SVG, from the views that tearsim/table/views.py makes.
import { middleOf } from "./lines.js";

/** An SVG element. Children that are strings stay text. */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** An id that no other board has, even one from another copy of this module in the same notebook. */
export const freshId = () => `ts-${Math.random().toString(36).slice(2)}`;

export const paint = (art) => art.map(([d, fill]) => svg("path", { d, fill, "fill-rule": "evenodd" }));

/** A short address for each data URI, so that a picture is decoded once however many icons show it. */
const addresses = new Map();

function addressOf(href) {
  const [, type, base64] = addresses.has(href) ? [] : (href.match(/^data:([^;,]*);base64,(.*)$/s) ?? []);
  if (base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    addresses.set(href, URL.createObjectURL(new Blob([bytes], { type })));
  }
  return addresses.get(href) ?? href;
}

/** A picture stretched over its box. */
export function imageNode({ href, box: [x, y, right, bottom], opacity = 1 }) {
  return svg("image", { href: addressOf(href), x, y, width: right - x, height: bottom - y, opacity, preserveAspectRatio: "none" });
}

/** A kind's or an icon's own art: its picture cut to its outline, or else its shapes. */
function artNodes({ art, outline, picture }) {
  if (!picture) return paint(art);
  const id = freshId();
  return [svg("clipPath", { id }, svg("path", { d: outline })), svg("g", { "clip-path": `url(#${id})` }, imageNode(picture))];
}

export const placement = (icon) => (icon.at ? `translate(${icon.at}) rotate(${icon.rotate}) scale(${icon.size})` : "scale(1)");

/** The transform between the coordinates of a sheet's two faces. */
export const mirroring = (sheet) => `matrix(-1 0 0 1 ${sheet.bounds[0] + sheet.bounds[2]} 0)`;

/** An icon in the coordinates of its own face. */
export function iconArt(sheet, icon) {
  return svg("g", { transform: placement(icon), "data-icon": icon.id }, ...artNodes(icon.at ? sheet.kinds[icon.kind] : icon));
}

/** An icon's silhouette in the coordinates of its own face. Its stroke keeps its width on the screen. */
export function iconOutline(sheet, icon, attributes = {}) {
  const d = icon.at ? sheet.kinds[icon.kind].outline : icon.outline;
  return svg("path", { d, transform: placement(icon), "vector-effect": "non-scaling-stroke", ...attributes });
}

/** A free-standing picture of a kind, as it looks on this sheet; null for a kind with nothing to show. */
export function kindPicture(sheet, name) {
  const icons = sheet.icons.filter((icon) => icon.kind === name);
  const own = icons.some((icon) => icon.at) ? null : icons[0];
  const look = own ?? sheet.kinds[name];
  if (!look?.art?.length) return null;
  const box = own?.box ?? [-0.5, -0.5, 0.5, 0.5];
  const [[x, y], size] = [middleOf(box), Math.max(box[2] - box[0], box[3] - box[1])];
  const viewBox = `${x - size / 2} ${y - size / 2} ${size} ${size}`;
  return svg("svg", { class: "ts-kind", viewBox, "aria-hidden": "true" }, ...artNodes(look));
}
