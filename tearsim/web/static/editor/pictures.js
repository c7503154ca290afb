// Small pictures of kinds, for the palette, the cards and the dialogs.
import { kindPicture } from "../draw/art.js";
import { html } from "../common/page.js";
import { sample } from "./edits.js";
import { lookOf } from "./shapes.js";

/** A kind with no art is a question mark. */
export const lookPicture = ({ kinds }, look) =>
  kindPicture({ kinds, icons: [] }, look) ?? html("span", { class: "ts-kind" }, "?");

/** A picture of what adding this kind would give. */
export function pictureOf(desk, kind) {
  const icon = desk.view.kinds[kind] && sample(desk, kind);
  return lookPicture(desk.view, icon ? lookOf(icon) : kind);
}
