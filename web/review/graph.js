// The win chances over a game, as bands: the first player's below, draws between, the second's above.
// A line gives the bot's score, which in a drawn game may still show who leads.
// A game that is no duel has a band for each seat's share of the win, or a line for a solo score.

/** @import {Game, Verdict} from "../game/types.js" */
import { isDuel } from "../game/seats.js";
import { scoreWords } from "../game/words.js";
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
    const subject = game.players.length === 1 ? "Expected score" : "Win chances";
    this.element.setAttribute("aria-label", `${subject} over the game`);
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
    const game = this.#game;
    const marks = verdicts.map(
      ({ mark, ply: index }) =>
        mark &&
        svg(
          "g",
          { class: `mark ${mark}`, transform: `translate(${this.#x(index)} ${HEIGHT / 2})` },
          svg("circle", { r: 7.5 }),
          svg("text", {}, SIGNS[mark]),
        ),
    );
    const others = () =>
      game.players.length === 1 ? this.#solo(verdicts) : this.#shares(verdicts);
    const { shapes, top, bottom } = isDuel(game) ? this.#duel(verdicts) : others();
    fill(
      this.element,
      svg("rect", { class: "draws", x: INSET, width: WIDTH - 2 * INSET, height: HEIGHT }),
      ...shapes,
      svg("path", { class: "cursor", d: `M${this.#x(ply)} 0V${HEIGHT}` }),
      svg("text", { class: "side", x: INSET + 6, y: 13 }, top),
      svg("text", { class: "side", x: INSET + 6, y: HEIGHT - 6 }, bottom),
      ...marks,
    );
  }

  /** @param {number} ply */
  #x(ply) {
    return INSET + (ply / this.#plies) * (WIDTH - 2 * INSET);
  }

  /** From `base` to each verdict's height. @type {(verdicts: Verdict[], seat: number, base: number, y: (verdict: Verdict) => number) => Element} */
  #band(verdicts, seat, base, y) {
    const { colours, skin } = this.#game;
    const points = verdicts.map((each) => `L${this.#x(each.ply)} ${y(each)}`);
    const d = `M${this.#x(0)} ${base}${points.join("")}V${base}Z`;
    return svg("path", { fill: skin?.paints?.[seat].body ?? colours[seat], d });
  }

  /** @type {(verdicts: Verdict[], kind: string, y: (verdict: Verdict) => number) => Element} */
  #line(verdicts, kind, y) {
    const points = verdicts.map((each) => `${this.#x(each.ply)},${y(each)}`);
    return svg("polyline", { class: kind, points: points.join(" ") });
  }

  /** @param {Verdict[]} verdicts */
  #duel(verdicts) {
    const [bottom, top] = this.#game.players.map((name) => `${name} wins`);
    const shapes = [
      this.#band(verdicts, 0, HEIGHT, ({ chances }) => HEIGHT * (1 - (chances?.[0] ?? 0))),
      this.#band(verdicts, 1, 0, ({ chances }) => HEIGHT * (chances?.[2] ?? 0)),
      svg("path", { class: "half", d: `M${INSET} ${HEIGHT / 2}H${WIDTH - INSET}` }),
      this.#line(verdicts, "score", ({ score = 0 }) => (HEIGHT * (1 - score)) / 2),
    ];
    return { shapes, top, bottom };
  }

  /** Each seat's band lies over those of the later seats. @param {Verdict[]} verdicts */
  #shares(verdicts) {
    const { players } = this.#game;
    const bands = players.map((_, seat) =>
      this.#band(verdicts, seat, HEIGHT, ({ payoffs = [] }) =>
        payoffs.slice(0, seat + 1).reduce((y, share) => y - HEIGHT * share, HEIGHT),
      ),
    );
    return { shapes: bands.reverse(), top: `${players.at(-1)} wins`, bottom: `${players[0]} wins` };
  }

  /** @param {Verdict[]} verdicts */
  #solo(verdicts) {
    const scores = verdicts.map(({ payoffs = [] }) => payoffs[0]);
    const [least, most] = [Math.min(0, ...scores), Math.max(1, ...scores)];
    /** @param {Verdict} verdict */
    const y = ({ ply }) => 2 + ((HEIGHT - 4) * (most - scores[ply])) / (most - least);
    const shapes = [this.#line(verdicts, "score solo", y)];
    return { shapes, top: scoreWords(most), bottom: scoreWords(least) };
  }
}
