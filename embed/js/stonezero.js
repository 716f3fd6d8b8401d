// The public module. api.d.ts, which an export holds as stonezero.d.ts, describes it.

/** @import {Board, Budget, Path, Result, View} from "./api.js" */
/** @import {NativeRules} from "./native.js" */
import { loadRules, Search } from "./engine.js";

/** @type {(name: string, value: unknown) => string} */
function text(name, value) {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} must be a string, not ${value}`);
}

/** @type {(name: string, value: unknown) => void} */
function checkObject(name, value) {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return;
  throw new TypeError(`${name} must be an object, not ${JSON.stringify(value)}`);
}

/** @type {WeakMap<Game, NativeRules>} */
const natives = new WeakMap();

/** @type {(game: Game) => string} Its position, with the moves that a rule of repetition needs. */
let stateOf;

/** @param {Game} game */
function rulesOf(game) {
  const rules = natives.get(game);
  if (!rules) throw new TypeError("game must be a Game, from `await Game.create(name)`");
  return rules;
}

export class Game {
  /** @type {{text: string, history?: string, player: number, result: Result}[]} The last is the position in hand. */
  #history = [];
  #start;

  static {
    stateOf = (game) => game.#now.history ?? game.#now.text;
  }

  /** @type {(name: string, rules?: Record<string, string | number | boolean>) => Promise<Game>} */
  static async create(name, rules = {}) {
    checkObject("rules", rules);
    return new Game(await loadRules(text("name", name), rules));
  }

  /** @param {NativeRules} native */
  constructor(native) {
    if (!native?.facts) throw new TypeError("a Game is made by `await Game.create(name)`");
    natives.set(this, native);
    /** @type {{board: Board, rules: Record<string, string>, start: string}} */
    const { board, rules, start } = JSON.parse(native.facts());
    this.board = board;
    this.rules = Object.freeze(rules);
    this.#start = start;
    this.setPosition();
  }

  get #now() {
    return this.#history[this.#history.length - 1];
  }

  get position() {
    return this.#now.text;
  }

  get players() {
    return this.board.players.length;
  }

  get player() {
    return this.#now.player;
  }

  get result() {
    return this.#now.result;
  }

  chances() {
    /** @type {(Path & {probability: number})[]} */
    const paths = JSON.parse(rulesOf(this).paths(stateOf(this)));
    return paths.flatMap(({ move, outcome, probability }) =>
      outcome ? { move, probability } : [],
    );
  }

  /** @returns {number[]} */
  payoffs() {
    return JSON.parse(rulesOf(this).payoffs(stateOf(this)));
  }

  legalMoves() {
    return this.paths().map(({ move }) => move);
  }

  /** @returns {Path[]} */
  paths() {
    return JSON.parse(rulesOf(this).paths(stateOf(this)));
  }

  /** @returns {View} */
  view() {
    const { rows, piles, counters, marks, turns_left, ending, summary } = JSON.parse(
      rulesOf(this).view(stateOf(this)),
    );
    return {
      rows,
      counters,
      marks,
      turns_left,
      ending,
      ...(piles && { piles }),
      ...(summary && { summary }),
    };
  }

  /** @param {string} move */
  play(move) {
    this.#history.push(JSON.parse(rulesOf(this).play(stateOf(this), text("move", move))));
  }

  undo() {
    if (this.#history.length === 1) throw new Error("there is no move to undo");
    this.#history.pop();
  }

  /** @param {string} [position] */
  setPosition(position = this.#start) {
    this.#history = [JSON.parse(rulesOf(this).view(text("position", position)))];
  }
}

/** @param {Game} game */
const identity = (game) => JSON.stringify([game.board.name, game.rules]);

export class Bot {
  #search;
  #plays;

  /**
   * @param {Game} game
   * @param {ArrayBuffer | ArrayBufferView} model
   * @param {{megabytes?: number}} [options]
   */
  static async load(game, model, options = {}) {
    const rules = rulesOf(game);
    checkObject("options", options);
    const { megabytes, ...others } = options;
    for (const key of Object.keys(others)) {
      throw new TypeError(`unknown option ${key}; there is megabytes`);
    }
    if (typeof model?.byteLength !== "number") {
      throw new TypeError("model must be a model file's bytes, as an ArrayBuffer or a Uint8Array");
    }
    const bytes = ArrayBuffer.isView(model)
      ? new Uint8Array(model.buffer, model.byteOffset, model.byteLength)
      : new Uint8Array(model);
    return new Bot(await Search.load(rules, bytes, megabytes), identity(game));
  }

  /**
   * @param {Search} search
   * @param {string} plays
   */
  constructor(search, plays) {
    if (!(search instanceof Search)) throw new TypeError("a Bot is made by `await Bot.load(…)`");
    this.#search = search;
    this.#plays = plays;
  }

  /**
   * @param {Game} game
   * @param {Budget} [budget]
   */
  async choose(game, budget) {
    rulesOf(game);
    if (game.board.chance && game.chances().length) {
      throw new Error("an outcome is due, which no bot chooses; play one of game.chances()");
    }
    return /** @type {string} */ ((await this.analyze(game, budget)).best_move);
  }

  /**
   * @param {Game} game
   * @param {Budget} [budget]
   */
  async analyze(game, budget = {}) {
    rulesOf(game);
    checkObject("budget", budget);
    if (identity(game) !== this.#plays) {
      throw new Error("this bot was loaded for another game, or for other rules");
    }
    return this.#search.analyze(stateOf(game), budget);
  }

  free() {
    this.#search.free();
  }
}
