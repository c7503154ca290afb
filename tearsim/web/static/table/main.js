// Picks the screen from the address and the state of the table.
import { tearingSound } from "../draw/sound.js";
import { loadLanguage, _ } from "../common/language.js";
import { isSupported } from "../common/old-browser.js";
import { siteUrl } from "../common/site.js";
import { noteRoom, ShutRoom } from "./rooms.js";
import { fetchSheet } from "./requests.js";
import { chooseSheet, draftSetup } from "./draft.js";
import { keepEntries, showBar } from "./bar.js";
import { toast } from "../common/toast.js";
import { shortcut } from "../common/tools.js";
import { loadShelves, shelves } from "./choices.js";
import { Game } from "./game.js";
import { FrontPage } from "./front-page.js";
import { complain, insist, link, tryHostKey, watch, refresh, showConnection } from "./link.js";
import { Lobby } from "./lobby.js";
import { showNotices } from "./notices.js";
import { flush } from "./outbox.js";
import { showPartyTools } from "./party.js";
import { guardPresses } from "./presses.js";
import { showRules } from "./rules.js";

const root = document.getElementById("screen");
const LINKED_KEY = /^#host=(.*)$/;
// These are fetched when they are first opened, which keeps a phone's first load small.
const Practice = () => import("./practice.js").then((module) => module.Practice);
const Lesson = () => import("./lesson.js").then((module) => module.Lesson);
const History = () => import("./history.js").then((module) => module.History);
const Replay = () => import("./replay.js").then((module) => module.Replay);
const BigScreen = () => import("./big-screen.js").then((module) => module.BigScreen);
const SCREENS = { "#/practice": Practice, "#/learn": Lesson, "#/history": History };
let screen = null;
let wanted = "";
let lastGame;
let lastCode;

/** A link may carry the host's key. It leaves the address at once, so that nobody passes a key on. */
async function takeLinkedKey() {
  const [, key] = location.hash.match(LINKED_KEY) ?? [];
  if (!key) return;
  history.replaceState(null, "", location.pathname);
  return tryHostKey(key).catch((refusal) => refusal.code ? _("That link’s host key is wrong, so nothing has changed.") : Promise.reject(refusal));
}

function choose() {
  if (link.refusal) return [ShutRoom];
  const { table, host, room } = link.view;
  if (room?.code && room.code !== lastCode && shelves.reach === "serve") noteRoom(room.code, lastCode);
  lastCode = room?.code;
  if (location.hash.startsWith("#/play/")) {
    chooseSheet(decodeURIComponent(location.hash.slice("#/play/".length)));
    history.replaceState(null, "", "#/home");
    wanted = "";
  }
  // A game that has just been set up calls over the guests who have no seat yet, or who are on the first screen.
  const isNew = table && lastGame !== undefined && table.id !== lastGame;
  const isCalled = isNew && !host && (location.hash === "#/home" || (!lastGame && table.friends));
  if (isCalled) history.replaceState(null, "", "#/game");
  lastGame = table?.id ?? null;
  const isAtTable = table && (table.phase !== "over" || (table.friends && !link.view.may_host));
  if (!location.hash.startsWith("#/")) history.replaceState(null, "", isAtTable ? "#/game" : "#/home");
  if (SCREENS[location.hash]) return [SCREENS[location.hash]];
  if (location.hash.startsWith("#/replay/")) return [Replay, location.hash];
  if (location.hash.startsWith("#/shared/")) return [FrontPage, location.hash];
  if (table && (location.hash === "#/screen" || (location.hash === "#/game" && table.real_paper))) return [BigScreen, location.hash];
  if (location.hash !== "#/game" || !table) return [FrontPage];
  return table.phase === "lobby" ? [Lobby] : [Game, table.id];
}

/** What a screen is made with: the game's sheet, a shared game, or the sheet that the front page has chosen. */
function argumentFor(Screen, game, isWanted) {
  if (Screen === Game) return fetchSheet("sheet", {}, isWanted).catch(complain);
  if (Screen === FrontPage && game) return insist(`shares/${game.slice("#/shared/".length)}`, {}, isWanted).catch(complain);
  return Screen === Practice && draftSetup().sheet !== link.view.setup.sheet ? draftSetup().sheet : undefined;
}

/** A browser does not try again for a script that failed to load. */
const reloadOnceConnected = () => insist("site").then(() => location.reload());

/** `progress` lets a lesson or a replay go on from where it was. */
async function route(progress) {
  // A pasted link must stay in the address until the page has reloaded.
  if (!(link.refusal || (link.view && shelves.sheets)) || LINKED_KEY.test(location.hash)) return;
  const [Screen, game] = choose();
  const name = `${Screen.name} ${game} ${Screen === FrontPage && link.view.may_host} ${Screen === Lobby && link.view.host}`;
  if (!link.refusal) showPartyTools();
  if (name === wanted) return void (screen?.update(), link.refusal || showNotices());
  const isFirst = !wanted;
  wanted = name;
  screen?.close?.();
  screen = null;
  if (!isFirst && Screen !== Game) toast("");
  const [Loaded, argument] = await Promise.all([Screen.prototype ? Screen : Screen().catch(reloadOnceConnected), argumentFor(Screen, game, () => wanted === name)]);
  if (wanted !== name || screen || !Loaded) return;
  if (Screen === Game && !argument) return void (wanted = "");
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  screen = new Loaded(root, argument ?? progress);
  scrollTo(0, 0);
  if (!link.refusal) showNotices();
}

const openRules = () => document.querySelector("dialog[open]") || showRules(screen?.sheet);

function drawBar() {
  showBar(shelves.reach === "serve" ? siteUrl("#/home") : "#/home", openRules, changeLanguage);
  showConnection();
}

async function changeLanguage() {
  if (link.refusal) return location.reload();
  await Promise.all([loadShelves(), refresh()]).catch(complain);
  const restore = keepEntries(root);
  drawBar();
  wanted = "";
  await route(screen?.progress);
  restore();
}

// Safari 15 runs a module with a top-level await before its imports have.
async function start() {
  // A proxy may serve the page without its final slash, and then no relative address would work.
  if (!location.pathname.endsWith("/")) history.replaceState(null, "", `${location.pathname}/${location.search}${location.hash}`);
  await loadLanguage(siteUrl("api/language"));
  addEventListener("keydown", (event) => shortcut(event) === "?" && openRules());
  // A link pasted into an open page may be from a server that was started with other flags.
  addEventListener("hashchange", () => (LINKED_KEY.test(location.hash) ? location.reload() : route()));
  addEventListener("click", () => tearingSound.ready());
  link.addEventListener("change", () => route());
  link.addEventListener("change", flush);
  guardPresses();
  drawBar();

  const keyFault = await takeLinkedKey();
  if (keyFault) toast(keyFault);
  watch();
  // A room that is shut offers nothing, so the page first waits to be let in.
  while (!link.view) await new Promise((resolve) => link.addEventListener("change", resolve, { once: true }));
  await loadShelves().catch(complain);
  drawBar();
  await route();
}

if (isSupported) start();
