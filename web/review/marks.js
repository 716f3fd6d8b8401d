// Judging a move by the share of the bot's scale, from a loss to a win, that it gives away.

/** @import {Outlook, Verdict} from "../game/types.js" */

/** @type {(before: Outlook, after: Outlook, mover: number) => number} */
export function cost(before, after, mover) {
  return (before.score - after.score) * (0.5 - mover);
}

/** @type {(before: Outlook, after: Outlook, mover: number, move: string) => Verdict["mark"]} */
export function markOf(before, after, mover, move) {
  const lost = move === before.best?.move ? 0 : cost(before, after, mover);
  if (lost >= 0.25) return "blunder";
  return lost >= 0.12 ? "mistake" : null;
}
