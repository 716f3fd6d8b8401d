// The Web Worker of an export, which has the engine, the model and the open game.

/** @import {NativeRules} from "../native.js" */
/** @import {Request} from "./types.js" */
import { loadRules, Search } from "../engine.js";
import { capitalized } from "../game/words.js";
import { LocalGame } from "./local_game.js";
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

/** @param {Request} request */
async function answer(request) {
  if (request.kind === "act") return session?.act(request.act);
  if (request.kind === "puzzle") return JSON.parse(rules.puzzle(request.number));
  session?.close();
  session = undefined;
  if (request.kind === "open") {
    session = new Session(new LocalGame(rules, request.saved), search, (news) => postMessage(news));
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
