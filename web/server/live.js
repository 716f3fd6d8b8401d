// The connection to one game. It comes back by itself, and repeats a move until it is acknowledged.

/** @import {Listener, Message} from "../play/types.js" */
import { recall } from "../ui/storage.js";
import { connect } from "./api.js";

const QUIET_MS = 5000; // after this it pings, and after as long again it gives the connection up
const LONGEST_WAIT_MS = 5000;
const RESEND_MS = 2000; // for a move that the server could not store

export class Live {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{type: "move", ply: number, move: string} | null} */
  #unacknowledged = null;
  #greeted = false;
  #failures = 0;
  #timer = 0;
  #resendTimer = 0;
  #path;
  #listener;

  /**
   * @param {string} id
   * @param {Listener} listener
   * @param {AbortSignal} signal Ends it for good.
   */
  constructor(id, listener, signal) {
    this.#path = `games/${encodeURIComponent(id)}`;
    this.#listener = listener;
    signal.addEventListener("abort", () => this.#drop());
    addEventListener("online", () => this.reconnect(), { signal });
    addEventListener("offline", () => this.#retry(), { signal });
    this.reconnect();
  }

  /** @type {(ply: number, move: string) => void} */
  move(ply, move) {
    this.#unacknowledged = { type: "move", ply, move };
    this.#sendMove();
  }

  #sendMove() {
    clearTimeout(this.#resendTimer);
    if (this.#greeted && this.#unacknowledged) this.send(this.#unacknowledged);
  }

  /** @param {object} message */
  send(message) {
    if (!this.#greeted) throw new Error("Not connected. Try again in a moment.");
    this.#socket?.send(JSON.stringify(message));
  }

  reconnect(token = recall("token")) {
    this.#drop();
    const socket = connect(this.#path, { token });
    this.#socket = socket;
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#after(2 * QUIET_MS, () => this.#retry());
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "refusal" && !this.#greeted && message.status === 404) {
      this.#drop();
      this.#listener.gone(message.error);
      return;
    }
    if (message.type === "refusal" && !this.#greeted && message.status === 401) {
      this.reconnect(null); // the token is of a database that is gone, but anyone may watch
      return;
    }
    if (message.type === "state" && !this.#greeted) {
      this.#greeted = true;
      this.#failures = 0;
      this.#sendMove();
    }
    if (message.type === "refusal" && message.status === 503) {
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#sendMove(), RESEND_MS);
    } else if (this.#greeted && ["ack", "refusal"].includes(message.type)) {
      this.#unacknowledged = null;
    }
    this.#after(QUIET_MS, () => {
      if (this.#greeted) this.send({ type: "ping" });
      this.#after(QUIET_MS, () => this.#retry());
    });
    this.#listener.message(message);
  }

  #retry() {
    this.#drop();
    this.#listener.lost();
    const wait = Math.min(LONGEST_WAIT_MS, 250 * 2 ** this.#failures++);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.reconnect());
  }

  #drop() {
    clearTimeout(this.#resendTimer);
    clearTimeout(this.#timer);
    this.#greeted = false;
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @type {(milliseconds: number, work: () => void) => void} */
  #after(milliseconds, work) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, milliseconds);
  }
}
