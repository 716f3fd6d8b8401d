// Stepping through a finished game, with the bot's verdicts as they arrive, and trying other moves.

/** @import {Game, Outlook, Path, Position, Result, Variation, Verdict} from "../game/types.js" */
/** @import {Child} from "../ui/dom.js" */
import { namedButtons } from "../board/picker.js";
import { isDuel } from "../game/seats.js";
import { lastMoveWords, moveWords, resultWords, scoreWords } from "../game/words.js";
import { button, fill, html, refill } from "../ui/dom.js";
import { Graph } from "./graph.js";
import { Trial } from "./trial.js";

/**
 * @typedef {object} Listener
 * @property {() => void} stepped
 * @property {(ply: number, line: string[]) => void} explore Asks for a Variation.
 */

export class Review {
  /** @type {Verdict[]} */
  verdicts = [];
  /** @type {Trial | null} */
  #trial = null;
  #puzzling = false; // the best move is hidden, for the player to find
  #words = html("div", { class: "verdict", "aria-live": "polite" });
  #buttons = html("div", { class: "buttons tries" });
  #progress = html("p", { class: "facts" });
  #game;
  #result;
  #graph;
  #listener;

  /**
   * @param {Game} game
   * @param {Position[]} positions
   * @param {Result} result
   * @param {Listener} listener
   */
  constructor(game, positions, result, listener) {
    this.#game = game;
    this.positions = positions;
    this.ply = 0;
    this.#result = result;
    this.#listener = listener;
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
      this.#buttons,
      this.#progress,
    );
  }

  get complete() {
    return this.verdicts.length === this.positions.length;
  }

  /**
   * What the board shows. `depth` is the number of moves that led there.
   * @returns {{position: Position, depth: number, legal: Path[], arrows: Path[]}}
   */
  get scene() {
    const { ply } = this;
    const steps = this.#trial?.steps ?? [];
    const step = steps.at(-1);
    const own = this.positions[ply].chance ? undefined : this.verdicts[ply]?.legal;
    const legal = this.#trial?.legal ?? own ?? [];
    const best = (step ?? this.verdicts[ply])?.best;
    const pointed = best && !this.#puzzling && (!this.#trial || legal.length > 0);
    const position = step?.position ?? this.positions[ply];
    return { position, depth: ply + steps.length, legal, arrows: pointed ? [best] : [] };
  }

  /** @param {string} key @returns {boolean} Whether it is one of the keys that step. */
  press(key) {
    const back = this.#trial ? this.ply : this.ply - 1;
    /** @type {Record<string, number>} */
    const plies = { Home: 0, ArrowLeft: back, ArrowRight: this.ply + 1, End: Infinity };
    if (key in plies) this.go(plies[key]);
    return key in plies;
  }

  /** @param {number} ply */
  go(ply, puzzling = false) {
    this.end();
    this.#puzzling = puzzling;
    this.ply = Math.min(Math.max(ply, 0), this.positions.length - 1);
    this.#listener.stepped();
  }

  /** Tries a move in the position that is shown. @param {string} move */
  play(move) {
    const { ply } = this;
    const ask = (/** @type {string[]} */ line) => this.#listener.explore(ply, line);
    const trial = this.#trial ?? new Trial(this.positions[ply].player, ask);
    trial.play(move);
    this.#trial = trial;
    this.#listener.stepped();
  }

  /** @param {Variation} step */
  receive(step) {
    if (step.ply === this.ply) this.#trial?.receive(step);
  }

  /** Leaves any line that is being tried. */
  end() {
    this.#trial?.end();
    this.#trial = null;
  }

  show() {
    const { verdicts, positions } = this;
    const trial = this.#trial;
    this.#graph.show(verdicts, this.ply);
    fill(this.#words, ...(trial ? this.#trialWords(trial) : this.#gameWords()));
    refill(this.#buttons, ...this.#controls());
    /** @param {number} seat */
    const blunders = (seat) =>
      verdicts.filter(
        (each) => each.mark === "blunder" && positions[each.ply].last?.player === seat,
      );
    const counts = this.#game.players.map((name, seat) => `${name} ${blunders(seat).length}`);
    this.#progress.textContent = this.complete
      ? `Blunders: ${counts.join(", ")}`
      : `The bot has looked at ${verdicts.length} of ${positions.length} positions…`;
  }

  /** The ply before the loser's costliest mistake, once every move is judged. */
  #turningPoint() {
    const loser = ["p2win", "p1win"].indexOf(this.#result);
    const { verdicts, positions } = this;
    const errors = verdicts.filter(
      ({ mark, ply }) => mark && positions[ply].last?.player === loser,
    );
    const lost = (/** @type {Verdict} */ each) =>
      ((verdicts[each.ply - 1].score ?? 0) - (each.score ?? 0)) * (loser ? -1 : 1);
    const [worst] = errors.sort((one, other) => lost(other) - lost(one));
    return this.complete && worst && isDuel(this.#game) ? worst.ply - 1 : null;
  }

  /** @returns {Child[]} */
  #controls() {
    const { ply } = this;
    const controls = namedButtons(this.scene.legal, (move) => this.play(move));
    /** @type {(label: string, to: number, puzzling: boolean) => Child} */
    const jump = (label, to, puzzling) =>
      button(label, () => this.go(to, puzzling), { "data-key": `puzzling ${puzzling}` });
    if (this.#puzzling) {
      return [
        ...controls,
        this.#trial && jump("Try again", ply, true),
        jump("Show the answer", ply, false),
      ];
    }
    if (this.#trial) return [...controls, jump("Back to the game", ply, false)];
    const turn = this.#turningPoint();
    return [...controls, turn !== null && jump("Puzzle: where it was lost", turn, true)];
  }

  /** @param {Outlook} outlook */
  #chanceWords({ score = 0, chances, payoffs }) {
    const { players } = this.#game;
    if (payoffs?.length === 1) return html("p", {}, `Expected score: ${scoreWords(payoffs[0])}`);
    if (payoffs) {
      const shares = payoffs.map((share, seat) => `${players[seat]} ${Math.round(100 * share)}%`);
      return html("p", {}, shares.join(" · "));
    }
    if (!chances) {
      const leader = players[score < 0 ? 1 : 0];
      return html("p", {}, `${leader} has a score of +${Math.abs(score).toFixed(2)}.`);
    }
    const [first, draw, second] = chances.map((each) => Math.round(100 * each));
    return html("p", {}, `${players[0]} ${first}% · draw ${draw}% · ${players[1]} ${second}%`);
  }

  /** @returns {Child[]} */
  #gameWords() {
    const { ply, verdicts, positions } = this;
    const game = this.#game;
    const mover = game.players[positions[ply].player];
    const played = positions[ply + 1]?.last;
    if (this.#puzzling && played) {
      const story = `${mover} played ${moveWords(game, played)} here, and it cost the game.`;
      return [html("p", {}, story), html("p", {}, html("b", {}, "Find a better move."))];
    }
    const verdict = verdicts[ply];
    const better = verdicts[ply - 1]?.best;
    return [
      html(
        "p",
        {},
        ply > 0 ? `${ply}. ${lastMoveWords(game, positions[ply])}` : "The start.",
        verdict?.mark &&
          better &&
          html(
            "b",
            { class: verdict.mark },
            `A ${verdict.mark}; better was ${moveWords(game, better)}.`,
          ),
      ),
      verdict && this.#chanceWords(verdict),
      verdict?.best && html("p", {}, `Best for ${mover}: ${moveWords(game, verdict.best)}.`),
      verdict?.best && html("p", { class: "facts" }, "Make a move to see the bot's answer."),
    ];
  }

  /** @type {(trial: Trial) => Child[]} */
  #trialWords({ line, steps, full }) {
    const last = steps.at(-1);
    if (!last) return [html("p", {}, "The bot is thinking…")];
    const { ply, verdicts, positions } = this;
    const repeated = this.#puzzling && line[0] === positions[ply + 1].last?.move;
    const mark = repeated ? verdicts[ply + 1].mark : steps[0].mark;
    const praise = this.#puzzling && html("b", { class: "solved" }, "That is it!");
    return [
      html(
        "p",
        {},
        `Trying ${lastMoveWords(this.#game, steps[0].position)}`,
        mark ? html("b", { class: mark }, `A ${mark}.`) : praise,
      ),
      steps.length > 1 && html("p", {}, `Then ${line.slice(1, steps.length).join(", ")}.`),
      last.result === "none"
        ? this.#chanceWords(last)
        : html("p", {}, `${resultWords(this.#game, last.result)}.`),
      full && html("p", { class: "facts" }, "A line can be no longer."),
    ];
  }
}
