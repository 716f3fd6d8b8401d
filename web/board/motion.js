// The animation of a move, on a board that already shows the position after it.

/** @import {Game, Path, Position} from "../game/types.js" */
/** @import {Geometry, Point} from "./geometry.js" */
import { letterOn, stoneOf } from "../game/squares.js";
import { at, stone } from "./art.js";

export const MOVE_MS = 260;
const TIMING = { duration: MOVE_MS, easing: "ease-in-out" };

/** @type {(start: Point, end: Point, height: number, opacity: number) => Keyframe[]} */
function flight(start, end, height, opacity) {
  const [x, y] = [start.x - end.x, start.y - end.y];
  return [
    { transform: `translate(${x}px, ${y}px)` },
    { transform: `translate(${x / 2}px, ${y / 2}px) scale(${height})` },
    { transform: "none", opacity },
  ];
}

/** For a move that has no square, the stones that it changed swell. @type {(stones: Map<string, Element>, before: Position, after: Position) => void} */
export function swell(stones, before, after) {
  for (const [square, shape] of stones) {
    if (letterOn(before.rows, square) === letterOn(after.rows, square)) continue;
    shape.animate([{ transform: "scale(0.7)" }, { transform: "none" }], MOVE_MS / 2);
  }
}

/**
 * @param {{game: Game, geometry: Geometry, stones: Map<string, Element>, air: Element,
 *   spot: (square: string, more?: number) => Point}} board
 * @param {Position} before
 * @param {Path} path
 */
export function animate(board, before, { from, to, over, exit }) {
  const { game, geometry, stones, air } = board;
  /** A stone that is there no longer. */
  const ghost = (
    /** @type {string} */ square,
    /** @type {Point} */ point,
    /** @type {Keyframe[]} */ frames,
  ) => {
    const kind = stoneOf(game, letterOn(before.rows, square));
    if (!kind) return;
    const shape = stone(game, kind);
    air.append(at(point, shape));
    shape.animate(frames, TIMING).onfinish = () => shape.remove();
  };
  const start = from && from !== "hand" && board.spot(from, 1);
  const height = over ? 1.3 : 1.08;
  if (over) ghost(over, geometry.centre(over), [{ opacity: 1 }, {}, { opacity: 0 }]);
  if (start && exit) {
    const end = geometry.centre(exit);
    ghost(from, end, flight(start, end, height, 0));
  }
  if (!to || to === over) return;
  const end = board.spot(to);
  const arrival = game.drops
    ? [{ transform: `translateY(${geometry.inner.y - end.y}px)` }, { transform: "none" }]
    : [{ transform: "scale(1.6)", opacity: 0 }, { transform: "none" }];
  stones.get(to)?.animate(start ? flight(start, end, height, 1) : arrival, TIMING);
}
