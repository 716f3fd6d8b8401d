// Dice, and outcomes that are no roll.

/** @import {Child} from "../ui/dom.js" */
import { html, svg } from "../ui/dom.js";

/** For each face, its pips on a grid of three by three. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** It is centred on (0, 0), and the size of a stone. @param {number} face */
export function die(face) {
  const pips = [...PIPS[face - 1]]
    .map(Number)
    .map((place) =>
      svg("circle", { cx: 22 * ((place % 3) - 1), cy: 22 * (Math.floor(place / 3) - 1), r: 8 }),
    );
  const body = svg("rect", { x: -42, y: -42, width: 84, height: 84, rx: 16 });
  return svg("g", { class: "die" }, body, ...pips);
}

/** To stand among text: a roll's faces, or else its name. @type {(name: string, faces?: number[]) => Child} */
export function outcomeShape(name, faces = []) {
  if (!faces.length) return html("span", { class: "outcome" }, name);
  const dice = faces.map((face) =>
    svg("svg", { viewBox: "-46 -46 92 92", "aria-hidden": "true" }, die(face)),
  );
  return html("span", { class: "dice", role: "img", "aria-label": name }, ...dice);
}
