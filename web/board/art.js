// The shapes on a board. Each is centred on (0, 0).

/** @import {Game, Paint, Stone} from "../game/types.js" */
/** @import {Point} from "./geometry.js" */
import { styled, svg } from "../ui/dom.js";

const CROSS = "×";
/** For the seats after the first, in a game of more than two. */
const ENGRAVINGS = [
  "M0-21L21 0 0 21-21 0Z",
  "M0-21L20 14H-20Z",
  "M0-20V20M-20 0H20",
  "M-20-8H20M-20 8H20",
  "M-20-13L0 19 20-13",
];

/** @type {(point: Point, ...shapes: (Element | false)[]) => SVGGElement} */
export const at = ({ x, y }, ...shapes) =>
  svg("g", { transform: `translate(${x} ${y})` }, ...shapes);

/** @type {(points: Point[], kind: string) => SVGPolygonElement} */
export const polygon = (points, kind) =>
  svg("polygon", { class: kind, points: points.map(({ x, y }) => `${x},${y}`).join(" ") });

/** A cell's shape, so wide. @type {(game: Game, width: number, kind: string, rx?: number) => SVGElement} */
export function tile(game, width, kind, rx = 0) {
  const half = width / 2;
  if (game.cells === "square") {
    return svg("rect", { class: kind, x: -half, y: -half, width, height: width, rx });
  }
  const radius = width / Math.sqrt(3);
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  return polygon(
    angles.map((angle) => ({ x: radius * Math.sin(angle), y: radius * Math.cos(angle) })),
    kind,
  );
}

/** From 0 to 1. @param {string} colour As "#rrggbb". */
function brightness(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

/** @type {(game: Game, stone: Stone) => Paint & {symbol: string}} */
function paint({ skin }, { player, colour }) {
  const contrast = brightness(colour) > 0.55 ? "#000" : "#fff";
  return {
    body: colour,
    edge: `color-mix(in srgb, ${colour} 50%, #000)`,
    engraving: `color-mix(in srgb, ${colour} 70%, ${contrast})`,
    symbol: contrast,
    ...(player === null ? {} : skin?.paints?.[player]),
  };
}

/** A further kind of stone with no symbol shows its letter, if its colour does not set it apart. */
function symbolOf(/** @type {Game} */ game, /** @type {Stone} */ { symbol, letter, colour }) {
  const first = game.stones.find((each) => each.colour === colour && !each.symbol);
  return symbol || (first?.letter === letter ? "" : letter);
}

/** Each side has its own, so that colour is not the only cue. The lighter one has a ring. */
function engraving(/** @type {Game} */ { colours, look }, /** @type {Stone} */ { player }) {
  if (player === null) return svg("path", { class: "engraving", d: "M-15-15H15V15H-15Z" });
  if (colours.length !== 2) {
    if (player === 0) return svg("circle", { class: "engraving", r: 21 });
    return svg("path", { class: "engraving", d: ENGRAVINGS[player - 1] });
  }
  // Black and white need none, and a board with a look of its own has them plain.
  if (look && Math.abs(brightness(colours[0]) - brightness(colours[1])) > 0.7) return null;
  const lighter = brightness(colours[0]) >= brightness(colours[1]) ? 0 : 1;
  if (player === lighter) return svg("circle", { class: "engraving", r: 21 });
  return svg("path", { class: "engraving", d: ENGRAVINGS[0] });
}

/** Whether it is one plain shape, with a symbol to write on it. @param {Stone} kind */
export const isTile = ({ figure, symbol }) =>
  figure?.length === 1 && !figure[0].width && Boolean(symbol);

/** @type {(game: Game, kind: Stone) => SVGGElement} */
export function stone(game, kind) {
  if (kind.figure) {
    const lines = kind.figure.map(({ corners, width }) =>
      svg("polygon", {
        class: width ? "line" : "body",
        points: corners.join(" "),
        "stroke-width": width || null,
      }),
    );
    if (isTile(kind)) {
      const size = Math.min(46, 122 / [...kind.symbol].length);
      const text = svg("text", { class: "symbol", "font-size": size }, kind.symbol);
      return styled(svg("g", { class: "stone tile" }, ...lines, text), paint(game, kind));
    }
    const shade = brightness(kind.colour) < 0.4 ? " black" : "";
    return styled(svg("g", { class: `stone figure${shade}` }, ...lines), paint(game, kind));
  }
  const symbol = symbolOf(game, kind);
  const crossed = symbol === CROSS;
  const cross = "M-19-19L19 19M19-19L-19 19";
  const radius = game.look === "crossings" || game.look === "backgammon" ? 46 : 38;
  const size = Math.min(46, 84 / [...symbol].length);
  const shape = svg(
    "g",
    { class: brightness(kind.colour) < 0.2 ? "stone black" : "stone" },
    svg("circle", { class: "shadow", cx: 2, cy: 5, r: radius + 1 }),
    svg("circle", { class: "body", r: radius }),
    svg("path", { class: "gleam", d: "M-28-12A30 30 0 0 1-6-30" }),
    symbol && !crossed
      ? svg("text", { class: "symbol", "font-size": size }, symbol)
      : engraving(game, kind),
    crossed && svg("path", { class: "cross-edge", d: cross }),
    crossed && svg("path", { class: "cross", d: cross }),
  );
  return styled(shape, paint(game, kind));
}

/** The stone that stands for a player. @type {(game: Game, player: number) => Stone} */
export function emblem({ stones, colours }, player) {
  const plain = { letter: "", name: "", player, kind: 0, colour: colours[player], symbol: "" };
  return stones.find((each) => each.player === player) ?? plain;
}

/** A shape the size of a stone, to stand beside text. @param {Element} shape */
export const icon = (shape) =>
  svg("svg", { class: "chip", viewBox: "-45 -44 90 90", "aria-hidden": "true" }, shape);

/** @type {(game: Game, player: number) => SVGSVGElement} */
export const chip = (game, player) => icon(stone(game, emblem(game, player)));

/** What is drawn on the squares of a position's mark with this index. @param {number} index */
export const ring = (index) => svg("circle", { class: `marked marked-${index % 4}`, r: 43 });

export const house = () =>
  svg("path", { class: "house", d: "M0-19L20 0H13V17H4V6H-4V17H-13V0H-20Z" });

/** The border of a cell of the last move. @param {Game} game */
export const corners = (game) =>
  game.cells === "hexagonal"
    ? tile(game, 92, "corners")
    : svg("path", {
        class: "corners",
        d: "M-45-27V-45H-27M27-45H45V-27M45 27V45H27M-27 45H-45V27",
      });

/** @type {(from: Point, to: Point) => SVGPathElement} */
export function arrow(from, to) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - 8;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: "arrow",
    transform: `translate(${from.x} ${from.y}) rotate(${angle})`,
    d: `M24-7H${tip - 34}V-21L${tip} 0L${tip - 34} 21V7H24Z`,
  });
}
