// The shapes of what the server sends. docs/web.md describes them.

/** @typedef {"stones" | "fal-dachai"} GameName */
/** @typedef {"none" | "p1win" | "p2win" | "draw"} Result */

/**
 * @typedef {object} Path A move. `stop` and `pass` have no squares.
 * @property {string} move
 * @property {string} [from] A square, or "hand".
 * @property {string} [to]
 * @property {string} [over] The stone that is jumped.
 * @property {number[]} [exit] In place of `to`: a file and a rank, from 0, beyond the edge.
 * @property {number} [player] Who made it, in a position's last move.
 */

/**
 * @typedef {object} Position
 * @property {string[]} rows Letters, from the far rank down.
 * @property {number} player
 * @property {Path | null} last
 * @property {number[]} [score]
 * @property {{hand: number, bank: number, home: number}[]} [reserves]
 * @property {string | null} [chain]
 * @property {number} [turns_left]
 */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {string} id
 * @property {GameName} game
 * @property {Record<string, string>} variant The rule options that are not the usual ones.
 * @property {"bot" | "local" | "online" | "record"} mode
 * @property {"waiting" | "playing" | "over"} status
 * @property {string[]} names
 * @property {string[]} moves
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
 * @typedef {object} Verdict
 * @property {"verdict"} type
 * @property {number} ply
 * @property {number[]} chances Of the first player's win, a draw, and the second's win.
 * @property {Path | null} best
 * @property {"blunder" | "mistake" | null} mark Of the move that led here.
 */

/**
 * @typedef {State | Verdict
 *   | {type: "positions", positions: Position[]}
 *   | {type: "hint", ply: number, path: Path}
 *   | {type: "ack" | "pong"}
 *   | {type: "warning", warning: string}
 *   | {type: "refusal", error: string, status?: number}} Message
 */

/** @typedef {{game: GameName, seconds: number | null, increment: number}} Terms */
/** @typedef {{id: string, game: GameName, names: string[]}} Listed */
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
 * @property {Record<GameName, string[]>} bots
 * @property {(Terms & {name: string})[]} waiting
 * @property {Listed[]} playing
 * @property {Record<GameName, Rating[]>} ratings
 */

export {};
