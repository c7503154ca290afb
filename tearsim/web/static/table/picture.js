// "Save a picture". Plain http has no share sheet or clipboard, so the picture is shown as an image to save.

import { openDialog } from "../common/dialog.js";
import { _ } from "../common/language.js";
import { html, saveAs } from "../common/page.js";
import { fill } from "../common/parts.js";
import { complain, insist } from "./link.js";
import { call } from "./typed.js";

/** @param {Response} response */
const read = (response) => response.blob();

/** @param {string} route @param {Record<string, unknown>} request */
export async function savePicture(route, request) {
  const content = html("div", { class: "stack" }, html("p", { role: "status" }, _("Drawing…")));
  const dialog = openDialog(_("Your picture"), "picture", content);
  try {
    const picture = await insist(route, { ...request, read, seconds: 60 }, () => dialog.open);
    if (!picture || !dialog.open) return;
    const href = URL.createObjectURL(picture);
    dialog.addEventListener("close", () => URL.revokeObjectURL(href));
    const image = html("img", { src: href, alt: _("The best pieces, the score and the cards") });
    await image.decode(); // or the link below it would move once it has its height
    fill(content, [
      image,
      html("a", { class: "button", href, download: "tearsim.png" }, _("Download")),
      html("p", { class: "faint" }, _("On a phone, you can also hold the picture to save or share it.")),
    ]);
  } catch (refusal) {
    fill(content, html("p", { class: "problem" }, /** @type {Error} */ (refusal).message));
  }
}

/** @param {string} id */
export function saveRecord(id) {
  return call("record", { query: { id }, read }).then((file) => saveAs(file, `game-${id}.json`), complain);
}
