// Stepping through a finished game, with the bot's verdicts as they arrive.

/** @import {Game, Position, Verdict} from "../game/types.js" */
import { moveWords } from "../game/words.js";
import { button, fill, html } from "../ui/dom.js";
import { Graph } from "./graph.js";

export class Review {
  /** @type {Verdict[]} */
  verdicts = [];
  #words = html("div", { class: "verdict", "aria-live": "polite" });
  #progress = html("p", { class: "facts" });
  #game;
  #graph;
  #stepped;

  /**
   * @param {Game} game
   * @param {Position[]} positions
   * @param {() => void} stepped
   */
  constructor(game, positions, stepped) {
    this.#game = game;
    this.positions = positions;
    this.ply = 0;
    this.#stepped = stepped;
    this.#graph = new Graph(game, positions.length - 1, (ply) => this.go(ply));
    /** @type {(sign: string, label: string, key: string) => HTMLButtonElement} */
    const step = (sign, label, key) =>
      button(sign, () => this.press(key), { "aria-label": label, title: label });
    this.element = html(
      "section",
      { class: "card review", "aria-label": "Review" },
      html(
        "div",
        { class: "buttons steps", "data-repeats": true },
        step("«", "First position", "Home"),
        step("‹", "Previous move", "ArrowLeft"),
        step("›", "Next move", "ArrowRight"),
        step("»", "Last position", "End"),
      ),
      this.#graph.element,
      this.#words,
      this.#progress,
    );
  }

  get complete() {
    return this.verdicts.length === this.positions.length;
  }

  /** @param {string} key @returns {boolean} Whether it is one of the keys that step. */
  press(key) {
    /** @type {Record<string, number>} */
    const plies = { Home: 0, ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, End: Infinity };
    if (key in plies) this.go(plies[key]);
    return key in plies;
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.min(Math.max(ply, 0), this.positions.length - 1);
    this.#stepped();
  }

  show() {
    const { ply, verdicts, positions } = this;
    const game = this.#game;
    const { players } = game;
    const { last, player } = positions[ply];
    const verdict = verdicts[ply];
    const better = verdicts[ply - 1]?.best;
    const [first, draw, second] = verdict?.chances.map((each) => Math.round(100 * each)) ?? [];
    this.#graph.show(verdicts, ply);
    fill(
      this.#words,
      html(
        "p",
        {},
        last ? `${ply}. ${players[last.player ?? 0]}: ${moveWords(game, last)}. ` : "The start.",
        verdict?.mark &&
          better &&
          html(
            "b",
            { class: verdict.mark },
            `A ${verdict.mark}; better was ${moveWords(game, better)}.`,
          ),
      ),
      verdict &&
        html("p", {}, `${players[0]} ${first}% · draw ${draw}% · ${players[1]} ${second}%`),
      verdict?.best &&
        html("p", {}, `Best for ${players[player]}: ${moveWords(game, verdict.best)}.`),
    );
    /** @param {number} seat */
    const blunders = (seat) =>
      verdicts.filter(
        (each) => each.mark === "blunder" && positions[each.ply].last?.player === seat,
      );
    this.#progress.textContent = this.complete
      ? `Blunders: ${players.map((name, seat) => `${name} ${blunders(seat).length}`).join(", ")}`
      : `The bot has looked at ${verdicts.length} of ${positions.length} positions…`;
  }
}
