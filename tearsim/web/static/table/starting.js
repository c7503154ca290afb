// Starting a game: in this room, or from a site's front page in a room of this visitor's own.

import { confirmed } from "../common/dialog.js";
import { _ } from "../common/language.js";
import { siteUrl } from "../common/site.js";
import { listed } from "./controls.js";
import { becomeHost, complain, onceSettled, refresh } from "./link.js";
import { noteRoom, recentRooms, roomUrl } from "./rooms.js";
import { ask, call } from "./typed.js";
import { view } from "./view.js";

/** @import { View } from "./view.js" */

const SETTING_UP_SECONDS = 120;

/** @param {View} room */
const isPlaying = ({ table }) => table?.phase === "tearing" || table?.phase === "keeping";

const mayGiveUp = () => confirmed(_("Give up the game in progress?"), _("Start a new game"));

/** The people at the table who are on other devices. */
export function guestNames() {
  const { table } = view();
  return table?.friends ? table.seats.filter((seat) => !(seat.mine || seat.bot || seat.left)).map((s) => s.name) : [];
}

/**
 * Set the next game up and go to it. What the request leaves out stays as it was, so `{}` is a rematch.
 * @param {Record<string, unknown>} request
 * @param {{place?: string | null, onRefusal?: (refusal: Error) => void}} options `place` null stays on this screen.
 */
export async function startGame(request, { place = "#/game", onRefusal = complain } = {}) {
  try {
    if (!view().room) return await startInOwnRoom(request, place ?? "");
    if (isPlaying(view()) && !(await mayGiveUp())) return;
    const guests = request.friends === false ? guestNames() : [];
    const question = _("Play without {names}?", { names: listed(guests) });
    const cost = _("They lose their seats, and the tally starts again.");
    if (guests.length && !(await confirmed(question, _("End the party"), cost))) return;
    await becomeHost();
    if (request.friends && view().room?.can_invite) await call("invite", { body: {} });
    /** @param {boolean} force */
    const send = (force) => call("new-game", { body: { ...request, force }, seconds: SETTING_UP_SECONDS });
    if (!(await onceSettled(send))) return;
    await refresh();
    if (place) location.hash = place;
  } catch (refusal) {
    onRefusal(/** @type {Error} */ (refusal));
  }
}

/**
 * A visitor's games without friends share one room, so that they stay within the limit on rooms.
 * @param {Record<string, unknown>} request @param {string} place
 */
async function startInOwnRoom(request, place) {
  const own = (await recentRooms()).filter((room) => room.host && !room.table?.friends);
  const reused = own.find((room) => !isPlaying(room)) ?? (request.friends ? undefined : own[0]);
  if (reused && isPlaying(reused) && !(await mayGiveUp())) return;
  const { code } = reused?.room ?? (await ask(siteUrl("rooms"), { method: "POST" }));
  noteRoom(code);
  await ask(roomUrl(code, "api/new-game"), { body: request });
  location.assign(roomUrl(code, place));
}
