// An empty board: its frame, its labels and its cells.

/** @import {Game} from "../game/types.js" */
/** @import {Geometry} from "./geometry.js" */
import { hasTiles, placeOf, squareAt } from "../game/squares.js";
import { styled, svg } from "../ui/dom.js";
import { at, polygon, tile } from "./art.js";
import { column, ground, tables } from "./backgammon.js";
import { CELL, EDGE, grown } from "./geometry.js";

/** From the game's own colour, if it has one. @type {(game: Game) => Record<string, string>} */
export function groundColours({ ground, look = "chequered" }) {
  if (!ground) return {};
  if (look !== "chequered") return { light: ground };
  return { dark: ground, light: `color-mix(in srgb, ${ground} 25%, #fff6e0)` };
}

/** @param {Geometry} geometry */
function frame(geometry) {
  if (!geometry.hexagonal) {
    return [
      svg("rect", { class: "frame", ...geometry.outer, rx: 22 }),
      svg("rect", { class: "inlay", ...grown(geometry.inner, 4), rx: 4 }),
    ];
  }
  const shape = polygon(geometry.outline(), "frame outline");
  shape.setAttribute("stroke-width", String(CELL + 2 * geometry.rim));
  return [shape];
}

/** Bands that lie under the outermost cells. @type {(game: Game, geometry: Geometry) => Element[]} */
function edges({ files, ranks, colours }, geometry) {
  const [file, rank] = [files - 1, ranks - 1];
  const ends = [squareAt(0, 0), squareAt(file, 0), squareAt(file, rank), squareAt(0, rank)];
  return ends.map((square, side) => {
    const [from, to] = [square, ends[(side + 1) % 4]].map((each) => geometry.centre(each));
    const d = `M${from.x} ${from.y}L${to.x} ${to.y}`;
    const band = { d, stroke: colours[side % 2], "stroke-width": CELL + 2 * EDGE };
    return svg("path", { class: "edge", ...band });
  });
}

/** @param {Geometry} geometry */
const labels = (geometry) =>
  svg(
    "g",
    { class: "labels", "font-size": geometry.fontSize, "aria-hidden": "true" },
    ...geometry.labels().map(({ text, ...point }) => svg("text", point, text)),
  );

/** @type {(game: Game, geometry: Geometry, square: string) => (Element | false)[]} */
function shapes(game, geometry, square) {
  if (game.look === "backgammon") return [...ground(geometry, square), column("focus")];
  const [file, rank] = placeOf(square);
  const plain = game.drops || geometry.hexagonal || game.look === "lined";
  const height = (game.places?.[square]?.height ?? 1) * CELL - 10;
  return [
    tile(
      game,
      CELL,
      hasTiles(game) ? `ground ${plain || (file + rank) % 2 ? "light" : "dark"}` : "reach",
    ),
    game.look === "pits" &&
      svg("rect", { class: "pit", x: -45, y: -height / 2, width: 90, height, rx: 45 }),
    game.drops && svg("circle", { class: "slot", r: 38 }),
    tile(game, CELL - 10, "focus", 8),
  ];
}

/** @type {(game: Game, geometry: Geometry, square: string) => SVGGElement} */
function cell(game, geometry, square) {
  const element = at(geometry.centre(square), ...shapes(game, geometry, square));
  const tint = game.tints?.[square];
  if (tint) styled(element, { light: tint, dark: tint });
  element.setAttribute("role", "gridcell");
  element.dataset.square = square;
  return element;
}

/** @type {(game: Game, geometry: Geometry) => Element} */
function lines({ links = [], dots = [], look }, geometry) {
  const ends = links.map((link) => link.map((square) => geometry.centre(square)));
  const d = ends.map(([from, to]) => `M${from.x} ${from.y}L${to.x} ${to.y}`).join("");
  const r = look === "crossings" ? 9 : 14;
  const spots = dots.map((square) => at(geometry.centre(square), svg("circle", { r })));
  return svg("g", { class: "links decoration" }, d && svg("path", { d }), ...spots);
}

/** @type {(game: Game, geometry: Geometry) => {parts: Element[], cells: Map<string, SVGGElement>}} */
export function drawGrid(game, geometry) {
  const cells = new Map(geometry.rows.flat().map((each) => [each, cell(game, geometry, each)]));
  const rows = geometry.rows.map((row) =>
    svg("g", { role: "row" }, ...row.map((square) => cells.get(square))),
  );
  const grid = svg("g", { role: "grid", "aria-label": `${game.title} board` }, ...rows);
  const bands = game.skin?.edges ? edges(game, geometry) : [];
  const writing = game.look === "backgammon" ? tables(geometry) : [labels(geometry)];
  return {
    parts: [...frame(geometry), ...bands, ...writing, grid, lines(game, geometry)],
    cells,
  };
}
