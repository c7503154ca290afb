// Trial tears as files, in the formats that `tearsim score` reads.

import { button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { html, saveAs } from "../common/page.js";
import { post } from "./api.js";
import { attempt } from "./controls.js";
import { chooseButton, fileStem, upload } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */

/**
 * @param {Desk} desk
 * @param {() => {cards: string[], neck: number}} rules What the tears are scored by.
 * @param {(tears: Json[]) => unknown} show
 */
export function tearFileButtons(desk, rules, show) {
  const save = button("Save tears", () =>
    attempt(async () => {
      const name = `${fileStem(desk)}-tears.json`;
      const sheet = desk.file.name ?? (desk.file.source.replace(/^built-in:/, "") || `${fileStem(desk)}.json`);
      const { text, command } = await post("tears-file", { tears: desk.tears, name, sheet, ...rules() });
      saveAs(new Blob([text], { type: "application/json" }), name);
      const words = `${desk.edited ? "Once the sheet is saved, this" : "This"} command scores them as they are scored here:`;
      dialog(`${name} is in your downloads`, [html("p", {}, words), html("code", { class: "command" }, command)]);
    }),
  );
  const load = chooseButton("Load tears…", { accept: ".json,.csv,.tsv,.svg" }, async ([file]) =>
    show((await upload("tears", file)).tears),
  );
  desk.on("tears", () => save.toggleAttribute("disabled", !desk.tears.length));
  return html("div", { class: "pair" }, save, load);
}
