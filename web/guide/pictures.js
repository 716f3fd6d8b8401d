// Fixed drawings of a board, which play no part in a game.

/** @import {Game, Lesson} from "../game/types.js" */
import { Board } from "../board/board.js";
import { EMPTY, squareAt } from "../game/squares.js";

/** @type {(game: Game, rows: string[], piles?: Game["start_piles"]) => Board} */
function still(game, rows, piles) {
  const board = new Board(game, false);
  board.show({ rows, piles, player: 0, last: null, counters: [], marks: [] });
  board.element.setAttribute("aria-hidden", "true"); // the text beside it says the same
  return board;
}

/** The initial position. @param {Game} game */
export const cover = (game) => still(game, game.start, game.start_piles).element;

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
