// Fixed drawings of a board, which play no part in a game.

/** @import {Game, Lesson} from "../game/types.js" */
import { at, emblem, stone } from "../board/art.js";
import { Board } from "../board/board.js";
import { die } from "../board/dice.js";
import { EMPTY, squareAt } from "../game/squares.js";
import { svg } from "../ui/dom.js";

/** @type {(game: Game, rows: string[], piles?: Game["start_piles"]) => Board} */
function still(game, rows, piles) {
  const board = new Board(game, false);
  board.show({ rows, piles, player: 0, last: null, counters: [], marks: [] });
  board.element.setAttribute("aria-hidden", "true"); // the text beside it says the same
  return board;
}

/** The initial position. With no board, a die or a stone stands for the game. @param {Game} game */
export function cover(game) {
  if (game.look === "none") {
    const shape = at({ x: 70, y: 70 }, game.chance ? die(5) : stone(game, emblem(game, 0)));
    return svg("svg", { class: "board", viewBox: "0 0 140 140", "aria-hidden": "true" }, shape);
  }
  return still(game, game.start, game.start_piles).element;
}

/** @type {(game: Game, lesson: Lesson) => SVGSVGElement} */
export function picture(game, { stones, dots, arrows = [] }) {
  const letters = new Map(stones.split(" ").map((each) => [each.slice(1), each[0]]));
  const rows = game.start.map((row, index) =>
    [...row]
      .map((_, file) => letters.get(squareAt(file, game.ranks - 1 - index)) ?? EMPTY)
      .join(""),
  );
  const board = still(game, rows);
  board.cue({
    selected: dots && stones.split(" ")[0].slice(1),
    targets: dots?.split(" ").map((to) => ({ move: "", to })),
    arrows: arrows.map((each) => ({ move: "", ...each })),
  });
  return board.element;
}
