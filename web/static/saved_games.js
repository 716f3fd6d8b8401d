// The games that this browser keeps, the last one played first.

/** @import {Saved} from "./types.js" */
import { recall, remember, storedKeys } from "../ui/storage.js";

const MOST_GAMES = 50;
// Each of a site's exports writes a list of its own. It reads the others' too, since a host such as
// itch.io gives every upload a new folder.
const LISTS = "games-at-";
const KEY = LISTS + new URL(".", location.href).pathname;

/** @param {string} key @returns {Saved[]} */
function listAt(key) {
  try {
    return JSON.parse(recall(key) ?? "[]").filter((/** @type {Saved} */ each) => each?.id);
  } catch {
    return [];
  }
}

const otherKeys = () => storedKeys(LISTS).filter((key) => key !== KEY);

/** This export's come first. Some may be of other games. */
export const savedGames = () => [KEY, ...otherKeys()].flatMap(listAt);

/** Moves it here, if it was in another list. @param {Saved} game */
export function save(game) {
  const without = (/** @type {Saved[]} */ list) => list.filter(({ id }) => id !== game.id);
  if (!remember(KEY, JSON.stringify([game, ...without(listAt(KEY))].slice(0, MOST_GAMES)))) return;
  for (const key of otherKeys()) {
    const list = listAt(key);
    if (without(list).length < list.length) remember(key, JSON.stringify(without(list)));
  }
}

/** Saves it with new dice, and gives its id. @param {Omit<Saved, "id" | "moves" | "result">} terms */
export function newGame(terms) {
  const [id, seed] = [...crypto.getRandomValues(new BigUint64Array(2))].map((each) =>
    each.toString(16),
  );
  save({ ...terms, ...(terms.format_version > 1 && { seed }), id, moves: [], result: "none" });
  return id;
}

/** @param {string} id */
export const gameLink = (id) => `#/game/${id}`;
