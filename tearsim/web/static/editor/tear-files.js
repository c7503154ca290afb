// Trial tears as files, in the formats that `tearsim score` reads.

import { html, saveAs } from "../common/page.js";
import { post } from "./api.js";
import { attempt, button } from "./controls.js";
import { chooseButton, fileStem, upload } from "./uploads.js";

/** @import { Desk, Json } from "./types.js" */

/**
 * @param {Desk} desk
 * @param {(tears: Json[]) => unknown} show
 */
export function tearFileButtons(desk, show) {
  const save = button("Save tears", () =>
    attempt(async () => {
      const { text } = await post("tears-file", { tears: desk.tears });
      saveAs(new Blob([text], { type: "application/json" }), `${fileStem(desk)}-tears.json`);
    }),
  );
  const load = chooseButton("Load tears…", { accept: ".json,.csv,.tsv,.svg" }, async ([file]) =>
    show((await upload("tears", file)).tears),
  );
  desk.on("tears", () => save.toggleAttribute("disabled", !desk.tears.length));
  return html("div", { class: "pair" }, save, load);
}
