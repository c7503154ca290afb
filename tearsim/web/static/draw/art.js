// Icons as SVG, from the views that tearsim/web/views.py makes.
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

const paint = (art) => art.map(([d, fill]) => svg("path", { d, fill, "fill-rule": "evenodd" }));
export const placement = (icon) => (icon.at ? `translate(${icon.at}) rotate(${icon.rotate}) scale(${icon.size})` : "scale(1)");

/** The transform between the coordinates of a sheet's two faces. */
export const mirroring = (sheet) => `matrix(-1 0 0 1 ${sheet.bounds[0] + sheet.bounds[2]} 0)`;

/** An icon in the coordinates of its own face. */
export function iconArt(sheet, icon) {
  const art = icon.at ? sheet.kinds[icon.kind].art : icon.art;
  return svg("g", { transform: placement(icon), "data-icon": icon.id }, ...paint(art));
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
  const art = own?.art ?? sheet.kinds[name]?.art;
  if (!art?.length) return null;
  const box = own?.box ?? [-0.5, -0.5, 0.5, 0.5];
  const [[x, y], size] = [middleOf(box), Math.max(box[2] - box[0], box[3] - box[1])];
  const viewBox = `${x - size / 2} ${y - size / 2} ${size} ${size}`;
  return svg("svg", { class: "ts-kind", viewBox, "aria-hidden": "true" }, ...paint(art));
}
