// The players and set-up that have been entered on the front page. They last through other screens and reloads.
import { _ } from "../common/language.js";
import { recall, remember } from "../common/store.js";
import { offers } from "./typed.js";
import { view } from "./view.js";

/** @import { Setup } from "./view.js" */

/** A set-up that the server has been given since, or offers from its command line, replaces the draft. */
const basis = () => JSON.stringify([view().setup, offers.offered]);

/** @returns {Setup} */
export function draftSetup() {
  const draft = recall("setup");
  return { ...(draft?.basis === basis() ? draft.setup : view().setup), real_paper: false };
}

/** @param {Setup} setup */
export const saveSetup = (setup) => remember("setup", { basis: basis(), setup });

/** Choose a sheet with its own cards and house rules, as it was made. @param {string} sheet */
export function chooseSheet(sheet) {
  const setup = draftSetup();
  saveSetup({ ...setup, sheet, deck: null, boss: null, layout: "printed", from_edge: null });
}

/** The names as typed. With friends, they are this device's seats until others are typed. @returns {string[]} */
export function draftNames() {
  const { table } = view();
  const { game, others = [] } = recall("players", {});
  const seated = table?.friends && game !== table.id ? table.seats.filter((seat) => seat.mine) : [];
  return seated.length ? seated.map((seat) => seat.name) : [recall("name", ""), ...others];
}

/** @param {string[]} names */
export function saveNames([name, ...others]) {
  remember("name", name);
  remember("players", { game: view().table?.id, others });
}

/** The names to seat, with one made up for each that is blank. @param {boolean} friends */
const playerNames = (friends) =>
  draftNames().map(
    (name, n) => name.trim() || (friends && n === 0 ? _("Host") : _("Player {number}", { number: n + 1 })),
  );

/** @returns {string[]} The bot that solo play seats, if any. */
export const soloRivals = () => [recall("rival") ?? offers.bots[0].name].filter(Boolean);

/** Who sits down to a new game, as `startGame` takes it. Friends wait in the lobby. @param {boolean} friends */
export function seating(friends) {
  const keepsBots = friends && view().table?.friends;
  const rivals = friends ? [] : soloRivals();
  return { friends, lobby: friends, players: playerNames(friends), ...(keepsBots ? {} : { rivals }) };
}
