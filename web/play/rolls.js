// The strip under the board of a game that is no duel: the latest outcomes, and the game's summary.

/** @import {Game, Position} from "../game/types.js" */
/** @import {Child} from "../ui/dom.js" */
import { chip } from "../board/art.js";
import { outcomeShape } from "../board/dice.js";
import { html } from "../ui/dom.js";

/** Only the roll that stands is bright. @type {(game: Game, position: Position) => Child[]} */
export function rollsAndSummary(game, { rolls = [], summary = [], last, player }) {
  const onBoard = game.look === "backgammon" && rolls.at(-1)?.dice;
  const items = (onBoard ? rolls.slice(0, -1) : rolls).map((roll, index) => {
    const stands = index + 1 === rolls.length && (last?.outcome || roll.player === player);
    const seat = roll.player ?? 0;
    return html(
      "span",
      { class: stands ? "roll" : "roll past", title: game.players[seat] },
      game.players.length > 1 && chip(game, seat),
      outcomeShape(roll.move, roll.dice),
    );
  });
  return [...items, summary.length > 0 && html("p", { class: "summary" }, summary.join(" "))];
}
