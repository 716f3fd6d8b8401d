// One game of an export, and its state as the server would give it.

/** @import {Analysis} from "../api.js" */
/** @import {Outlook} from "../game/types.js" */
/** @import {NativePlayed} from "../native.js" */
/** @import {State} from "../play/types.js" */
/** @import {Facts, Saved, Shown} from "./types.js" */

/** Whether it was played under just these rules. @type {(saved: Saved, facts: Facts) => boolean} */
export function fits(saved, facts) {
  // A later release may have more options.
  const same = Object.entries(saved.rules ?? {}).every(
    ([key, value]) => facts.rules[key] === value,
  );
  // It may also have other code for a library's game, under the same rules.
  if (saved.game_code && saved.game_code !== facts.code && !facts.library) return false;
  return same && saved.game === facts.board.name && saved.game_fingerprint === facts.fingerprint;
}

export class LocalGame {
  /** The engine's, which has the flow of the game. */
  played;
  #terms;
  #board;

  /**
   * @param {NativePlayed} played
   * @param {Saved} saved
   * @param {Facts} facts
   */
  constructor(played, saved, facts) {
    this.played = played;
    this.#terms = saved;
    this.#board = facts.board;
  }

  /** @type {(state: State) => Saved} */
  saved({ moves, result }) {
    return { ...this.#terms, moves, result };
  }

  /** @returns {State & {position: Shown}} */
  state() {
    const { id, game, seats } = this.#terms;
    const bots = [...this.#board.players.keys()].filter((seat) => !seats.includes(seat));
    const flow = JSON.parse(this.played.state());
    return {
      ...flow,
      type: "state",
      id,
      game,
      board: this.#board,
      variant: this.#board.variant,
      mode: bots.length ? "bot" : "local",
      bots,
      status: flow.result === "none" ? "playing" : "over",
      names: this.#names(),
      seats,
      clocks: null,
      ticking: false,
      paused: false,
      away: [],
      spectators: 0,
      offer: null,
      rematch: null,
    };
  }

  /** Where `line` leads from that ply. @type {(ply: number, line?: string[]) => Shown} */
  position(ply, line = []) {
    return JSON.parse(this.played.position(ply, JSON.stringify(line)));
  }

  /** Of that position. @type {(ply: number, line: string[], found: Analysis | null, before: Outlook | null) => Outlook} */
  outlook(ply, line, found, before) {
    const [moves, analysis, earlier] = [line, found, before].map((each) => JSON.stringify(each));
    return JSON.parse(this.played.outlook(ply, moves, analysis, earlier));
  }

  record() {
    return this.played.record(JSON.stringify(this.#names()));
  }

  #names() {
    const { seats, level } = this.#terms;
    return this.#board.players.map((name, seat) => {
      if (!seats.includes(seat)) return `StoneZero, level ${level}`;
      return seats.length > 1 ? name : "Player";
    });
  }
}
