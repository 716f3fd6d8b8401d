// The strip beside the board for one player: name, clock, and score or reserves.

/** @import {Picker} from "./picker.js" */
/** @import {Position, State} from "./types.js" */
import { chip } from "./art.js";
import { html, nickname, refill, svg } from "./dom.js";
import { GAMES } from "./words.js";

const HURRY_MS = 20_000;

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.ceil(Math.max(0, milliseconds) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(label: string, count: string, ...chips: Element[]) => Element[]} */
const tally = (label, count, ...chips) => [
  html("span", { class: "tally-name" }, `${label} `, html("b", {}, count)),
  html("span", { class: "chips" }, ...chips),
];

const socket = () =>
  svg(
    "svg",
    { class: "chip", viewBox: "-45 -44 90 90", "aria-hidden": "true" },
    svg("circle", { class: "socket", r: 34 }),
  );

export class Seat {
  element = html("section", { class: "seat" });
  #clock = html("span", { class: "clock", role: "timer" });
  #hand = html("button", { type: "button", class: "tally hand", "data-key": "hand" });
  #seat;
  #picker;

  /**
   * @param {number} seat
   * @param {Picker} picker
   */
  constructor(seat, picker) {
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

  /** @type {(state: State, position: Position) => void} */
  show(state, position) {
    const seat = this.#seat;
    const { colours, letters } = GAMES[state.game];
    const toMove = state.status === "playing" && position.player === seat;
    const open = state.status === "waiting" && !state.names[seat];
    const own = state.seats.length === 1 && state.seats[0] === seat;
    const notes = [
      state.mode !== "local" && colours[seat],
      own && (toMove ? "your move" : "you"),
      state.status === "playing" && state.away.includes(seat) && "disconnected",
      toMove && !own && "to move",
    ];
    this.element.classList.toggle("to-move", toMove);
    this.element.setAttribute("aria-label", colours[seat]);
    this.#hand.disabled = !(toMove && state.legal.some((path) => path.from === "hand"));
    refill(
      this.element,
      html(
        "div",
        { class: "who" },
        chip(letters[seat]),
        html("strong", {}, nickname(open ? "Free seat" : state.names[seat])),
        html("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      state.clocks && this.#clock,
      html("div", { class: "tallies" }, ...this.#tallies(position, letters[seat])),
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

  /** @type {(position: Position, letter: string) => Element[]} */
  #tallies({ score, reserves }, letter) {
    /** @param {number} length */
    const chips = (length) => Array.from({ length }, () => chip(letter));
    if (!reserves) {
      const points = html("b", {}, String(score?.[this.#seat]));
      return [html("div", { class: "score" }, html("small", {}, "Score "), points)];
    }
    const { hand, bank, home } = reserves[this.#seat];
    const sockets = Array.from({ length: 3 - home }, socket);
    this.#hand.replaceChildren(...tally("Hand", `${hand}`, ...chips(hand)));
    return [
      this.#hand,
      html("div", { class: "tally bank" }, ...tally("Bank", `${bank}`, ...chips(bank))),
      html(
        "div",
        { class: "tally home" },
        ...tally("Home", `${home}/3`, ...chips(home), ...sockets),
      ),
    ];
  }
}
