// The Web Worker of an export, which has the engine, the model and the open game.

/** @import {NativeRules} from "../native.js" */
/** @import {Request, Saved} from "./types.js" */
import { loadPlayed, loadRules, Search } from "../engine.js";
import { capitalized } from "../game/words.js";
import { fits, LocalGame } from "./local_game.js";
import { Session } from "./session.js";

/** @type {NativeRules} */
let rules;
/** @type {Search} */
let search;
/** @type {Session | undefined} */
let session;

/** @param {string} url */
async function fetchModel(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return new Uint8Array(await response.arrayBuffer());
  const cause = response ? `the host answered ${response.status}` : "the host cannot be reached";
  throw new Error(`model.safetensors cannot be loaded: ${cause}`);
}

/** @param {Saved} saved */
async function open(saved) {
  const facts = JSON.parse(rules.facts());
  if (![1, 2].includes(saved.format_version)) throw new Error("a newer StoneZero saved this game");
  if (!fits(saved, facts)) throw new Error("this game was played under other rules");
  if (facts.board.chance && !/^[0-9a-f]{1,16}$/.test(saved.seed ?? "")) {
    throw new Error("this game's dice have no seed");
  }
  const game = new LocalGame(await loadPlayed(rules, saved), saved, facts);
  return new Session(game, search);
}

/** @param {Request} request */
async function answer(request) {
  if (request.kind === "act") return session?.act(request.act);
  if (request.kind === "puzzle") return JSON.parse(rules.puzzle(request.number));
  session?.close();
  session = undefined;
  if (request.kind === "open") {
    session = await open(request.saved);
  } else if (request.kind === "load") {
    const parts = await Promise.all([
      loadRules(request.game, request.rules),
      fetchModel(request.model),
    ]);
    [rules] = parts;
    search = await Search.load(...parts);
    return { ...JSON.parse(rules.facts()), levels: search.levels };
  }
}

addEventListener("message", async ({ data: { ticket, request } }) => {
  try {
    postMessage({ ticket, answer: await answer(request) });
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    postMessage({ ticket, error: `${capitalized(cause)}.` });
  }
});
