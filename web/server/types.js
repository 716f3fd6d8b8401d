// The shapes of the server's lobby. docs/web.md describes them.

/** @import {Description, Result} from "../game/types.js" */

/** @typedef {{game: string, seconds: number | null, increment: number}} Terms */
/** @typedef {{id: string, game: string, names: string[]}} Listed */
/** @typedef {Listed & {mode: string, result: Result, open: boolean}} OwnGame */
/** @typedef {{player: number, name: string, games: OwnGame[]}} Me */

/**
 * @typedef {object} Rating
 * @property {number} player
 * @property {string} name
 * @property {number} rating
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 */

/**
 * @typedef {object} Lobby
 * @property {number} levels
 * @property {(Description & {bot: string, seatings: number[]})[]} games The user's own first. Each
 *   has the bot to suggest, and the numbers of players that it can have.
 * @property {Record<string, string[]>} bots
 * @property {(Terms & {name: string})[]} waiting
 * @property {Listed[]} playing
 * @property {Record<string, Rating[]>} ratings
 */

export {};
