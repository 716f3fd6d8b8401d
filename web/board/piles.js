// What a square may hold besides a stone: a count, a stack, or a wall along one side.

/** @import {Game, Pile} from "../game/types.js" */
import { isDuel } from "../game/seats.js";
import { stoneOf } from "../game/squares.js";
import { svg } from "../ui/dom.js";
import { at } from "./art.js";
import { CELL } from "./geometry.js";

const MOST_SEEDS = 48;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** They spread like a sunflower's, over a pit of this height. @type {(count: number, height: number) => Element[]} */
function seeds(count, height) {
  const drawn = Math.min(count, MOST_SEEDS);
  const room = Math.max(drawn, 7 * height);
  return Array.from({ length: drawn }, (_, seed) => {
    const [reach, angle] = [Math.sqrt((seed + 0.5) / room), seed * GOLDEN_ANGLE];
    const [cx, cy] = [30 * reach * Math.cos(angle), (height * 45 - 15) * reach * Math.sin(angle)];
    return svg("circle", {
      class: `seed seed-${seed % 3}`,
      cx,
      cy,
      r: room > 14 * height ? 7.5 : 10,
    });
  });
}

/** A stack is seen from the side, at the cell's left. @type {(game: Game, square: string, pile: Pile, topped: boolean) => Element[]} */
export function pile(game, square, { count, under }, topped) {
  const tall = game.places?.[square]?.height ?? 1;
  const height = Math.min(16, 90 / under.length);
  const stack = [...under].reverse().map((letter, level) => {
    const box = { x: -47, y: 45 - (level + 1) * height, width: 30, height, rx: 3 };
    return svg("rect", { class: "layer", fill: stoneOf(game, letter)?.colour, ...box });
  });
  const lone = count === 1 && topped && game.look !== "pits" && !isDuel(game);
  if (!count || lone) return stack;
  const number = svg("text", { "font-size": count > 99 ? 19 : 26 }, String(count));
  const badge = at({ x: 30, y: tall * 50 - 20 }, svg("circle", { r: 19 }), number);
  badge.classList.add("count");
  return [...stack, ...(game.look === "pits" ? seeds(count, tall) : []), badge];
}

/** @type {(wall: {side: number[], length: number}, flipped: boolean) => Element} */
export function wall({ side: [right, up], length }, flipped) {
  const sign = flipped ? -1 : 1;
  const ends = [-0.42, length - 0.58].map((along) => {
    const [x, y] = [right / 2 + Math.abs(up) * along, up / 2 + Math.abs(right) * along];
    return `${sign * x * CELL} ${-sign * y * CELL}`;
  });
  return svg("path", { class: "wall", d: `M${ends.join("L")}` });
}
