// Picks the screen from the address and the state of the table.
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { shortcut } from "../common/tools.js";
import { loadShelves } from "./choices.js";
import { Game } from "./game.js";
import { History } from "./history.js";
import { Home } from "./home.js";
import { Lesson } from "./lesson.js";
import { complain, insist, link, tryHostKey, watch } from "./link.js";
import { Lobby } from "./lobby.js";
import { showNotices } from "./notices.js";
import { flush } from "./outbox.js";
import { showPartyTools } from "./party.js";
import { Practice } from "./practice.js";
import { guardPresses } from "./presses.js";
import { Replay } from "./replay.js";
import { showRules } from "./rules.js";
import { remember } from "./store.js";

const root = document.getElementById("screen");
const LINKED_KEY = /^#(host|join)=(.*)$/;
const SCREENS = { "#/practice": Practice, "#/learn": Lesson, "#/history": History };
let screen = null;
let wanted = "";
let lastGame;

/** A link may carry the host's key or an invitation. It leaves the address at once, so that nobody passes a key on. */
async function takeLinkedKey() {
  const [, kind, key] = location.hash.match(LINKED_KEY) ?? [];
  if (!kind) return;
  history.replaceState(null, "", location.pathname);
  if (kind === "join") return void remember("invitation", key.replace(/\W/g, ""));
  return tryHostKey(key).catch((refusal) => refusal.code ? "That link’s host key is wrong, so nothing has changed." : Promise.reject(refusal));
}

function choose() {
  const { table, host } = link.view;
  // A game that has just been set up calls over the guests who have no seat yet, or who are on the first screen.
  const isNew = table && lastGame !== undefined && table.id !== lastGame;
  const isCalled = isNew && !host && (location.hash === "#/home" || (!lastGame && table.friends));
  if (isCalled) history.replaceState(null, "", "#/game");
  lastGame = table?.id ?? null;
  const isAtTable = table && (table.phase !== "over" || (table.friends && !link.view.may_host));
  if (!location.hash.startsWith("#/")) history.replaceState(null, "", isAtTable ? "#/game" : "#/home");
  if (SCREENS[location.hash]) return [SCREENS[location.hash]];
  if (location.hash.startsWith("#/replay/")) return [Replay, location.hash];
  if (location.hash !== "#/game" || !table) return [Home];
  return table.phase === "lobby" ? [Lobby] : [Game, table.id];
}

async function route() {
  // A pasted link must stay in the address until the page has reloaded.
  if (!link.view || LINKED_KEY.test(location.hash)) return;
  const [Screen, game] = choose();
  const name = `${Screen.name} ${game} ${Screen === Home && link.view.may_host} ${Screen === Lobby && link.view.host}`;
  showPartyTools();
  if (name === wanted) return void (screen?.update(), showNotices());
  const isFirst = !wanted;
  wanted = name;
  screen?.close?.();
  screen = null;
  const sheet = Screen === Game && (await insist("sheet", { seconds: 120 }, () => wanted === name).catch(complain));
  if (wanted !== name || screen) return;
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  if (!isFirst && Screen !== Game) toast("");
  screen = new Screen(root, sheet);
  scrollTo(0, 0);
  showNotices();
}

const openRules = () => document.querySelector("dialog[open]") || showRules(screen?.sheet);
document.getElementById("rules").addEventListener("click", openRules);
addEventListener("keydown", (event) => shortcut(event) === "?" && openRules());
// A link pasted into an open page may be from a server that was started with other flags.
addEventListener("hashchange", () => (LINKED_KEY.test(location.hash) ? location.reload() : route()));
link.addEventListener("change", route);
guardPresses();

const keyFault = await takeLinkedKey();
if (keyFault) toast(keyFault);
try {
  await loadShelves();
  flush();
  watch();
} catch (refusal) {
  if (refusal.code !== "not-invited") throw refusal;
  const advice = html("p", {}, "Ask the host for the whole link, with the part after “#”.");
  root.replaceChildren(html("div", { class: "home narrow" }, html("section", { class: "hero" }, html("h1", {}, "By invitation only"), advice)));
}
