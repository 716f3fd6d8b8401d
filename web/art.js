// The shapes on a board. A square is 100 units wide, and each shape is centred on (0, 0).

import { svg } from "./dom.js";

export const CELL = 100;

/** @typedef {{x: number, y: number}} Point */

/** @type {(point: Point, ...shapes: Element[]) => SVGGElement} */
export const at = ({ x, y }, ...shapes) =>
  svg("g", { transform: `translate(${x} ${y})` }, ...shapes);

/** @type {(side: number, kind: string, radius?: number) => SVGRectElement} */
export function tile(side, kind, radius = 0) {
  const corner = -side / 2;
  return svg("rect", { class: kind, x: corner, y: corner, width: side, height: side, rx: radius });
}

/**
 * Each colour has its own engraving, so that colour is not the only cue. A small letter is pinned.
 * @param {string} letter
 */
export function stone(letter) {
  const colour = letter.toUpperCase();
  const engraving =
    colour === "W"
      ? svg("circle", { class: "engraving", r: 21 })
      : svg("path", { class: "engraving", d: "M0-21L21 0 0 21-21 0Z" });
  const cross = "M-19-19L19 19M19-19L-19 19";
  return svg(
    "g",
    { class: `stone stone-${colour}` },
    svg("circle", { class: "shadow", cx: 2, cy: 5, r: 39 }),
    svg("circle", { class: "body", r: 38 }),
    svg("path", { class: "gleam", d: "M-28-12A30 30 0 0 1-6-30" }),
    engraving,
    letter !== colour && svg("path", { class: "cross-edge", d: cross }),
    letter !== colour && svg("path", { class: "cross", d: cross }),
  );
}

/** A stone beside text. @param {string} letter */
export const chip = (letter) =>
  svg("svg", { class: "chip", viewBox: "-45 -44 90 90", "aria-hidden": "true" }, stone(letter));

export const house = () =>
  svg("path", { class: "house", d: "M0-19L20 0H13V17H4V6H-4V17H-13V0H-20Z" });

export const corners = () =>
  svg("path", { class: "corners", d: "M-45-27V-45H-27M27-45H45V-27M45 27V45H27M-27 45H-45V27" });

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
