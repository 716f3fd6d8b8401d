// The clocks that the page offers for an online game.

/** @import {Terms} from "../server/types.js" */

export const CLOCKS = [
  { seconds: null, increment: 0 },
  { seconds: 180, increment: 2 },
  { seconds: 300, increment: 3 },
  { seconds: 600, increment: 5 },
  { seconds: 1800, increment: 0 },
];

/** @param {Omit<Terms, "game">} terms */
export function clockWords({ seconds, increment }) {
  if (!seconds) return "No clock";
  const base = seconds % 60 ? `${seconds} s` : `${seconds / 60} min`;
  return increment ? `${base} + ${increment} s` : base;
}
