// The win chances over a game, as bands: the first player's below, draws between, the second's above.
// A line gives the bot's score, which in a drawn game may still show who leads.

/** @import {Game, Verdict} from "../game/types.js" */
import { fill, svg } from "../ui/dom.js";
import { SIGNS } from "./moves.js";

const WIDTH = 320;
const HEIGHT = 120;
const INSET = 8; // so that a mark at either end is whole

export class Graph {
  element = svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  #game;
  #plies;

  /**
   * @param {Game} game
   * @param {number} plies
   * @param {(ply: number) => void} go
   */
  constructor(game, plies, go) {
    this.#game = game;
    this.#plies = Math.max(plies, 1);
    this.element.setAttribute("aria-label", "Win chances over the game");
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      if (event.buttons !== 1) return;
      const { left, width } = this.element.getBoundingClientRect();
      const x = ((event.clientX - left) / width) * WIDTH;
      go(Math.round(((x - INSET) / (WIDTH - 2 * INSET)) * plies));
    };
    this.element.addEventListener("pointerdown", scrub);
    this.element.addEventListener("pointermove", scrub);
  }

  /** @type {(verdicts: Verdict[], ply: number) => void} */
  show(verdicts, ply) {
    const { players, colours, skin } = this.#game;
    /** @param {number} index */
    const x = (index) => INSET + (index / this.#plies) * (WIDTH - 2 * INSET);
    /** @type {(seat: number, base: number, sign: number) => SVGPathElement} */
    const band = (seat, base, sign) => {
      const points = verdicts.map(
        (each) => `L${x(each.ply)} ${base + sign * HEIGHT * (each.chances?.[2 * seat] ?? 0)}`,
      );
      const d = `M${x(0)} ${base}${points.join("")}V${base}Z`;
      return svg("path", { fill: skin?.paints?.[seat].body ?? colours[seat], d });
    };
    const line = verdicts.map((each) => `${x(each.ply)},${(HEIGHT * (1 - each.score)) / 2}`);
    const marks = verdicts.map(
      ({ mark, ply: index }) =>
        mark &&
        svg(
          "g",
          { class: `mark ${mark}`, transform: `translate(${x(index)} ${HEIGHT / 2})` },
          svg("circle", { r: 7.5 }),
          svg("text", {}, SIGNS[mark]),
        ),
    );
    fill(
      this.element,
      svg("rect", { class: "draws", x: INSET, width: WIDTH - 2 * INSET, height: HEIGHT }),
      band(0, HEIGHT, -1),
      band(1, 0, 1),
      svg("path", { class: "half", d: `M${INSET} ${HEIGHT / 2}H${WIDTH - INSET}` }),
      svg("polyline", { class: "score", points: line.join(" ") }),
      svg("path", { class: "cursor", d: `M${x(ply)} 0V${HEIGHT}` }),
      svg("text", { class: "side", x: INSET + 6, y: 13 }, `${players[1]} wins`),
      svg("text", { class: "side", x: INSET + 6, y: HEIGHT - 6 }, `${players[0]} wins`),
      ...marks,
    );
  }
}
