// The games that this browser keeps for this export, the last one played first.

/** @import {Saved} from "./types.js" */
import { recall, remember } from "../ui/storage.js";

const MOST_GAMES = 50;
// A site may hold several exports, which share its storage.
const KEY = `games-at-${new URL(".", location.href).pathname}`;

/** @returns {Saved[]} */
export function savedGames() {
  try {
    return JSON.parse(recall(KEY) ?? "[]").filter((/** @type {Saved} */ each) => each?.id);
  } catch {
    return [];
  }
}

/** @param {Saved} game */
export function save(game) {
  const others = savedGames().filter(({ id }) => id !== game.id);
  remember(KEY, JSON.stringify([game, ...others].slice(0, MOST_GAMES)));
}

/** Saves it, and gives its id. @param {Omit<Saved, "id" | "moves" | "result">} terms */
export function newGame(terms) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
  save({ ...terms, id, moves: [], result: "none" });
  return id;
}

/** @param {string} id */
export const gameLink = (id) => `#/game/${id}`;
