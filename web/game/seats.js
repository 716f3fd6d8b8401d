// What follows from a game's players.

/** @import {Counter, Description, Result} from "./types.js" */

/** Two players and no chance. @param {Description} game */
export const isDuel = ({ players, chance }) => players.length === 2 && !chance;

/** Whether each seat shows it. Of a solo game's, only the score is so. @type {(game: Description, counter: Counter) => boolean} */
export const isOwn = ({ players }, { name, values }) =>
  players.length === 1 ? name === "score" : values.length > 1;

/** Their seats. A draw has none. @param {Result} result */
export const winnersOf = (result) => (result.match(/\d/g) ?? []).map((digit) => Number(digit) - 1);
