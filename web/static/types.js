// What the page of an export and its worker say to each other.

/** @import {Description, Position, Result} from "../game/types.js" */

/**
 * @typedef {object} Facts Of the model's game.
 * @property {Description} board
 * @property {Record<string, string>} rules
 * @property {string} fingerprint Empty for a built-in game.
 * @property {string} code A hash of a game file's code; likewise.
 * @property {boolean} library Whether it is one of the library's games.
 * @property {string} start
 */

/** @typedef {Position & {text: string, history?: string, result: Result, ending: string}} Shown */

/**
 * @typedef {object} Saved A game as the browser stores it. docs/formats.md specifies it.
 * @property {1 | 2} format_version
 * @property {string} id
 * @property {string} game
 * @property {Record<string, string>} rules
 * @property {string} game_fingerprint
 * @property {string} [game_code]
 * @property {number[]} seats Those that people hold. The bot has any other.
 * @property {number} level
 * @property {string} [seed] Of the dice, in hexadecimal.
 * @property {string[]} moves
 * @property {Result} result
 */

/** @typedef {{type: string, ply?: number, move?: string, line?: string[]}} Act */

/**
 * @typedef {{kind: "load", game: string, rules: Record<string, string>, model: string}
 *   | {kind: "puzzle", number: number}
 *   | {kind: "open", saved: Saved}
 *   | {kind: "act", act: Act}
 *   | {kind: "close"}} Request Each gets an answer or an error, under its ticket.
 */

export {};
