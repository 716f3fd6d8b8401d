// Judging a move by the expected score that it gives away, where a win is 1 and a draw a half.

/** @import {Outlook, Verdict} from "../game/types.js" */

/** @type {(before: Outlook, after: Outlook, mover: number) => number} */
export function cost(before, after, mover) {
  const [was, now] = [before, after].map(({ chances }) => chances[2 * mover] + chances[1] / 2);
  return was - now;
}

/** @type {(before: Outlook, after: Outlook, mover: number, move: string) => Verdict["mark"]} */
export function markOf(before, after, mover, move) {
  const lost = move === before.best?.move ? 0 : cost(before, after, mover);
  if (lost >= 0.25) return "blunder";
  return lost >= 0.12 ? "mistake" : null;
}
