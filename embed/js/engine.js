// The WebAssembly engine, with positions as text. The public module and the page's worker share it.

/** @import {Analysis, Budget} from "./api.js" */
/** @import {Native, NativePlayed, NativeRules, NativeSearch} from "./native.js" */
import instantiate from "./native.js";

const SLICE_MS = 12; // of a search, between turns of the event loop
const LEVEL_MS = 750; // so that a level moves within a second on a slow device
const MEGABYTES = 24;

/** @type {Promise<Native> | undefined} */
let native;
/** @type {Map<string, NativeRules>} They are small, and are kept for good. */
const loaded = new Map();

function engine() {
  native ??= instantiate().catch((error) => {
    native = undefined; // the network may come back
    throw new Error(`the engine cannot be loaded: ${error.message}`);
  });
  return native;
}

/** @type {(name: string, options: Record<string, unknown>) => Promise<NativeRules>} */
export async function loadRules(name, options) {
  const { Rules } = await engine();
  const pairs = Object.entries(options).map((pair) => pair.map(String));
  const texts = JSON.stringify(Object.fromEntries(pairs));
  const key = `${name} ${texts}`;
  const rules = loaded.get(key) ?? new Rules(name, texts);
  loaded.set(key, rules);
  return rules;
}

/** The caller deletes it. @type {(rules: NativeRules, saved: object) => Promise<NativePlayed>} */
export async function loadPlayed(rules, saved) {
  const { Played } = await engine();
  return new Played(rules, JSON.stringify(saved));
}

/** Unlike a timer, a message is not held back in a loop or in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @type {(name: string, value: unknown, least: number, most: number) => number} */
function whole(name, value, least, most) {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) {
    return value;
  }
  const given = typeof value === "string" ? JSON.stringify(value) : value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${given}`);
}

/** A level, nodes and milliseconds, with 0 for none. @type {(budget: Budget, levels: number) => number[]} */
function limits({ nodes, movetime, level, seed, signal, ...others }, levels) {
  for (const key of Object.keys(others)) {
    throw new TypeError(`unknown option ${key}; there are nodes, movetime, level, seed and signal`);
  }
  if (nodes === undefined && movetime === undefined) {
    return [whole("level", level ?? levels, 1, levels), 0, LEVEL_MS];
  }
  if (level !== undefined) throw new TypeError("give a level, or nodes and movetime, but not both");
  return [
    0,
    nodes === undefined ? 0 : whole("nodes", nodes, 1, 2 ** 31 - 1),
    movetime === undefined ? 0 : whole("movetime", movetime, 1, 2 ** 31 - 1),
  ];
}

/** @type {FinalizationRegistry<NativeSearch>} */
const unused = new FinalizationRegistry((search) => search.delete());

/** A model's search. Requests wait their turn, since they share its graph. */
export class Search {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {NativeSearch | null} */
  #search;
  levels;

  /** @type {(rules: NativeRules, model: Uint8Array, megabytes?: number) => Promise<Search>} */
  static async load(rules, model, megabytes = MEGABYTES) {
    const { Search: Native, LEVELS } = await engine();
    const search = new Native(rules, model, whole("megabytes", megabytes, 8, 1024));
    if (search.warning()) console.warn(`StoneZero: ${search.warning()}`);
    return new Search(search, LEVELS);
  }

  /**
   * @param {NativeSearch} search
   * @param {number} levels
   */
  constructor(search, levels) {
    this.#search = search;
    this.levels = levels;
    unused.register(this, search, this);
  }

  /** @type {(position: string, budget: Budget) => Promise<Analysis>} */
  async analyze(position, budget) {
    const [level, nodes, milliseconds] = limits(budget, this.levels);
    const seed = budget.seed === undefined ? -1 : whole("seed", budget.seed, 0, 2 ** 31 - 1);
    const live = () => {
      budget.signal?.throwIfAborted();
      if (!this.#search) throw new Error("this bot has been freed");
      return this.#search;
    };
    const found = this.#queue.then(async () => {
      live().start(position, level, nodes, milliseconds, seed);
      while (live().think(SLICE_MS)) await nextTask();
      return JSON.parse(live().analysis());
    });
    this.#queue = found.catch(() => {}); // its caller is told
    return found;
  }

  free() {
    unused.unregister(this);
    this.#search?.delete();
    this.#search = null;
  }
}
