// One puzzle: a position with a proven win. The host gives every winning move, with its answer.

/** @import {Game, Position, Problem, Puzzle} from "../game/types.js" */
/** @import {Host} from "../play/types.js" */
/** @import {Child} from "../ui/dom.js" */
import { namedButtons } from "../board/picker.js";
import { startsFar } from "../game/squares.js";
import { counted, moveWords } from "../game/words.js";
import { guideAnchor, puzzleLink } from "../guide/guide_page.js";
import { Stage } from "../play/stage.js";
import { attempt, button, fill, html, refill } from "../ui/dom.js";
import { remember } from "../ui/storage.js";

const ANSWER_MS = 450; // before each of the defender's moves

export class PuzzlePage {
  element = html("div", { class: "game" }, html("p", { class: "card" }, "Finding a puzzle…"));
  #status = html("div", { class: "status", "aria-live": "polite" });
  #buttons = html("div", { class: "buttons" });
  #game;
  #number;
  #signal;

  /**
   * @param {Host} host
   * @param {Game} game
   * @param {string | undefined} number From the address.
   * @param {AbortSignal} signal
   */
  constructor(host, game, number, signal) {
    this.#game = game;
    this.#number = /^[1-9]\d{0,5}$/.test(number ?? "") ? Number(number) : 1;
    this.#signal = signal;
    document.title = `Puzzle ${this.#number} · ${game.title}`;
    host.puzzle(game.name, this.#number).then(
      (puzzle) => this.#begin(puzzle),
      (error) => fill(this.element, html("p", { class: "card" }, error.message, this.#next())),
    );
  }

  #next(kind = "") {
    const href = puzzleLink(this.#game, this.#number + 1);
    return html("a", { class: `button ${kind}`, href, "data-key": "next" }, "Next puzzle");
  }

  /** @param {Puzzle} puzzle */
  #begin(puzzle) {
    const game = this.#game;
    const { player } = puzzle.position;
    /** @type {Problem} */
    let problem = puzzle;

    /** @type {(position: Position, open: Problem | null, animated: boolean) => Promise<unknown>} */
    const draw = (position, open, animated) => {
      const legal = open?.legal ?? [];
      const status = open ? "playing" : "over";
      const common = { names: game.players, seats: [player], away: [], clocks: null };
      stage.showSeats({ mode: "local", status, legal, ...common }, position);
      const atRest = stage.board.show(position, animated);
      stage.picker.offer(legal);
      return atRest;
    };
    /** @type {(headline: string, words: string, ...controls: Child[]) => void} */
    const say = (headline, words, ...controls) => {
      fill(this.#status, html("h1", {}, headline), html("p", {}, words));
      refill(this.#buttons, ...controls);
    };
    const showAnswer = () => {
      const [{ path }] = problem.solutions;
      stage.picker.point([path]);
      ask(`The answer: ${moveWords(game, path)}.`);
    };
    /** @type {(words: string) => void} */
    const ask = (words) =>
      say(
        `${game.players[player]} wins in ${counted(problem.turns, "turn")}`,
        words,
        ...namedButtons(problem.legal, play),
        button("Show the answer", showAnswer, { "data-key": "answer" }),
        this.#next(),
      );
    /** @type {(move: string, dragged?: boolean) => Promise<void>} */
    const play = async (move, dragged = false) => {
      const solution = problem.solutions.find(({ path }) => path.move === move);
      if (!solution) {
        stage.picker.offer(problem.legal);
        return ask(`After that, ${game.players[1 - player]} can hold out. Try again.`);
      }
      say("That is right", "");
      for (const [index, position] of solution.positions.entries()) {
        if (index > 0) await new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
        if (this.#signal.aborted) return;
        const last = index + 1 === solution.positions.length;
        const atRest = draw(position, last ? solution.rest : null, index > 0 || !dragged);
        if (!last) await atRest;
      }
      if (solution.rest) {
        problem = solution.rest;
        return ask("That is right. Go on.");
      }
      remember(`puzzle-${game.name}`, String(this.#number + 1));
      say("Solved!", solution.ending, this.#next("primary"));
    };

    const stage = new Stage(game, player, startsFar(game, player), (path, dragged) =>
      attempt(() => play(path.move, dragged)),
    );
    const facts = html("p", { class: "facts" }, `Puzzle ${this.#number} · `, guideAnchor(game));
    const card = html("div", { class: "card puzzle" }, this.#status, this.#buttons, facts);
    fill(this.element, stage.element, html("aside", {}, card));
    draw(puzzle.position, puzzle, false);
    ask("Only one move does it, against any defence. Find it.");
  }
}
