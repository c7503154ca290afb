// The top bar of every screen.

import { signButton } from "../common/button.js";
import { _ } from "../common/language.js";
import { languageSwitch } from "../common/language-switch.js";
import { html } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { fill } from "./typed.js";

const QUESTION_MARK = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.8.5-1.3 1-1.3 2M12 16.8v.2";

/** @param {string} home The front page's address. @param {() => unknown} openRules @param {() => unknown} redraw */
export function showBar(home, openRules, redraw) {
  const icon = html("img", { src: new URL("../icon.svg", import.meta.url), alt: "" });
  fill(document.querySelector(".bar"), [
    html("a", { class: "logo", href: home, "aria-label": _("Home") }, icon, html("span", {}, "tearsim")),
    html("div", { id: "heading", class: "heading" }),
    html("div", { id: "connection", class: "connection", role: "status" }),
    html("a", { class: "way-home", href: home }, _("Home")),
    html("div", { id: "party", class: "party-tools" }),
    languageSwitch(redraw, siteUrl("api/language")),
    signButton(QUESTION_MARK, _("Rules"), openRules, { "aria-keyshortcuts": "?" }),
  ]);
}

/** Note what is typed and unfolded under `root`, and give a function that restores it. @param {Element} root */
export function keepEntries(root) {
  const find = () =>
    /** @type {any[]} */ ([...root.querySelectorAll("input[data-key]:not([type]), details[data-key]")]);
  const before = new Map(find().map((node) => [node.dataset.key, node]));
  return () => {
    for (const node of find()) {
      const [old, property] = [before.get(node.dataset.key), node.open === undefined ? "value" : "open"];
      if (old) node[property] = old[property];
    }
  };
}
