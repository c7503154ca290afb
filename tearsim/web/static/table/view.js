// The shapes of what the server sends, and typed access to the latest view of the table.
import { link } from "./link.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {Record<string, any>} Sheet A sheet_view, which only the board and the cards look into.
 * @typedef {{id: string, name: string, type: string, suits?: boolean}} Card
 * @typedef {{points: number, message: string, area: number, marks: {mark: string}[]}} Piece
 * @typedef {{pieces: Piece[], total: number}} Paper
 *
 * @typedef {object} Setup
 * @property {string} sheet
 * @property {string | null} deck
 * @property {string | null} boss
 * @property {string} layout
 * @property {number | null} minutes
 * @property {boolean} bonuses
 *
 * @typedef {object} Seat
 * @property {string} name
 * @property {string | null} bot
 * @property {boolean} mine
 * @property {boolean} left
 * @property {boolean} offline
 * @property {boolean} ready
 * @property {boolean} tearing
 * @property {boolean} done
 * @property {number} late How many of its tears wait for the host's answer.
 * @property {number | null} tears
 * @property {number} total
 *
 * @typedef {object} Table
 * @property {string} id
 * @property {"lobby" | "tearing" | "keeping" | "over"} phase
 * @property {number} round
 * @property {boolean} started
 * @property {boolean} paused
 * @property {boolean} friends
 * @property {Seat[]} seats
 * @property {{name: string, mine: boolean}[]} waiting
 * @property {string[]} winners
 * @property {{name: string, games: number, wins: number, points: number}[]} tally
 * @property {string | null} code
 *
 * @typedef {{host: boolean, may_host: boolean, setup: Setup, table: Table | null}} View
 */

/** No screen is shown before there is one. @returns {View} */
export const view = () => /** @type {any} */ (link.view);

/** For the screens that are shown only while there is a table. */
export const seatedTable = () => /** @type {Table} */ (view().table);
