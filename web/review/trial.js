// A line that a player tries from a position of the review. The bot plays the other seats,
// and the page draws its outcomes, which are no rolls of the game's own dice.

/** @import {Path, Variation} from "../game/types.js" */

const LONGEST_LINE = 40; // as the server allows
const ANSWER_MS = 600; // for the player to see their own move first

/** One of them, by their probabilities. @param {Path[]} outcomes */
function drawn(outcomes) {
  let share = Math.random();
  for (const outcome of outcomes) {
    share -= outcome.probability ?? 0;
    if (share < 0) return outcome;
  }
  return outcomes[0];
}

export class Trial {
  /** @type {string[]} */
  line = [];
  /** @type {Variation[]} One after each move of the line, as they arrive. */
  steps = [];
  #timer = 0;
  #side;
  #ask;

  /**
   * @param {number} side The seat that the player takes.
   * @param {(line: string[]) => void} ask
   */
  constructor(side, ask) {
    this.#side = side;
    this.#ask = ask;
  }

  /** The moves that the player can go on with. */
  get legal() {
    const step = this.steps[this.line.length - 1];
    return step?.position.player === this.#side && !step.position.chance && !this.full
      ? step.legal
      : [];
  }

  get full() {
    return this.line.length >= LONGEST_LINE;
  }

  /** @param {string} move */
  play(move) {
    this.#ask([...this.line, move]);
    this.line.push(move);
  }

  /** @param {Variation} step */
  receive(step) {
    if (`${step.line}` !== `${this.line}`) return; // it is of a line that was left
    this.steps[this.line.length - 1] = step;
    const { best, position, legal } = step;
    const answer = position.player === this.#side ? null : best;
    const next = position.chance ? drawn(legal) : answer;
    if (!next || this.full) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.play(next.move), ANSWER_MS);
  }

  end() {
    clearTimeout(this.#timer);
  }
}
