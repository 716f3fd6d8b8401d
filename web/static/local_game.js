// One game of an export, and its state as the server would give it.

/** @import {Path, Result} from "../game/types.js" */
/** @import {NativeRules} from "../native.js" */
/** @import {State} from "../play/types.js" */
/** @import {Facts, Saved, Shown} from "./types.js" */

/** @type {Result[]} By the loser's seat. */
const LOSSES = ["p2win", "p1win"];

/** Whether it was played under just these rules. @type {(saved: Saved, facts: Facts) => boolean} */
export function fits(saved, facts) {
  // A later release may have more options.
  const same = Object.entries(saved.rules ?? {}).every(
    ([key, value]) => facts.rules[key] === value,
  );
  if (saved.game_code && saved.game_code !== facts.code) return false;
  return same && saved.game === facts.board.name && saved.game_fingerprint === facts.fingerprint;
}

export class LocalGame {
  /** @type {Shown[]} The start, then the position after each move. */
  positions;
  /** @type {Result} */
  #resigned = "none";
  #rules;
  #terms;
  #board;

  /**
   * @param {NativeRules} rules
   * @param {Saved} saved
   */
  constructor(rules, saved) {
    /** @type {Facts} */
    const facts = JSON.parse(rules.facts());
    if (saved.format_version !== 1) throw new Error("a newer StoneZero saved this game");
    if (!fits(saved, facts)) throw new Error("this game was played under other rules");
    this.#rules = rules;
    this.#terms = saved;
    this.#board = facts.board;
    this.positions = [JSON.parse(rules.view(facts.start))];
    for (const move of saved.moves) this.play(move);
    if (this.now.result === "none") this.#resigned = saved.result;
  }

  get now() {
    return this.positions[this.positions.length - 1];
  }

  get result() {
    return this.#resigned === "none" ? this.now.result : this.#resigned;
  }

  get botToMove() {
    return this.result === "none" && !this.#terms.seats.includes(this.now.player);
  }

  /** @returns {Saved} */
  get saved() {
    const moves = this.positions.flatMap(({ last }) => last?.move ?? []);
    return { ...this.#terms, moves, result: this.result };
  }

  /** @type {(position: Shown, move: string) => Shown} */
  after(position, move) {
    return JSON.parse(this.#rules.play(position.text, move));
  }

  /** @type {(position: Shown) => Path[]} */
  paths(position) {
    return JSON.parse(this.#rules.paths(position.text));
  }

  /** @param {string} move */
  play(move) {
    this.positions.push(this.after(this.now, move));
  }

  /** Back to before the last move that a person made. */
  undo() {
    this.positions.length = this.#lastOwnPly() + 1;
  }

  resign() {
    const { seats } = this.#terms;
    this.#resigned = LOSSES[seats.length === 2 ? this.now.player : seats[0]];
  }

  /** What can be asked for now, besides a move. */
  actions() {
    const over = this.result !== "none";
    const undo = this.#resigned === "none" && this.#lastOwnPly() >= 0;
    const hint = !over && !this.botToMove;
    const allowed = { review: over, undo, hint, resign: !over, rematch: over };
    return Object.entries(allowed).flatMap(([action, able]) => (able ? action : []));
  }

  /** @returns {State} */
  state() {
    const { id, game, seats, moves, result } = this.saved;
    const board = this.#board;
    return {
      type: "state",
      id,
      game,
      board,
      variant: board.variant,
      mode: seats.length === 2 ? "local" : "bot",
      status: result === "none" ? "playing" : "over",
      names: this.#names(),
      moves,
      position: this.now,
      result,
      reason: this.#reason(),
      seats,
      actions: this.actions(),
      legal: result === "none" && !this.botToMove ? this.paths(this.now) : [],
      clocks: null,
      ticking: false,
      paused: false,
      away: [],
      spectators: 0,
      offer: null,
      rematch: null,
    };
  }

  record() {
    const { moves, result } = this.saved;
    const ending = this.#resigned === "none" ? "" : "resignation";
    return this.#rules.record(JSON.stringify({ players: this.#names(), moves, result, ending }));
  }

  #names() {
    const { seats, level } = this.#terms;
    if (seats.length === 2) return this.#board.players;
    return [0, 1].map((seat) => (seats.includes(seat) ? "Player" : `StoneZero, level ${level}`));
  }

  #reason() {
    if (this.result === "none") return null;
    if (this.#resigned === "none") return this.now.ending || "The game is over.";
    return `${this.#board.players[LOSSES.indexOf(this.#resigned)]} resigned.`;
  }

  #lastOwnPly() {
    const movers = this.positions.slice(0, -1).map(({ player }) => player);
    return Math.max(...this.#terms.seats.map((seat) => movers.lastIndexOf(seat)));
  }
}
