// "Play this" and "Share": the draft, saved or not, at the table or behind a link.

import { button } from "../common/button.js";
import { dialog } from "../common/dialog.js";
import { ask, html } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { toast } from "../common/toast.js";
import { post } from "./api.js";
import { attempt } from "./controls.js";

/** @import { Desk, Json } from "./types.js" */

/** In this tab. The browser keeps the work, so the table's link to the editor leads back to it. @param {Desk} desk */
export function playDraft(desk) {
  const open = async () => {
    const { label } = await post("play", { draft: desk.sent });
    goToTable(desk, `#/play/${encodeURIComponent(label)}`);
  };
  return attempt(open, (/** @type {string} */ words) => toast(`It can't be played yet: ${words}`));
}

/** @type {(desk: Desk, hash?: string) => void} */
export function goToTable(desk, hash = "") {
  sessionStorage.setItem("tearsim-editor-left", JSON.stringify({ ...desk.file, work: desk.work }));
  location.assign(siteUrl(`play/${hash}`));
}

/** @type {(share: Json, isNew: boolean) => HTMLElement} */
function shareRow({ id, url, qr, name }, isNew) {
  const remove = async () => {
    await post(`shares/${id}/remove`, {});
    node.replaceChildren(html("p", { class: "faint" }, `${name} is taken down.`));
  };
  const node = html(
    "div",
    { class: "share", role: "group", "aria-label": name },
    isNew && html("img", { src: qr, alt: "The link as a QR code" }),
    html("div", { class: "stack" }, html("b", {}, name), html("a", { href: url, target: "_blank" }, url)),
    button("Take it down", () => attempt(remove)),
  );
  return node;
}

/** Lists the designer's shared games, and shares the draft as it is now. @param {Desk} desk */
export function shareDraft(desk) {
  return attempt(async () => {
    /** @type {{shares: Json[]}} */
    const { shares } = await ask("api/shares");
    const list = html(
      "div",
      { class: "stack" },
      shares.map((share) => shareRow(share, false)),
    );
    const problem = html("p", { class: "problem", role: "alert" });
    const share = async () => {
      list.prepend(shareRow(await post("share", { draft: desk.sent }), true));
      [make.hidden, problem.textContent] = [true, ""];
    };
    const explain = (/** @type {string} */ words) => problem.replaceChildren(words);
    const make = button("Make a link", () => attempt(share, explain), { class: "primary" });
    const words = "Anyone with the link can play or print the game as it is now. It is not listed anywhere.";
    dialog("Share this game", [html("p", {}, words), make, problem, list]);
  });
}
