// Answers the messages of a game's page, as the server does, and makes the bot's moves.

/** @import {Budget} from "../api.js" */
/** @import {Search} from "../engine.js" */
/** @import {Outlook, Position} from "../game/types.js" */
/** @import {Message} from "../play/types.js" */
/** @import {LocalGame} from "./local_game.js" */
/** @import {Act} from "./types.js" */
import { isDuel } from "../game/seats.js";

const HINT = { movetime: 500 };
const REVIEW = { nodes: 10_000, movetime: 500, seed: 0 };

export class Session {
  /** @type {Map<string, AbortController>} What the bot is at work on, by kind. */
  #jobs = new Map();
  #game;
  #search;
  #state;

  /**
   * @param {LocalGame} game
   * @param {Search} search
   */
  constructor(game, search) {
    this.#game = game;
    this.#search = search;
    this.#state = game.state();
    this.#changed();
  }

  close() {
    this.#abort();
    this.#game.played.delete();
  }

  /** @param {Act} act */
  act({ type, ply = 0, move = "", line = [] }) {
    const { moves, actions } = this.#state;
    const { played } = this.#game;
    const needed = { move: "hint", explore: "review" }[type] ?? type; // they go together
    const stale = ["move", "undo"].includes(type) && ply !== moves.length;
    if (stale) throw new Error("that was for another position");
    if (!actions.includes(needed)) throw new Error("that is not possible now");
    if (type === "hint") return this.#start(type, (signal) => this.#hint(signal));
    if (type === "review") return this.#start(type, (signal) => this.#review(signal));
    if (type === "explore") return this.#start(type, (signal) => this.#explore(ply, line, signal));
    if (type === "move") played.play(move);
    else if (type === "undo") played.undo();
    else played.resign();
    this.#changed();
  }

  /** A game that is no duel has many more positions. */
  get #reviewBudget() {
    return isDuel(this.#state.board) ? REVIEW : { ...REVIEW, nodes: REVIEW.nodes / 5 };
  }

  #abort() {
    for (const job of this.#jobs.values()) job.abort();
  }

  #changed() {
    const game = this.#game;
    const state = game.state();
    const saved = game.saved(state);
    this.#state = state;
    this.#abort();
    postMessage({ id: state.id, message: state, saved, record: game.record() });
    if (state.status === "over" || state.seats.includes(state.position.player)) return;
    this.#start("move", async (signal) => {
      const { text, history = text } = state.position;
      const found = await this.#search.analyze(history, { level: saved.level, signal });
      signal.throwIfAborted();
      game.played.play(`${found.best_move}`);
      this.#changed();
    });
  }

  /** It takes the place of any job of its kind. @type {(kind: string, work: (signal: AbortSignal) => Promise<void>) => void} */
  #start(kind, work) {
    const job = new AbortController();
    this.#jobs.get(kind)?.abort();
    this.#jobs.set(kind, job);
    work(job.signal).catch(({ message }) => {
      if (job.signal.aborted) return;
      this.#tell({ type: "refusal", error: `The bot failed: ${message}.` });
    });
  }

  /** @param {Message} message */
  #tell(message) {
    postMessage({ id: this.#state.id, message });
  }

  /** @param {AbortSignal} signal */
  async #hint(signal) {
    const ply = this.#state.moves.length;
    const { best } = await this.#judge(ply, [], null, { ...HINT, signal });
    if (best) this.#tell({ type: "hint", ply, path: best });
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    /** @type {Position[]} */
    const positions = JSON.parse(this.#game.played.positions());
    this.#tell({ type: "positions", positions });
    /** @type {Outlook | null} */
    let outlook = null;
    for (const ply of positions.keys()) {
      outlook = await this.#judge(ply, [], outlook, { ...this.#reviewBudget, signal });
      this.#tell({ type: "verdict", ply, ...outlook });
    }
  }

  /** @type {(ply: number, line: string[], signal: AbortSignal) => Promise<void>} */
  async #explore(ply, line, signal) {
    const position = this.#game.position(ply, line);
    const budget = { ...this.#reviewBudget, signal };
    const before = line.length === 1 ? await this.#judge(ply, [], null, budget) : null;
    const outlook = await this.#judge(ply, line, before, budget);
    this.#tell({ type: "variation", ply, line, position, result: position.result, ...outlook });
  }

  /** @type {(ply: number, line: string[], before: Outlook | null, budget: Budget) => Promise<Outlook>} */
  async #judge(ply, line, before, budget) {
    const { text, history = text, result } = this.#game.position(ply, line);
    const found = result === "none" ? await this.#search.analyze(history, budget) : null;
    budget.signal?.throwIfAborted();
    return this.#game.outlook(ply, line, found, before);
  }
}
