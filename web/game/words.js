// What the page calls things.

/** @import {Game, Path, Pile, Position, Result} from "./types.js" */
import { winnersOf } from "./seats.js";
import { placeOf, pointNumber, stoneOf } from "./squares.js";

/** @type {(game: Game, letter: string) => string} */
export function stoneWords(game, letter) {
  const stone = stoneOf(game, letter);
  if (!stone) return "empty";
  if (stone.player === null) return stone.name;
  return `${game.players[stone.player].toLowerCase()} ${stone.name}`;
}

/** All that is on a square. @type {(game: Game, letter: string, pile?: Pile) => string} */
export function contentWords(game, letter, pile) {
  const stack = [letter, ...(pile?.under ?? "")].map((each) => stoneWords(game, each)).join(" on ");
  if (!pile?.count) return stack;
  const count = game.look === "pits" ? counted(pile.count, "seed") : `count ${pile.count}`;
  return stoneOf(game, letter) ? `${stack}, ${count}` : count;
}

/** @type {(game: Game, square: string) => string} */
export function squareWords(game, square) {
  if (game.look === "backgammon") {
    const point = pointNumber(square);
    return { 0: "the tray", 25: "the bar" }[point] ?? `${game.players[0]}'s point ${point}`;
  }
  const [file, rank] = placeOf(square);
  const label = game.file_labels[file];
  return game.drops ? `column ${label}, row ${rank + 1}` : `${label}${rank + 1}`;
}

/** @type {(game: Game, path: Path) => string} */
export function moveWords(game, { move, from, to, over, exit, kind, dice }) {
  if (dice) return `rolled ${move}`;
  if (game.look === "backgammon") return move;
  /** @param {string} square */
  const named = (square) => squareWords(game, square);
  if (from && from !== "hand" && (to || exit)) {
    const end = to ? `to ${named(to)}` : (game.skin?.exitWords ?? "and off the board");
    return [named(from), over && `over ${named(over)}`, end, kind && `(${kind})`]
      .filter(Boolean)
      .join(" ");
  }
  if (!to) return move;
  if (over === to) return `take ${named(to)}`;
  if (game.look === "pits") return `sow from ${named(to)}`;
  const what = kind ? ` ${kind}` : "";
  if (game.drops) return `drop${what} in column ${game.file_labels[placeOf(to)[0]]}`;
  return `place${what} on ${named(to)}`;
}

/** A sentence, with the space after it. @type {(game: Game, position: Position) => string} */
export const lastMoveWords = (game, { last }) =>
  last ? `${game.players[last.player ?? 0]}: ${moveWords(game, last)}. ` : "";

/** @type {(game: Game, result: Result) => string} */
export function resultWords(game, result) {
  if (result === "none") return "No result";
  if (result === "draw" || result === "over") return result === "draw" ? "A draw" : "Game over";
  const names = winnersOf(result).map((seat) => game.players[seat]);
  if (game.players.length === 1) return "Solved";
  return names.length > 1 ? `${listed(names)} share the win` : `${names[0]} wins`;
}

/** One that is expected, and so need not be whole. @param {number} score */
export const scoreWords = (score) =>
  score.toLocaleString("en", { maximumFractionDigits: Math.abs(score) < 100 ? 2 : 0 });

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** As "size=7". @param {Game} game */
export const variantWords = (game) => Object.entries(game.variant).map((pair) => pair.join("="));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A name from a game, to begin a label with. @param {string} name */
export const capitalized = (name) => name.replace(/^./u, (first) => first.toUpperCase());
