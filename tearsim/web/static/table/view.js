// The shapes of what the server sends, and typed access to the latest view of the table.
import { link } from "./link.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {Record<string, any>} Sheet A sheet_view, which only the board and the cards look into.
 * @typedef {{id: string, name: string, type: string, suits?: boolean}} Card
 * @typedef {{points: number, message: string, area: number, marks: {icon: string, mark: string}[]}} Piece
 * @typedef {{pieces: Piece[], total: number}} Paper
 *
 * @typedef {object} Setup
 * @property {string} sheet
 * @property {string | null} deck
 * @property {string | null} boss
 * @property {string} layout
 * @property {number | null} minutes
 * @property {boolean} bonuses
 * @property {boolean | null} from_edge Null is the sheet's default.
 * @property {boolean} real_paper
 *
 * @typedef {object} Seat
 * @property {string} name
 * @property {string} title The name to show.
 * @property {string | null} bot
 * @property {boolean} mine
 * @property {boolean} left
 * @property {boolean} offline
 * @property {boolean} ready
 * @property {boolean} tearing
 * @property {boolean} done
 * @property {number} late How many of its tears wait for the host's answer.
 * @property {number | null} tears
 * @property {number | null} seconds
 * @property {{score: number | null, goal: number}[]} rounds A score on real paper is null until it is typed.
 * @property {number} total
 *
 * @typedef {object} Table
 * @property {string} id
 * @property {"lobby" | "tearing" | "keeping" | "over"} phase
 * @property {number} round
 * @property {number} scored How many rounds are over.
 * @property {string} title
 * @property {Setup | null} setup Null against a ghost.
 * @property {{minutes: number | null}} settings
 * @property {Card} boss
 * @property {Card[][]} cards Those of each round so far.
 * @property {boolean} real_paper
 * @property {boolean} final
 * @property {string[]} unsettled Whose tears or scores are still awaited.
 * @property {string[]} notes
 * @property {boolean} started
 * @property {boolean} paused
 * @property {boolean} friends
 * @property {Seat[]} seats
 * @property {{name: string, mine: boolean, taken: boolean}[]} waiting
 * @property {string[]} winners
 * @property {{name: string, games: number, wins: number, points: number}[]} tally
 * @property {string | null} code
 *
 * @typedef {{url: string, qr: string}} Invite
 * @typedef {{code: string, locked: boolean, invites: Invite[], can_invite: boolean}} Room
 *
 * @typedef {object} View
 * @property {boolean} host
 * @property {boolean} may_host
 * @property {Setup} setup The host's own last set-up, which a code, a ghost or today's sheet leaves as it is.
 * @property {"refused" | "removed" | "replaced" | "ended" | null} notice
 * @property {boolean} [asking] Whether this device waits for the host to let it back in.
 * @property {boolean} [isRefused] Whether the host has then said no.
 * @property {Room | null} room Null on a site's front page.
 * @property {Table | null} table
 * @property {number} received When it arrived, by performance.now().
 */

/** No screen is shown before there is one. @returns {View} */
export const view = () => /** @type {any} */ (link.view);

/** For the screens that are shown only while there is a table. */
export const seatedTable = () => /** @type {Table} */ (view().table);

/** A player's name as it is shown: a bot's is translated. @param {string} name */
export const titleOf = (name) => view().table?.seats.find((seat) => seat.name === name)?.title ?? name;
