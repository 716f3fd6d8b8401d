// Choosing one of the server's legal moves on a board: by click, drag, touch or keyboard.

/** @import {Board} from "./board.js" */
/** @import {Path} from "./types.js" */
import { at, CELL, stone } from "./art.js";
import { fill, speak } from "./dom.js";
import { counted, GAMES } from "./words.js";

const DRAG_PIXELS = 8;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picker {
  /** @type {string | null} A square, or "hand". */
  selected = null;
  /** @type {Path[]} */
  #legal = [];
  /** @type {Path[]} */
  #arrows = [];
  #dragging = new AbortController();
  #board;
  #listener;

  /**
   * @param {Board} board
   * @param {{play: (path: Path, dragged: boolean) => void, selected: () => void}} listener
   */
  constructor(board, listener) {
    this.#board = board;
    this.#listener = listener;
    board.element.classList.add("playable");
    board.element.addEventListener("pointerdown", (event) => {
      const square = this.#squareUnder(event);
      if (square) this.beginDrag(square, event);
    });
    board.element.addEventListener("click", (event) => this.#activate(event.target));
    board.element.addEventListener("keydown", (event) => this.#key(event));
    this.#rove(board.squareAt(0, board.size - 1));
  }

  /** The moves to choose from; none locks the board. @param {Path[]} legal */
  offer(legal) {
    this.#dragging.abort();
    this.#legal = legal;
    this.#arrows = [];
    this.select(this.#board.position?.chain ?? null);
  }

  /** @param {Path[]} arrows */
  point(arrows) {
    this.#arrows = arrows;
    this.select(this.selected);
  }

  /** @param {string | null} from */
  select(from) {
    const targets = this.#movesFrom(from);
    this.selected = targets.length ? from : null;
    const movable = this.#legal.map((path) => path.from ?? "");
    this.#board.mark({ movable, selected: this.selected, targets, arrows: this.#arrows });
    this.#listener.selected();
  }

  /** Picks it up, or puts it down. @param {string} from */
  toggle(from) {
    this.select(this.#board.position?.chain ?? (from === this.selected ? null : from));
    if (this.selected) speak(counted(this.#movesFrom(this.selected).length, "valid move"));
  }

  focus() {
    /** @type {SVGElement} */ (this.#board.element.querySelector("[tabindex='0']")).focus();
  }

  /**
   * A press becomes a drag once it moves; otherwise its click follows as usual.
   * @type {(from: string, press: PointerEvent) => void}
   */
  beginDrag(from, press) {
    const board = this.#board;
    if (press.button !== 0 || !press.isPrimary || !this.#movesFrom(from).length) return;
    this.#dragging.abort();
    this.#dragging = new AbortController();
    const { signal } = this.#dragging;
    const lifted = board.stones.get(from);
    const own = GAMES[board.game].letters[board.position?.player ?? 0];
    let moved = false;
    signal.addEventListener("abort", () => {
      lifted?.classList.remove("lifted");
      if (moved) fill(board.air);
    });

    /** @param {PointerEvent} event */
    const carry = (event) => {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (!moved && distance < DRAG_PIXELS) return;
      if (!moved) this.select(from);
      moved = true;
      lifted?.classList.add("lifted");
      fill(board.air, at(this.#pointOf(event), stone(lifted ? board.letterOn(from) : own)));
    };
    /** @param {PointerEvent} event */
    const drop = (event) => {
      this.#dragging.abort();
      if (!moved) return;
      swallowClick();
      const point = this.#pointOf(event);
      const path = this.#movesFrom(from).find((each) => {
        const { x, y } = board.centre(each.to ?? each.exit ?? from);
        return Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) <= CELL / 2;
      });
      if (path) this.#play(path, true);
    };
    addEventListener("pointermove", carry, { signal });
    addEventListener("pointerup", drop, { signal });
    addEventListener("pointercancel", () => this.#dragging.abort(), { signal });
  }

  /** @param {string | null} from */
  #movesFrom(from) {
    return this.#legal.filter((path) => path.from === from);
  }

  /** @type {(path: Path, dragged: boolean) => void} */
  #play(path, dragged) {
    if (this.#board.exits.contains(document.activeElement)) this.focus();
    this.offer([]);
    this.#listener.play(path, dragged);
  }

  /** @param {EventTarget | null} target A square or an exit. */
  #activate(target) {
    const control = target instanceof Element && target.closest("[data-square], [data-move]");
    const { square, move } = control instanceof SVGElement ? control.dataset : {};
    if (square) this.#rove(square);
    const moves = this.#movesFrom(this.selected);
    // A jump may be named by the stone that it goes over, unless that stone could be picked up.
    const path =
      moves.find((each) => each.move === move || (square && each.to === square)) ??
      moves.find((each) => square && each.over === square && !this.#movesFrom(square).length);
    if (path) this.#play(path, false);
    else this.toggle(square ?? "");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const board = this.#board;
    const square = event.target instanceof SVGElement && event.target.dataset.square;
    if (event.key === "Enter" || event.key === " ") this.#activate(event.target);
    else if (event.key === "Escape") this.toggle("");
    else if (square && event.key in STEPS) {
      const { x, y } = board.centre(square);
      const [column, row] = [x, y].map((along, axis) =>
        Math.min(Math.max(Math.floor(along / CELL) + STEPS[event.key][axis], 0), board.size - 1),
      );
      this.#rove(board.squareAt(column, row));
      this.focus();
    } else return;
    event.preventDefault();
  }

  /** The board is one stop for the Tab key, at this square. @param {string} square */
  #rove(square) {
    for (const [name, cell] of this.#board.cells) {
      cell.setAttribute("tabindex", name === square ? "0" : "-1");
    }
  }

  /** @param {PointerEvent} event */
  #squareUnder({ target }) {
    return (
      target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")
    );
  }

  /** @param {PointerEvent} event */
  #pointOf({ clientX, clientY }) {
    const toBoard = this.#board.element.getScreenCTM()?.inverse();
    return new DOMPoint(clientX, clientY).matrixTransform(toBoard);
  }
}

/** A mouse sends a click straight after a drag, which is no choice of the player's. */
function swallowClick() {
  const swallow = (/** @type {Event} */ event) => event.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}
