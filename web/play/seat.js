// The strip beside the board for one player: name, clock and counters.

/** @import {Picker} from "../board/picker.js" */
/** @import {Game, Position} from "../game/types.js" */
/** @import {Table} from "./types.js" */
import { chip } from "../board/art.js";
import { isDuel, isOwn } from "../game/seats.js";
import { capitalized } from "../game/words.js";
import { html, nickname, refill } from "../ui/dom.js";

const HURRY_MS = 20_000;

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.ceil(Math.max(0, milliseconds) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class Seat {
  element = html("section", { class: "seat" });
  #clock = html("span", { class: "clock", role: "timer" });
  #hand = html("button", { type: "button", class: "tally hand", "data-key": "hand" });
  #game;
  #seat;
  #picker;

  /**
   * @param {Game} game
   * @param {number} seat
   * @param {Picker} picker
   */
  constructor(game, seat, picker) {
    this.#game = game;
    this.#seat = seat;
    this.#picker = picker;
    this.element.dataset.seat = String(seat);
    this.#hand.addEventListener("pointerdown", (event) => {
      if (!this.#hand.disabled) picker.beginDrag("hand", event);
    });
    this.#hand.addEventListener("click", (event) => {
      picker.toggle("hand");
      if (event.detail === 0 && picker.selected) picker.focus(); // it was pressed with a key
    });
  }

  /** @type {(state: Table, position: Position) => void} */
  show(state, position) {
    const seat = this.#seat;
    const game = this.#game;
    const toMove = state.status === "playing" && position.player === seat;
    const open = state.status === "waiting" && !state.names[seat];
    const own = state.seats.length === 1 && state.seats[0] === seat;
    const notes = [
      state.mode !== "local" &&
        (isDuel(game) || state.names[seat] !== game.players[seat]) &&
        game.players[seat],
      own && (toMove ? "your move" : "you"),
      state.status === "playing" && state.away.includes(seat) && "disconnected",
      toMove && !own && "to move",
    ];
    this.element.classList.toggle("to-move", toMove);
    this.element.setAttribute("aria-label", game.players[seat]);
    this.#hand.disabled = !(toMove && state.legal.some((path) => path.from === "hand"));
    refill(
      this.element,
      html(
        "div",
        { class: "who" },
        chip(game, seat),
        html("strong", {}, nickname(open ? "Free seat" : state.names[seat])),
        html("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      state.clocks && this.#clock,
      html("div", { class: "tallies" }, ...this.#tallies(position)),
    );
    this.showSelection();
  }

  showSelection() {
    const pressed = !this.#hand.disabled && this.#picker.selected === "hand";
    this.#hand.setAttribute("aria-pressed", String(pressed));
  }

  /** @type {(milliseconds: number, running: boolean) => void} */
  showClock(milliseconds, running) {
    this.#clock.textContent = clockText(milliseconds);
    this.#clock.classList.toggle("running", running);
    this.#clock.classList.toggle("hurry", running && milliseconds < HURRY_MS);
  }

  /** @type {(position: Position) => Element[]} */
  #tallies(position) {
    const own = position.counters.filter((counter) => isOwn(this.#game, counter));
    return (
      this.#game.skin?.tallies?.(this.#game, position, this.#seat, this.#hand) ??
      own.map(({ name, values }) =>
        html(
          "div",
          { class: own.length === 1 ? "score" : "counter" },
          html("small", {}, `${capitalized(name)} `),
          html("b", {}, String(values[this.#seat])),
        ),
      )
    );
  }
}
