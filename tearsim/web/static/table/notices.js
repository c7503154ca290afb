// News from the table for somebody who is looking elsewhere: a round has begun, or something waits for the host.
import { html } from "../common/page.js";
import { counted } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { view } from "./view.js";

/** @import { Table } from "./view.js" */

const banner = html("a", { class: "round-banner", href: "#/game", role: "alert" });
banner.addEventListener("click", closeDialogs);

/** @type {Table | null} */
let before = null;

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Call it after each change of the table or the screen. */
export function showNotices() {
  const { table, host } = view();
  const earlier = before?.id === table?.id && before?.round === table?.round ? before : null;
  const isFirstLook = before === null;
  before = table;
  if (!table) return;
  showBanner(table, !isFirstLook && !earlier);
  if (!earlier) return;
  callToClock(table, earlier);
  for (const seat of table.seats) {
    const old = earlier.seats.find(({ name }) => name === seat.name);
    if (!old) continue;
    if (host && seat.late > old.late) toast(`${seat.name} drew ${counted(seat.late, "tear")} that arrived after time.`);
    if (host && seat.offline && !old.offline && seat.tearing) toast(`${seat.name} is offline.`);
    if (!host && seat.mine && old.late && !seat.late) {
      toast(seat.tears === old.tears ? "The host did not accept your late tears." : "Your late tears count.");
    }
  }
  const ask = table.waiting.find(({ name, mine }) => !mine && !earlier.waiting.some((old) => old.name === name));
  if (host && ask) toast(`${ask.name} asks for a seat.`);
}

/**
 * A link to the game, while a round waits for this player. A modal dialog shuts out the page, so it goes in there.
 * @param {Table} table @param {boolean} isNewRound
 */
function showBanner(table, isNewRound) {
  const isAwaited = table.phase === "tearing" && table.seats.some((seat) => seat.mine && !seat.done);
  const isAway = !["#/game", "#/home"].includes(location.hash);
  const dialog = document.querySelector("dialog[open]");
  const isInDialog = dialog && (isNewRound || dialog.contains(banner));
  if (!isAwaited || !(isInDialog || (isAway && table.friends))) return banner.remove();
  banner.textContent = `Round ${table.round} has begun. Go to the game`;
  const home = dialog ?? document.body;
  if (banner.parentNode !== home) home.prepend(banner);
}

/** A clock that starts or resumes can't wait for a tap on the banner. @param {Table} table @param {Table} earlier */
function callToClock(table, earlier) {
  /** @param {Table} at */
  const runs = (at) => !at.paused && at.seats.some((seat) => seat.mine && seat.tearing);
  if (!runs(table) || runs(earlier)) return;
  if (location.hash === "#/game" && !document.querySelector("dialog[open]")) return;
  closeDialogs();
  banner.remove();
  location.hash = "#/game";
  toast(`Round ${table.round} has begun, and your clock is running.`);
  navigator.vibrate?.(200);
}
