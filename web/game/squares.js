// Squares' names, and what a position holds on them.

/** @import {Game, Path} from "./types.js" */

export const EMPTY = ".";
export const HOLE = " ";

/** The file and the rank, from 0. @param {string} square */
export const placeOf = (square) => [square.charCodeAt(0) - 97, Number(square.slice(1)) - 1];

/** @type {(file: number, rank: number) => string} */
export const squareAt = (file, rank) => `${String.fromCharCode(97 + file)}${rank + 1}`;

/** @type {(rows: string[], square: string) => string} */
export function letterOn(rows, square) {
  const [file, rank] = placeOf(square);
  return rows[rows.length - 1 - rank]?.[file] ?? HOLE;
}

/** All but the holes. @param {string[]} rows */
export const squaresOf = (rows) =>
  rows.flatMap((row, index) =>
    [...row].flatMap((letter, file) =>
      letter === HOLE ? [] : [squareAt(file, rows.length - 1 - index)],
    ),
  );

/** @type {(game: Game, letter: string) => Game["stones"][number] | undefined} */
export const stoneOf = (game, letter) => game.stones.find((each) => each.letter === letter);

/** As against points or pits on one sheet. @param {Game} game */
export const hasTiles = ({ look }) => !look || look === "chequered" || look === "lined";

/** On a backgammon board, as the first player counts. 0 is a tray, and 25 the bar. @param {string} square */
export function pointNumber(square) {
  const [file, rank] = placeOf(square);
  if (file === 6 || file === 13) return file === 6 ? 25 : 0;
  const near = file < 6 ? 12 - file : 13 - file;
  return rank === 0 ? near : 25 - near;
}

/** Whether it has no square, as a pass. @param {Path} path */
export const isNamed = ({ from, to }) => !from && !to;

/**
 * Whether this player's stones start on the far side, so that the board is turned for them.
 * @type {(game: Game, player: number) => boolean}
 */
export function startsFar(game, player) {
  if (game.look === "pits" || game.look === "backgammon") return player === 1;
  if (game.players.length !== 2) return false;
  /** @param {number} owner */
  const meanRank = (owner) => {
    const own = squaresOf(game.start).filter(
      (square) => stoneOf(game, letterOn(game.start, square))?.player === owner,
    );
    return own.reduce((sum, square) => sum + placeOf(square)[1], 0) / own.length;
  };
  return !game.drops && meanRank(player) > meanRank(1 - player); // false for a side with no stones
}
