// The look "backgammon": points, a bar and two trays, each of which holds a column of stones.

/** @import {Game, Path, Stone} from "../game/types.js" */
/** @import {Geometry, Point} from "./geometry.js" */
import { pointNumber } from "../game/squares.js";
import { svg } from "../ui/dom.js";
import { at, polygon, stone } from "./art.js";
import { die } from "./dice.js";
import { CELL } from "./geometry.js";

const TALL = 5; // stones, past which a column shows its count
const HALF = (TALL * CELL) / 2;
const SLAB = 32; // a stone on its edge, in a tray

/** 1 if a square's point hangs from the top, and else -1. @type {(geometry: Geometry, square: string) => number} */
function inward(geometry, square) {
  const { y, height } = geometry.inner;
  return Math.sign(y + height / 2 - geometry.centre(square).y);
}

/** All of a square, about its centre. @param {string} kind */
export const column = (kind) =>
  svg("rect", { class: kind, x: -CELL / 2, y: -HALF, width: CELL, height: 2 * HALF, rx: 8 });

/** What an empty square shows. @type {(geometry: Geometry, square: string) => Element[]} */
export function ground(geometry, square) {
  const point = pointNumber(square);
  if (point % 25 === 0) return [column(point ? "reach" : "tray")];
  const base = -inward(geometry, square) * HALF;
  const corners = [
    { x: -CELL / 2, y: base },
    { x: CELL / 2, y: base },
    { x: 0, y: -base * 0.96 },
  ];
  return [column("reach"), polygon(corners, `point point-${point % 2}`)];
}

/** The two halves of the board, with the numbers of the near player's points. @param {Geometry} geometry */
export function tables(geometry) {
  const { y, height } = geometry.inner;
  const halves = [
    ["a1", "f1"],
    ["h1", "m1"],
  ].map((ends) => {
    const x = Math.min(...ends.map((square) => geometry.centre(square).x)) - CELL / 2;
    return svg("rect", { class: "felt", x, y, width: 6 * CELL, height });
  });
  const turned = inward(geometry, "a1") > 0;
  const points = geometry.rows.flat().filter((square) => pointNumber(square) % 25 !== 0);
  const numbers = points.map((square) => {
    const centre = geometry.centre(square);
    const place = {
      x: centre.x,
      y: centre.y - inward(geometry, square) * (HALF + geometry.rim / 2),
    };
    return svg("text", place, String(turned ? 25 - pointNumber(square) : pointNumber(square)));
  });
  const labels = { class: "labels", "font-size": 1.15 * geometry.fontSize, "aria-hidden": "true" };
  return [...halves, svg("g", labels, ...numbers)];
}

/** Where a square's stone of this number, from 1, lies. @type {(geometry: Geometry, square: string, number: number) => Point} */
export function stoneCentre(geometry, square, number) {
  const { x, y } = geometry.centre(square);
  const point = pointNumber(square);
  const way = inward(geometry, square) * (point === 25 ? -1 : 1); // the bar fills from the middle
  const below = Math.max(number, 1) - 1;
  const along = point ? CELL / 2 + 95 * Math.min(below, TALL - 1) : 24 + SLAB * below;
  return { x, y: y + way * (along - HALF) };
}

/**
 * A square's stones, from the edge inward. The last is the one that moves.
 * @type {(game: Game, geometry: Geometry, square: string, kind: Stone, count: number) => SVGGElement[]}
 */
export function stack(game, geometry, square, kind, count) {
  const off = pointNumber(square) === 0;
  const slab = { class: "slab", x: -43, y: -14, width: 86, height: 28, rx: 7, fill: kind.colour };
  const length = off ? count : Math.min(count, TALL);
  return Array.from({ length }, (_, index) => {
    const shape = off ? svg("g", {}, svg("rect", slab)) : stone(game, kind);
    if (index + 1 === length && count > length) {
      shape.append(svg("text", { class: "symbol", "font-size": 50 }, String(count)));
    }
    return at(stoneCentre(geometry, square, index + 1), shape);
  });
}

/** The latest roll, in the half at its player's right hand. @type {(geometry: Geometry, roll?: Path) => Element[]} */
export function thrownDice(geometry, roll) {
  const { dice = [], player = 0 } = roll ?? {};
  const [left, right] = (player ? ["a1", "f1"] : ["h1", "m1"]).map((each) => geometry.centre(each));
  const y = geometry.inner.y + geometry.inner.height / 2;
  return dice.map((face, index) => {
    const shape = die(face);
    shape.setAttribute("transform", "scale(1.3)");
    return at({ x: (left.x + right.x) / 2 + 130 * (index - (dice.length - 1) / 2), y }, shape);
  });
}
