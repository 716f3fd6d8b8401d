// Answers the messages of a game's page, as the server does, and makes the bot's moves.

/** @import {Search} from "../engine.js" */
/** @import {Outlook} from "../game/types.js" */
/** @import {Message} from "../play/types.js" */
/** @import {LocalGame} from "./local_game.js" */
/** @import {Act, Shown} from "./types.js" */
import { markOf } from "../review/marks.js";

const HINT = { movetime: 500 };
const REVIEW = { nodes: 10_000, movetime: 500, seed: 0 };

export class Session {
  /** @type {Map<string, AbortController>} What the bot is at work on, by kind. */
  #jobs = new Map();
  #game;
  #search;
  #post;

  /**
   * @param {LocalGame} game
   * @param {Search} search
   * @param {(news: object) => void} post
   */
  constructor(game, search, post) {
    this.#game = game;
    this.#search = search;
    this.#post = post;
    this.#changed();
  }

  close() {
    for (const job of this.#jobs.values()) job.abort();
  }

  /** @param {Act} act */
  act({ type, ply = 0, move = "", line = [] }) {
    const game = this.#game;
    const needed = { move: "hint", explore: "review" }[type] ?? type; // they go together
    const stale = ["move", "undo"].includes(type) && ply !== game.positions.length - 1;
    if (stale) throw new Error("that was for another position");
    if (!game.actions().includes(needed)) throw new Error("that is not possible now");
    if (type === "hint") return this.#start(type, (signal) => this.#hint(signal));
    if (type === "review") return this.#start(type, (signal) => this.#review(signal));
    if (type === "explore") return this.#start(type, (signal) => this.#explore(ply, line, signal));
    if (type === "move") game.play(move);
    else if (type === "undo") game.undo();
    else game.resign();
    this.#changed();
  }

  #changed() {
    const game = this.#game;
    const { saved } = game;
    this.close();
    this.#post({ id: saved.id, message: game.state(), saved, record: game.record() });
    if (!game.botToMove) return;
    this.#start("move", async (signal) => {
      const found = await this.#search.analyze(game.now.text, { level: saved.level, signal });
      signal.throwIfAborted();
      game.play(found.best_move);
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
    this.#post({ id: this.#game.saved.id, message });
  }

  /** @param {AbortSignal} signal */
  async #hint(signal) {
    const { now, positions } = this.#game;
    const { best } = await this.#judge(now, { ...HINT, signal });
    if (best) this.#tell({ type: "hint", ply: positions.length - 1, path: best });
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    const { positions } = this.#game;
    this.#tell({ type: "positions", positions });
    /** @type {Outlook | null} */
    let before = null;
    for (const [ply, position] of positions.entries()) {
      const outlook = await this.#judge(position, { ...REVIEW, signal });
      const { last } = position;
      const mark = before && last && markOf(before, outlook, last.player ?? 0, last.move);
      this.#tell({ type: "verdict", ply, mark, ...outlook });
      before = outlook;
    }
  }

  /** @type {(ply: number, line: string[], signal: AbortSignal) => Promise<void>} */
  async #explore(ply, line, signal) {
    const game = this.#game;
    const position = line.reduce((each, move) => game.after(each, move), game.positions[ply]);
    const outlook = await this.#judge(position, { ...REVIEW, signal });
    this.#tell({ type: "variation", ply, line, position, result: position.result, ...outlook });
  }

  /** @type {(position: Shown, budget: Parameters<Search["analyze"]>[1]) => Promise<Outlook>} */
  async #judge(position, budget) {
    if (position.result !== "none") {
      const chances = ["p1win", "draw", "p2win"].map((each) => Number(each === position.result));
      return { score: chances[0] - chances[2], chances, best: null, legal: [] };
    }
    const { value, score, best_move } = await this.#search.analyze(position.text, budget);
    const chances = value && [value.win, value.draw, value.loss];
    if (position.player) chances?.reverse();
    const legal = this.#game.paths(position);
    const best = legal.find(({ move }) => move === best_move) ?? null;
    return { score: position.player ? -score : score, chances, best, legal };
  }
}
