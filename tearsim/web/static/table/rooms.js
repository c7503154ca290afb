// The rooms of a site: joining one by its code, this device's recent ones, and the screen for one that is shut.
import { _ } from "../common/language.js";
import { ask, html } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { recall, remember } from "../common/store.js";
import { setHeading } from "./controls.js";
import { link } from "./link.js";

/** @import { View } from "./view.js" */

const MOST_RECENT = 4;
const LONGEST_CODE = 6;

/** @param {string} code @param {string} path */
export const roomUrl = (code, path = "") => siteUrl(`r/${code}/${path}`);

/** @returns {string[]} */
const recentCodes = () => recall("rooms", []);

/** @param {string} code */
const without = (code) => recentCodes().filter((other) => other !== code);

/** @param {string} code @param {string} [oldCode] The room's code before the host changed it. */
export function noteRoom(code, oldCode) {
  const others = without(code).filter((other) => other !== oldCode);
  remember("rooms", [code, ...others].slice(0, MOST_RECENT));
}

/** @param {string} code @returns {Promise<View>} */
const lookInto = (code) =>
  ask(roomUrl(code, "api/table")).catch((refusal) =>
    refusal.code === "moved" ? lookInto(refusal.to) : Promise.reject(refusal),
  );

/** The views of this device's recent rooms, newest first. Those that have expired are forgotten. */
export async function recentRooms() {
  /** @param {string} code */
  const look = (code) =>
    lookInto(code).catch((refusal) => {
      if (refusal.code === "no-room") remember("rooms", without(code));
      return null;
    });
  const views = (await Promise.all(recentCodes().map(look))).filter((view) => view !== null);
  return views.filter((view, n) => views.findIndex((other) => other.room?.code === view.room?.code) === n);
}

/** A room's code from what was typed or pasted; null if it is too long for one. @param {string} typed */
export function roomCodeIn(typed) {
  const text = typed.normalize("NFKC");
  const code = (text.match(/\/r\/(\w+)/)?.[1] ?? text).replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
  return code.length <= LONGEST_CODE ? code : null;
}

/** Throws a Refusal, and stays on this page, if the room can't be entered. @param {string} code */
export async function enterRoom(code) {
  const { room } = await lookInto(encodeURIComponent(code));
  location.assign(roomUrl(room?.code ?? code));
}

/** @param {string} label @param {Record<string, unknown>} attributes @returns {HTMLInputElement} */
export const codeField = (label, attributes) =>
  html("input", {
    class: "code",
    "aria-label": label,
    "data-key": "code",
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    ...attributes,
  });

/** @param {(typed: string) => Promise<unknown>} enter */
export function joinByCode(enter = (typed) => enterRoom(roomCodeIn(typed) ?? typed)) {
  const input = codeField(_("Room code"), { required: true, pattern: ".*[A-Za-z0-9Ａ-ｚ０-９].*" });
  const problem = html("p", { class: "problem", role: "alert" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = "";
    enter(input.value).catch((refusal) => problem.append(refusal.message));
  };
  const field = html("label", { class: "field" }, html("span", {}, _("Room code")), input);
  const row = html("div", { class: "picker" }, field, html("button", {}, _("Join")));
  return html("form", { class: "panel stack join", onsubmit }, row, problem);
}

/** In place of a room that is unknown, locked or by invitation. */
export class ShutRoom {
  /** @param {Element} root */
  constructor(root) {
    const home = siteUrl();
    const isElsewhere = location.pathname !== new URL(home).pathname;
    const hero = html(
      "section",
      { class: "hero" },
      html("h1", {}, _("You can’t join here")),
      html("p", { role: "alert" }, /** @type {any} */ (link).refusal.message),
      isElsewhere && html("a", { class: "button", href: home }, _("Home")),
    );
    root.replaceChildren(html("div", { class: "home narrow" }, html("div", { class: "stack" }, hero, joinByCode())));
    setHeading();
  }

  update() {}
}
