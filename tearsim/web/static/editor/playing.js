// "Play this": the draft, saved or not, on a table in a tab of its own.

import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { post } from "./api.js";
import { attempt, busy, dialog } from "./controls.js";

/**
 * @param {import("./types.js").Desk} desk
 * @param {Element} button
 */
export function playDraft(desk, button) {
  const open = async () => {
    const { url } = await post("play", { draft: desk.sent });
    if (window.open(url, "tearsim-table")) return;
    // A browser may block a window that opens some time after the click.
    const link = html("a", { class: "button", href: url, target: "tearsim-table" }, "Go to the table");
    dialog("The table is ready", html("p", {}, link), {}, { cancel: "Close" });
  };
  return busy(button, () => attempt(open, (words) => toast(`It can't be played yet: ${words}`)));
}
