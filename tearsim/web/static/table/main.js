// Picks the screen from the address and the state of the table.
import { toast } from "../common/toast.js";
import { shortcut } from "../common/tools.js";
import { loadShelves } from "./choices.js";
import { Game } from "./game.js";
import { Home } from "./home.js";
import { complain, insist, link, useToken, watch } from "./link.js";
import { Lobby } from "./lobby.js";
import { flush } from "./outbox.js";
import { Practice } from "./practice.js";
import { showRules } from "./rules.js";

const root = document.getElementById("screen");
let screen = null;
let wanted = "";
let lastGame;

/** The terminal's link carries the host's key. It leaves the address at once, so that nobody passes it on. */
function takeHostKey() {
  const key = location.hash.match(/^#host=(\w{16,})$/)?.[1];
  if (!key) return false;
  useToken(key);
  history.replaceState(null, "", location.pathname);
  return true;
}

function choose() {
  const { table, host } = link.view;
  // A game that has just been set up calls the guests over, wherever they are.
  if (table && lastGame !== undefined && table.id !== lastGame && !host) history.replaceState(null, "", "#/game");
  lastGame = table?.id ?? null;
  if (!location.hash.startsWith("#/")) history.replaceState(null, "", table && table.phase !== "over" ? "#/game" : "#/home");
  if (location.hash === "#/practice") return [Practice];
  if (location.hash !== "#/game" || !table) return [Home];
  return [table.phase === "lobby" ? Lobby : Game, table.id];
}

async function route() {
  if (!link.view) return;
  const [Screen, game] = choose();
  const name = `${Screen.name} ${game} ${Screen === Home && link.view.may_host}`;
  if (name === wanted) return screen?.update();
  wanted = name;
  screen?.close?.();
  screen = null;
  const sheet = game && (await insist("sheet", { seconds: 120 }, () => wanted === name).catch(complain));
  if (wanted !== name || screen) return;
  document.querySelector("dialog[open]")?.close();
  toast("");
  screen = new Screen(root, sheet);
  scrollTo(0, 0);
}

const openRules = () => document.querySelector("dialog[open]") || showRules(screen?.sheet);
document.getElementById("rules").addEventListener("click", openRules);
addEventListener("keydown", (event) => shortcut(event) === "?" && openRules());
// A link pasted into an open page may be from a server that was started with other flags.
addEventListener("hashchange", () => (takeHostKey() ? location.reload() : route()));
link.addEventListener("change", route);

takeHostKey();
await loadShelves();
flush();
watch();
