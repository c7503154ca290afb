// "Save a picture". Plain http has no share sheet or clipboard, so the card is shown as an image that can be saved.

import { openDialog } from "../common/dialog.js";
import { html, saveAs } from "../common/page.js";
import { fill, titled } from "../common/parts.js";
import { complain, insist } from "./link.js";
import { call } from "./typed.js";

/** @param {Response} response */
const read = (response) => response.blob();

/** @param {string} route @param {Record<string, unknown>} request */
export async function savePicture(route, request) {
  const content = html("div", { class: "stack" }, html("p", { role: "status" }, "Drawing…"));
  const dialog = openDialog("Your picture", "picture", content);
  try {
    const picture = await insist(route, { ...request, read, seconds: 60 }, () => dialog.open);
    if (!picture || !dialog.open) return;
    const href = URL.createObjectURL(picture);
    dialog.addEventListener("close", () => URL.revokeObjectURL(href));
    const image = html("img", { src: href, alt: "The best pieces, the score and the cards" });
    await image.decode(); // or the link below it would move once it has its height
    fill(content, [
      image,
      html("a", { class: "button", href, download: "tearsim.png" }, "Download"),
      html("p", { class: "faint" }, "On a phone, you can also hold the picture to save or share it."),
    ]);
  } catch (refusal) {
    fill(content, html("p", { class: "fault" }, titled(/** @type {Error} */ (refusal).message)));
  }
}

/** @param {string} id */
export function saveRecord(id) {
  return call("record", { query: { id }, read }).then((file) => saveAs(file, `game-${id}.json`), complain);
}
