// Requests to the server, and the token that says who this browser is.

/** @import {Puzzle} from "../game/types.js" */
/** @import {Me} from "./types.js" */
import { recall, remember } from "../ui/storage.js";

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body] A file goes as it is, and anything else as JSON.
 * @returns {Promise<any>}
 */
export async function request(method, path, body) {
  const token = recall("token");
  const response = await fetch(`api/${path}`, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const refusal = new Error(answer.error ?? `The server answered ${response.status}.`);
  throw Object.assign(refusal, { status: response.status });
}

/** @returns {Promise<Me | null>} Null until this browser has played on this server. */
export async function whoAmI() {
  if (!recall("token")) return null;
  return request("GET", "me").catch((error) => {
    if (error.status === 401) return null;
    throw error;
  });
}

/** Makes this browser a player if it is none. @param {string} [name] A new nickname. */
export async function signIn(name) {
  const wanted = name?.trim();
  const me = await whoAmI();
  if (!me) remember("token", (await request("POST", "players", { name: wanted || "Guest" })).token);
  else if (wanted && wanted !== me.name) await request("PUT", "me", { name: wanted });
}

/** @type {(path: string, greeting: object) => WebSocket} */
export function connect(path, greeting) {
  const url = new URL(`api/${path}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  socket.addEventListener("open", () => socket.send(JSON.stringify(greeting)));
  return socket;
}

/** @param {string} id */
export const gameLink = (id) => `#/game/${id}`;

/** @param {string} id */
export const recordLink = (id) => `api/games/${id}/record`;

/** @type {(game: string, number: number) => Promise<Puzzle>} */
export const puzzle = (game, number) =>
  request("GET", `puzzles/${encodeURIComponent(game)}/${number}`);
