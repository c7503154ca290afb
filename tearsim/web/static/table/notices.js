// News from the table for somebody who is looking elsewhere: a round has begun, or something waits for the host.
import { _ } from "../common/language.js";
import { html } from "../common/page.js";
import { toast } from "../common/toast.js";
import { lateWords, noticeWords } from "./party.js";
import { view } from "./view.js";

/** @import { Table } from "./view.js" */

const banner = html("a", { class: "round-banner", href: "#/game", role: "alert" });
banner.addEventListener("click", closeDialogs);

/** @type {Table | null} */
let before = null;
/** @type {string | null} */
let told = null;

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Call it after each change of the table or the screen. */
export function showNotices() {
  const { table, host, notice } = view();
  if (notice && notice !== told) toast(noticeWords());
  told = notice;
  const earlier = before?.id === table?.id && before?.round === table?.round ? before : null;
  const isFirstLook = before === null;
  before = table;
  if (!table || location.hash === "#/screen") return banner.remove();
  showBanner(table, !isFirstLook && !earlier);
  if (!earlier) return;
  returnWhenClockRuns(table, earlier);
  for (const seat of table.seats) {
    const old = earlier.seats.find(({ name }) => name === seat.name);
    if (!old) continue;
    if (host && seat.late > old.late) toast(lateWords(seat));
    if (host && seat.offline && !old.offline && seat.tearing) toast(_("{name} is offline.", { name: seat.name }));
    if (!host && seat.mine && old.late && !seat.late) {
      toast(seat.tears === old.tears ? _("The host did not accept your late tears.") : _("Your late tears count."));
    }
  }
  const ask = table.waiting.find(({ name, mine }) => !mine && !earlier.waiting.some((old) => old.name === name));
  if (host && ask) toast(_("{name} asks for a seat.", { name: ask.name }));
}

/**
 * A link to the game, while a round waits for this player. While a modal dialog is open, it goes in that.
 * @param {Table} table @param {boolean} isNewRound
 */
function showBanner(table, isNewRound) {
  const isAwaited = table.phase === "tearing" && table.seats.some((seat) => seat.mine && !seat.done);
  const isAway = !["#/game", "#/home"].includes(location.hash);
  const dialog = document.querySelector("dialog[open]");
  const isInDialog = dialog && (isNewRound || dialog.contains(banner));
  if (!isAwaited || !(isInDialog || (isAway && table.friends))) return banner.remove();
  banner.textContent = _("Round {round} has begun. Go to the game", { round: table.round });
  const home = dialog ?? document.body;
  if (banner.parentNode !== home) home.prepend(banner);
}

/** Go to the game unasked when this player's clock starts or resumes. @param {Table} table @param {Table} earlier */
function returnWhenClockRuns(table, earlier) {
  /** @param {Table} at */
  const runs = (at) => !at.paused && at.seats.some((seat) => seat.mine && seat.tearing);
  if (!runs(table) || runs(earlier)) return;
  if (location.hash === "#/game" && !document.querySelector("dialog[open]")) return;
  closeDialogs();
  banner.remove();
  location.hash = "#/game";
  toast(_("Round {round} has begun, and your clock is running.", { round: table.round }));
  navigator.vibrate?.(200);
}
