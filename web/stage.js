// The board between its two seats.

/** @import {Path, Position, State} from "./types.js" */
import { Board } from "./board.js";
import { html } from "./dom.js";
import { Picker } from "./picker.js";
import { Seat } from "./seat.js";

export class Stage {
  /** @type {Seat[]} */
  #seats = [];

  /**
   * @param {State} state
   * @param {boolean} flipped
   * @param {(path: Path, dragged: boolean) => void} play
   */
  constructor(state, flipped, play) {
    this.board = new Board(state.game, flipped);
    const selected = () => {
      for (const seat of this.#seats) seat.showSelection();
    };
    const picker = new Picker(this.board, { play, selected });
    this.picker = picker;
    this.#seats = [0, 1].map((seat) => new Seat(seat, picker));
    const [near, far] = (flipped ? [1, 0] : [0, 1]).map((seat) => this.#seats[seat].element);
    this.element = html(
      "div",
      { class: `stage stage-${state.game}` },
      far,
      this.board.element,
      near,
    );
  }

  /** @type {(state: State, position: Position) => void} */
  showSeats(state, position) {
    for (const seat of this.#seats) seat.show(state, position);
  }

  /**
   * @param {State} state
   * @param {number} age Milliseconds since the state came.
   */
  showClocks({ clocks, ticking, position }, age) {
    clocks?.forEach((left, seat) => {
      const running = ticking && position.player === seat;
      this.#seats[seat].showClock(running ? left - age : left, running);
    });
  }
}
