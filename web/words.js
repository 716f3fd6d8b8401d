// What the page calls things.

/** @import {GameName, Path, Result, Terms} from "./types.js" */

/** `letters` are those of each player's stones in a position. */
export const GAMES = {
  stones: {
    title: "Stones!",
    pitch: "Race to the far side, and pin the stones that you jump.",
    colours: ["White", "Black"],
    letters: "WB",
    size: 8,
  },
  "fal-dachai": {
    title: "Fal Dachai",
    pitch: "Leap like a knight, take by hopping, and bring three stones home.",
    colours: ["Red", "White"],
    letters: "RW",
    size: 7,
  },
};

export const GAME_NAMES = /** @type {GameName[]} */ (Object.keys(GAMES));

/** @type {(game: GameName, letter: string) => string} */
export function stoneWords(game, letter) {
  const { colours, letters } = GAMES[game];
  if (letter === ".") return "empty";
  const pinned = letters.includes(letter) ? "" : "pinned ";
  return `${pinned}${colours[letters.indexOf(letter.toUpperCase())].toLowerCase()} stone`;
}

/** @param {Path} path */
export function moveWords({ move, from, to, over }) {
  if (!from) return move;
  if (from === "hand") return `place on ${to}`;
  return `${from}${over ? ` over ${over}` : ""} ${to ? `to ${to}` : "and home"}`;
}

/** @type {(game: GameName, result: Result) => string} */
export function resultWords(game, result) {
  if (result === "none") return "No result";
  return result === "draw" ? "A draw" : `${GAMES[game].colours[Number(result === "p2win")]} wins`;
}

/** @param {Omit<Terms, "game">} terms */
export function clockWords({ seconds, increment }) {
  if (!seconds) return "No clock";
  const base = seconds % 60 ? `${seconds} s` : `${seconds / 60} min`;
  return increment ? `${base} + ${increment} s` : base;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
