// The host of an export's games: a Web Worker thinks, and the browser's storage keeps them.

/** @import {Connection, Host, Listener} from "../play/types.js" */
/** @import {Act, Facts, Request, Saved} from "./types.js" */
import { gameLink, newGame, save, savedGames } from "./saved_games.js";

/** @implements {Host} */
export class LocalHost {
  gameLink = gameLink;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, {resolve: (answer: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #tickets = 0;
  /** @type {{id: string, listener: Listener} | null} The one game on the screen. */
  #open = null;
  #record = "";
  /** @type {Promise<Facts & {levels: number}> | null} */
  #loading = null;
  #failure = "";
  #source;

  /** @param {{game: string, rules: Record<string, string>, model: string}} source */
  constructor(source) {
    this.#source = source;
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = () => {
      this.#failure = "The bot could not be started. Reload the page, in a recent browser.";
      for (const { reject } of this.#waiting.values()) reject(new Error(this.#failure));
    };
  }

  /** Loads the game and its model, if that is still to do. */
  ready() {
    this.#loading ??= this.#ask({ kind: "load", ...this.#source }).catch((error) => {
      this.#loading = null; // the network may come back
      throw error;
    });
    return this.#loading;
  }

  /** @type {(id: string, listener: Listener, signal: AbortSignal) => Connection} */
  connect(id, listener, signal) {
    const find = () => savedGames().find((each) => each.id === id);
    const open = async () => {
      const saved = find();
      if (!saved) throw new Error("This browser has no such game.");
      await this.ready();
      if (signal.aborted) return;
      this.#open = { id, listener };
      await this.#ask({ kind: "open", saved });
    };
    const reconnect = () => open().catch((error) => listener.gone(error.message));
    /** @param {Act} act */
    const send = async (act) => {
      if (act.type !== "rematch") {
        return this.#ask({ kind: "act", act }).catch(({ message }) =>
          listener.message({ type: "refusal", error: message }),
        );
      }
      const last = /** @type {Saved} */ (find());
      const { players } = (await this.ready()).board;
      const seats = last.seats.map((seat) => (seat + 1) % players.length).sort();
      location.hash = gameLink(newGame({ ...last, seats }));
    };
    signal.addEventListener("abort", () => {
      this.#open = null;
      this.#ask({ kind: "close" }).catch(() => {}); // a worker that has failed has nothing open
    });
    reconnect();
    return { move: (ply, move) => send({ type: "move", ply, move }), send, reconnect };
  }

  recordLink() {
    return this.#record;
  }

  /** There are no accounts. */
  async signIn() {}

  /** @type {Host["puzzle"]} */
  puzzle(_game, number) {
    return this.#ask({ kind: "puzzle", number });
  }

  /** @type {(request: Request) => Promise<any>} */
  #ask(request) {
    if (this.#failure) return Promise.reject(new Error(this.#failure));
    const ticket = ++this.#tickets;
    this.#worker.postMessage({ ticket, request });
    return new Promise((resolve, reject) => this.#waiting.set(ticket, { resolve, reject }));
  }

  /** An answer has a ticket. Anything else is news of a game. @param {any} data */
  #receive({ ticket, answer, error, id, message, saved, record }) {
    const waiter = this.#waiting.get(ticket);
    this.#waiting.delete(ticket);
    if (waiter) return error ? waiter.reject(new Error(error)) : waiter.resolve(answer);
    if (saved) {
      save(saved);
      URL.revokeObjectURL(this.#record);
      this.#record = URL.createObjectURL(new Blob([record], { type: "application/json" }));
    }
    if (id === this.#open?.id) this.#open?.listener.message(message);
  }
}
