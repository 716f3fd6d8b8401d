// StoneZero's games and bots, for browsers and Node. Bad input throws an Error that gives the cause.

/** A win is "p1win" to "p6win", or shared, as in "p1p3win". A solo game ends as "over". */
export type Result = "none" | "draw" | "over" | `p${string}win`;

/** What stays the same through a game. */
export interface Board {
  name: string;
  title: string;
  players: string[];
  /** The players', as "#rrggbb". */
  colours: string[];
  files: number;
  ranks: number;
  /** Each rank of hexagons lies half a cell to the right of the one below. */
  cells: "square" | "hexagonal";
  /** The kinds of stone. A neutral one has no player. */
  stones: { letter: string; name: string; player: number | null; colour: string; symbol: string }[];
  /** A paragraph, which may be empty. */
  rules: string;
  /** Whether it has dice, or other outcomes that nobody chooses. */
  chance?: boolean;
}

/** A position, to draw. */
export interface View {
  /** From the far rank down: a stone's letter, "." for an empty square, or " " for a hole. */
  rows: string[];
  /** By square: a number on it, and the letters of the stones under its top one. */
  piles?: Record<string, { count: number; under: string }>;
  /** Each has a value for each player, or one that they share. */
  counters: { name: string; values: number[] }[];
  marks: { name: string; squares: string[] }[];
  turns_left?: number;
  /** Why the game ended. It is empty until then, or if the rules do not say. */
  ending: string;
  /** The game's own sentences on what the rows do not show, such as the dice that are left. */
  summary?: string[];
}

/** A move's squares. A placement has no `from`, and a move such as a pass has none. */
export interface Path {
  move: string;
  /** A square, or "hand". */
  from?: string;
  over?: string;
  to?: string;
  /** In place of `to`: a file and a rank, from 0, beyond the edge. */
  exit?: number[];
  kind?: string;
  outcome?: boolean;
  /** The faces of an outcome that is a roll. */
  dice?: number[];
}

export declare class Game {
  /** `name` is a built-in or library game, or the game file that was exported. It begins at the start. */
  static create(name: string, rules?: Record<string, string | number | boolean>): Promise<Game>;
  /** Every rule option. */
  readonly rules: Record<string, string>;
  readonly board: Board;
  /** As text. */
  readonly position: string;
  /** How many play, from 1 to 6. */
  readonly players: number;
  /** Who is to move, from 0. A player may move several times in a row. */
  readonly player: number;
  readonly result: Result;
  /** The outcomes that are due, of which the caller draws one and plays it. Empty if none is. */
  chances(): { move: string; probability: number }[];
  /** By seat: the shares of the win, which are 0 until the end, or a solo game's score so far. */
  payoffs(): number[];
  /** In ASCII order. Where an outcome is due, they are the outcomes. A finished game has none. */
  legalMoves(): string[];
  /** Those of the legal moves, in the same order. */
  paths(): Path[];
  view(): View;
  play(move: string): void;
  /** Takes back one move, as far as the position that was last set. */
  undo(): void;
  /** With no text, it is the start. */
  setPosition(position?: string): void;
}

/** Give a level, or one or both of nodes and movetime. With none, it is the top level. */
export interface Budget {
  nodes?: number;
  /** Milliseconds. */
  movetime?: number;
  /** From 1 to 6. A level varies its play, and moves within a second. */
  level?: number;
  /** With a seed the bot forgets earlier searches, so that a limit of nodes repeats its choice. */
  seed?: number;
  /** Raising it ends the search, whose promise is then rejected. */
  signal?: AbortSignal;
}

/** For the player who is to move. */
export interface Chances {
  win: number;
  draw: number;
  loss: number;
}

export interface Analysis {
  /** Null where an outcome is due. */
  best_move: string | null;
  /** That move, then the expected replies. */
  line: string[];
  /** Under the real rules, or null if the model knows none. */
  value: Chances | null;
  /** What guides the search, from -1 to 1 for the player who is to move. */
  score: number;
  /** The result under best play, if the search has seen to the end. */
  proof: { result: Result; moves: number } | null;
  /** Those that were searched: the choice, then the best first. */
  moves: {
    move: string;
    visits: number;
    prior: number;
    value: Chances | null;
    score: number;
    proven: boolean;
  }[];
  nodes: number;
  /** What each seat can expect, unless the game has two players and no chance. */
  payoffs?: number[] | null;
}

/** It thinks on the caller's thread, in short slices between which other events are handled. */
export declare class Bot {
  /**
   * `model` is a model file's bytes. A search ends early once it has filled `megabytes`, which is
   * from 8 to 1,024, and 24 by default.
   */
  static load(
    game: Game,
    model: ArrayBuffer | ArrayBufferView,
    options?: { megabytes?: number },
  ): Promise<Bot>;
  /** Gives a move, and does not play it. It refuses where an outcome is due. */
  choose(game: Game, budget?: Budget): Promise<string>;
  analyze(game: Game, budget?: Budget): Promise<Analysis>;
  /** Lets later bots have its memory at once, without a wait for the garbage collector. */
  free(): void;
}
