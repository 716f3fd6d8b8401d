// The board between its two seats, or under any other number of them.

/** @import {Game, Path, Position} from "../game/types.js" */
/** @import {State, Table} from "./types.js" */
import { Board } from "../board/board.js";
import { CELL } from "../board/geometry.js";
import { Picker } from "../board/picker.js";
import { isDuel } from "../game/seats.js";
import { fill, html, styled } from "../ui/dom.js";
import { rollsAndSummary } from "./rolls.js";
import { Seat } from "./seat.js";
import { legend } from "./status.js";

export class Stage {
  /** @type {Seat[]} */
  #seats = [];
  #legend = html("ul", { class: "legend" });
  #rolls = html("div", { class: "rolls" });

  /**
   * @param {Game} game
   * @param {number} near The seat below the board.
   * @param {boolean} flipped
   * @param {(path: Path, dragged: boolean) => void} play
   */
  constructor(game, near, flipped, play) {
    this.near = near;
    this.#rolls.classList.toggle("sure", !game.chance); // or it keeps its room for the first roll
    this.board = new Board(game, flipped);
    const selected = () => {
      for (const seat of this.#seats) seat.showSelection();
    };
    const picker = new Picker(this.board, { play, selected });
    this.picker = picker;
    this.#seats = game.players.map((_, seat) => new Seat(game, seat, picker));
    const strips = this.#seats.map(({ element }) => element);
    const boardless = game.look === "none";
    const facing = strips.length === 2 && !boardless;
    const above = facing ? strips[1 - near] : html("div", { class: "seats" }, ...strips);
    const kinds = ["stage", game.skin?.tallies && "with-tallies", boardless && "boardless"];
    const kind = [...kinds, !isDuel(game) && `seats-${strips.length}`].filter(Boolean).join(" ");
    const { width, height } = this.board.geometry.outer;
    const parts = [
      above,
      !boardless && picker.element,
      !isDuel(game) && this.#rolls,
      facing && strips[near],
      this.#legend,
    ];
    const size = { aspect: width / height, cells: width / CELL };
    this.element = styled(html("div", { class: kind }, ...parts), size);
  }

  /** @type {(state: Table, position: Position) => void} */
  showSeats(state, position) {
    for (const seat of this.#seats) seat.show(state, position);
    fill(this.#legend, ...legend(this.board.game, position));
    fill(this.#rolls, ...rollsAndSummary(this.board.game, position));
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
