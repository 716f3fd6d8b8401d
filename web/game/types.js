// A game, its positions and its moves, as the engine's view gives them. docs/web.md describes them.

/** @typedef {"none" | "draw" | "over" | `p${string}win`} Result As "p2win", or "p1p3win" if shared. */

/**
 * @typedef {object} Stone A kind of stone.
 * @property {string} letter In a position's rows.
 * @property {string} name
 * @property {number | null} player Null for a neutral stone.
 * @property {number} kind
 * @property {string} colour As "#rrggbb".
 * @property {string} symbol Drawn on it. "×" is the red cross.
 * @property {{corners: number[][], width: number}[]} [figure] Drawn in its place: closed lines of
 *   that width, or else filled.
 */

/**
 * @typedef {object} Description What stays the same through a game.
 * @property {string} name
 * @property {string} title
 * @property {string[]} players
 * @property {string[]} colours The players'.
 * @property {number} files
 * @property {number} ranks
 * @property {"square" | "hexagonal"} cells Each rank of hexagons lies half a cell further right.
 * @property {string} file_labels
 * @property {boolean} drops A move names only a file, and its stone falls.
 * @property {Stone[]} stones
 * @property {string} rules A paragraph, which may be empty.
 * @property {Record<string, string>} variant The rule options that are not the usual ones.
 * @property {string[]} start The rows of the initial position.
 * @property {Position["piles"]} [start_piles]
 * @property {"chequered" | "lined" | "crossings" | "points" | "pits" | "backgammon" | "none"} [look]
 * @property {boolean} [chance] Whether it has dice, or other outcomes that nobody chooses.
 * @property {Record<string, string>} [tints] The colours of the squares that have their own.
 * @property {Record<string, number[]>} [ways] The files and ranks that a named move goes toward.
 * @property {string} [ground] The board's colour.
 * @property {Record<string, {right: number, up: number, height: number}>} [places] Of the squares
 *   that are drawn elsewhere, in cells from the usual centre of a1.
 * @property {string[][]} [links] Lines, each from one square to another.
 * @property {string[]} [dots] The squares that have one.
 * @property {Record<string, {side: number[], length: number}>} [walls] The marks that are drawn so.
 */

/** @typedef {Description & {skin?: Skin}} Game */

/**
 * @typedef {object} Path A move. A placement has no `from`, and a named move has no square.
 * @property {string} move
 * @property {string} [from] A square, or "hand".
 * @property {string} [to]
 * @property {string} [over] The stone that is jumped.
 * @property {number[]} [exit] In place of `to`: a file and a rank, from 0, beyond the edge.
 * @property {string} [kind] Tells apart moves that share their squares.
 * @property {number} [player] Who made it, in a position's last move.
 * @property {boolean} [outcome]
 * @property {number[]} [dice] The faces of an outcome that is a roll.
 * @property {number} [probability] Of an outcome that is due.
 */

/** @typedef {{name: string, values: number[]}} Counter Each player's, or one that they share. */
/** @typedef {{name: string, squares: string[]}} Mark */

/** @typedef {{count: number, under: string}} Pile With the letters of a stack, from the top down. */

/**
 * @typedef {object} Position
 * @property {string[]} rows From the far rank down: a stone's letter, "." if empty, " " if a hole.
 * @property {number} player
 * @property {Path | null} last
 * @property {Counter[]} counters
 * @property {Mark[]} marks
 * @property {number} [turns_left]
 * @property {Record<string, Pile>} [piles] By square.
 * @property {boolean} [chance] An outcome is due.
 * @property {Path | null} [moved] In a game of chance, the last move that was no outcome.
 * @property {Path[]} [rolls] The latest outcomes that came in a row.
 * @property {string[]} [summary] The game's own sentences.
 */

/**
 * @typedef {object} Outlook The bot's view of a position.
 * @property {number} [score] In a duel: what guides its search, from -1 to 1 for the first player.
 * @property {number[] | null} [chances] In a duel: of the first player's win, a draw, and the
 *   second's win, if the bot knows them.
 * @property {number[]} [payoffs] In any other game: each seat's share of the win, or a solo score.
 * @property {Path | null} best
 * @property {Path[]} legal
 * @property {"blunder" | "mistake" | null} mark Of the move that led there. In a variation, only a
 *   line of one move gets one.
 */

/** @typedef {Outlook & {type: "verdict", ply: number}} Verdict Of one position of a review. */

/**
 * @typedef {Outlook & {type: "variation", ply: number, line: string[], position: Position,
 *   result: Result}} Variation Of the position that `line` reaches from the game's ply.
 */

/**
 * @typedef {object} Solution
 * @property {Path} path
 * @property {Position[]} positions After it, and after each move of the longest defence.
 * @property {Problem | null} rest Null once the game is won.
 * @property {string} ending Why it is then over, if the rules say.
 */

/**
 * @typedef {object} Problem The mover can force a win.
 * @property {number} turns The most that they may take, with this one.
 * @property {Path[]} legal
 * @property {Solution[]} solutions Every move that does it.
 */

/** @typedef {Problem & {position: Position}} Puzzle */

/**
 * @typedef {object} Lesson One card of an illustrated guide.
 * @property {string} title
 * @property {string} text
 * @property {string} stones Each is a letter and a square.
 * @property {string} [dots] Squares that the first stone can reach.
 * @property {Omit<Path, "move">[]} [arrows]
 */

/** @typedef {{body: string, edge: string, engraving: string}} Paint */

/**
 * @typedef {object} Skin What the page adds to the look that a game gets from its view.
 * @property {string} [pitch] One line, for the home page.
 * @property {{frame: string, light: string, dark: string}} board Its colours.
 * @property {Paint[]} [paints] Of each player's stones.
 * @property {Lesson[]} [lessons] They take the place of the paragraph of rules.
 * @property {boolean} [edges] The first player owns the end ranks, and the second the end files.
 * @property {number} [rim] The width of the frame, in hundredths of a cell.
 * @property {string} [exitWords] For a move that leaves the board.
 * @property {string} [advice] On making a move.
 * @property {(game: Game, position: Position, seat: number, hand: HTMLElement) => Element[]} [tallies]
 *   A seat's counters. `hand` is the button that placements then start from.
 * @property {(position: Position, legal: Path[]) => string} [remark] Takes the place of the marks.
 * @property {(legal: Path[]) => {move: string, label: string, title: string}} [turnEnd]
 *   The one button that takes the place of the named moves'.
 */

export {};
