// A game in progress, and the host that keeps it: the server, or anything that speaks as it does.

/** @import {Description, Path, Position, Puzzle, Result, Variation, Verdict} from "../game/types.js" */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {string} id
 * @property {string} game Its name.
 * @property {Description} board
 * @property {Record<string, string>} variant The rule options that are not the usual ones.
 * @property {"bot" | "local" | "online" | "record"} mode
 * @property {"waiting" | "playing" | "over"} status
 * @property {string[]} names
 * @property {number[]} bots Their seats.
 * @property {string[]} moves With the outcomes of chance.
 * @property {(number[] | null)[]} [outcomes] For each: null, or the faces of an outcome's dice.
 * @property {number[]} movers The seat that made each.
 * @property {Position} position
 * @property {number[] | null} clocks Milliseconds.
 * @property {boolean} ticking
 * @property {boolean} paused The clocks stand still, because the server failed.
 * @property {number[]} away
 * @property {number} spectators
 * @property {number | null} offer
 * @property {string | null} rematch
 * @property {Result} result
 * @property {string | null} reason
 * @property {number[]} seats
 * @property {string[]} actions
 * @property {Path[]} legal
 */

/**
 * @typedef {Pick<State, "mode" | "status" | "names" | "seats" | "away" | "clocks" | "legal">} Table
 *   What the seats show of a state.
 */

/**
 * @typedef {State | Verdict | Variation
 *   | {type: "positions", positions: Position[]}
 *   | {type: "hint", ply: number, path: Path}
 *   | {type: "ack" | "pong"}
 *   | {type: "warning", warning: string}
 *   | {type: "refusal", error: string, status?: number}} Message
 */

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} message
 * @property {() => void} lost The connection is, until the next state.
 * @property {(why: string) => void} gone There is no such game.
 */

/**
 * @typedef {object} Connection To one game.
 * @property {(ply: number, move: string) => void} move
 * @property {(message: {type: string, ply?: number, line?: string[]}) => void} send
 * @property {() => void} reconnect
 */

/**
 * @typedef {object} Host
 * @property {(id: string, listener: Listener, signal: AbortSignal) => Connection} connect
 * @property {(id: string) => string} gameLink
 * @property {(id: string) => string} recordLink
 * @property {(name: string) => Promise<void>} signIn
 * @property {(game: string, number: number) => Promise<Puzzle>} puzzle
 */

export {};
