// The choices that every form for a new game has.

/** @import {Description} from "../game/types.js" */
import { counted } from "../game/words.js";
import { html } from "../ui/dom.js";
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

/**
 * How many play, and who takes each seat if they are more than two.
 * @param {Description} game
 * @param {number[]} counts Those that it can have.
 * @param {boolean} online Whether a seat may go to someone who is invited.
 */
export function tableChoice({ name, players }, counts, online) {
  /** @type {[string, string][]} */
  const numbers = counts.map((each) => [`${each}`, counted(each, "player")]);
  const number = choice(`count-${name}`, "Players", numbers, `${players.length}`);
  /** @type {[string, string][]} */
  const sitters = [
    ["you", "Person here"],
    ["bot", "Bot"],
  ];
  if (online) sitters.push(["guest", "Invited"]);
  const seats = Array.from({ length: Math.max(...counts) }, (_, seat) => {
    const legend = `Seat ${seat + 1}${players[seat] ? `: ${players[seat]}` : ""}`;
    return choice(`sitter-${name}-${seat}`, legend, sitters, seat ? "bot" : "you");
  });
  const count = () => Number(number.value());
  const update = () => {
    for (const [seat, { element }] of seats.entries())
      element.hidden = count() <= 2 || seat >= count();
  };
  update();
  const parts = [counts.length > 1 && number.element, ...seats.map(({ element }) => element)];
  const element = html("div", { class: "table-choice", change: update }, ...parts);
  /** Who is in each seat, unless there are two, which the other choices settle. */
  const chosen = () => {
    if (count() === 2) return null;
    return count() === 1 ? ["you"] : seats.slice(0, count()).map(({ value }) => value());
  };
  return { element, chosen };
}

/** @param {string[]} sitters */
export function checkTable(sitters) {
  const here = sitters.filter((each) => each === "you").length;
  if (!here) throw new Error("Give a seat to a person here.");
  if (here > 1 && sitters.includes("guest")) {
    throw new Error("With invited players, only one person can play here.");
  }
}
