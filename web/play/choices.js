// The choices that every form for a new game has.

import { asOption, choice } from "../ui/fields.js";

/** @param {number} count */
export function levelChoice(count) {
  const levels = Array.from({ length: count }, (_, index) => `${index + 1}`);
  const legend = `Level, from 1 for a beginner to ${count} for full strength`;
  return choice("level", legend, levels.map(asOption), "2");
}

export const seatChoice = () =>
  choice("seat", "Your seat", [
    ["first", "First"],
    ["second", "Second"],
    ["random", "Random"],
  ]);
