// The board between its two seats.

/** @import {Game, Path, Position} from "../game/types.js" */
/** @import {State, Table} from "./types.js" */
import { Board } from "../board/board.js";
import { CELL } from "../board/geometry.js";
import { Picker } from "../board/picker.js";
import { fill, html, styled } from "../ui/dom.js";
import { Seat } from "./seat.js";
import { legend } from "./status.js";

export class Stage {
  /** @type {Seat[]} */
  #seats = [];
  #legend = html("ul", { class: "legend" });

  /**
   * @param {Game} game
   * @param {number} near The seat below the board.
   * @param {boolean} flipped
   * @param {(path: Path, dragged: boolean) => void} play
   */
  constructor(game, near, flipped, play) {
    this.near = near;
    this.board = new Board(game, flipped);
    const selected = () => {
      for (const seat of this.#seats) seat.showSelection();
    };
    const picker = new Picker(this.board, { play, selected });
    this.picker = picker;
    this.#seats = [0, 1].map((seat) => new Seat(game, seat, picker));
    const [below, above] = [near, 1 - near].map((seat) => this.#seats[seat].element);
    const kind = game.skin?.tallies ? "stage with-tallies" : "stage";
    const { width, height } = this.board.geometry.outer;
    const parts = [above, picker.element, below, this.#legend];
    const size = { aspect: width / height, cells: width / CELL };
    this.element = styled(html("div", { class: kind }, ...parts), size);
  }

  /** @type {(state: Table, position: Position) => void} */
  showSeats(state, position) {
    for (const seat of this.#seats) seat.show(state, position);
    fill(this.#legend, ...legend(this.board.game, position));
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
