// A board in SVG. It draws a position and marks on it, and takes no input.

/** @import {Point} from "./art.js" */
/** @import {GameName, Path, Position} from "./types.js" */
import { arrow, at, CELL, corners, house, stone, tile } from "./art.js";
import { fill, svg } from "./dom.js";
import { GAMES, moveWords, stoneWords } from "./words.js";

const MOVE_MS = 260;

/**
 * @typedef {object} Marks
 * @property {string[]} [movable] Squares whose stones have a move.
 * @property {string | null} [selected]
 * @property {Path[]} [targets] The selected stone's moves.
 * @property {Path[]} [arrows]
 */

export class Board {
  /** @type {Map<string, SVGGElement>} */
  cells = new Map();
  /** @type {Map<string, SVGGElement>} */
  stones = new Map();
  exits = svg("g");
  /** What is carried or on its way out, above all else. */
  air = svg("g", { class: "decoration" });
  /** @type {Position | null} */
  position = null;
  #under = svg("g", { class: "decoration" });
  #pieces = svg("g", { class: "decoration" });
  #over = svg("g", { class: "decoration" });

  /**
   * @param {GameName} game
   * @param {boolean} flipped Whether the second player sits at the near side.
   */
  constructor(game, flipped) {
    this.game = game;
    this.flipped = flipped;
    this.size = GAMES[game].size;
    this.rim = game === "stones" ? 36 : 72; // in Fal Dachai, stones go home over it
    const side = this.size * CELL + 2 * this.rim;
    const middle = (this.size * CELL) / 2;
    this.element = svg(
      "svg",
      { class: `board board-${game}`, viewBox: `${-this.rim} ${-this.rim} ${side} ${side}` },
      at({ x: middle, y: middle }, tile(side, "frame", 22), tile(2 * middle + 8, "inlay", 4)),
      this.#labels(),
      this.#grid(),
      svg("g", { "aria-hidden": "true" }, this.#under, this.#pieces, this.#over),
      this.exits,
      this.air,
    );
  }

  /** The square in a column and row of the screen. @type {(column: number, row: number) => string} */
  squareAt(column, row) {
    const last = this.size - 1;
    const [file, rank] = this.flipped ? [last - column, row] : [column, last - row];
    return `${"abcdefgh"[file]}${rank + 1}`;
  }

  /** @param {string | number[]} place A square, or a file and a rank that may be off the board. */
  centre(place) {
    const [file, rank] =
      typeof place === "string" ? [place.charCodeAt(0) - 97, Number(place[1]) - 1] : place;
    const last = this.size - 1;
    /** @param {number} index */
    const along = (index) =>
      Math.min(Math.max((index + 0.5) * CELL, -this.rim / 2), this.size * CELL + this.rim / 2);
    return this.flipped
      ? { x: along(last - file), y: along(rank) }
      : { x: along(file), y: along(last - rank) };
  }

  /** @param {string} square */
  letterOn(square, position = this.position) {
    return position?.rows[this.size - Number(square[1])][square.charCodeAt(0) - 97] ?? ".";
  }

  /**
   * @param {Position} position
   * @param {boolean} [animated] For the position that follows the one shown.
   * @returns {Promise<unknown>} Settles when the stones are at rest.
   */
  show(position, animated = false) {
    const before = this.position;
    this.position = position;
    this.stones.clear();
    for (const square of this.cells.keys()) {
      const letter = this.letterOn(square);
      if (letter !== ".") this.stones.set(square, stone(letter));
    }
    const { last } = position;
    const onTop = (/** @type {string} */ square) => Number(square === last?.to);
    const order = [...this.stones].sort(([a], [b]) => onTop(a) - onTop(b));
    fill(this.#pieces, ...order.map(([square, shape]) => at(this.centre(square), shape)));
    fill(this.air);
    this.mark({});
    const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!animated || still || !before || !last?.from) return Promise.resolve();
    this.#animate(before, last, last.from);
    return new Promise((resolve) => setTimeout(resolve, MOVE_MS));
  }

  /** @param {Marks} marks */
  mark({ movable = [], selected = null, targets = [], arrows = [] }) {
    const last = this.position?.last;
    const trail = [last?.from, last?.to].filter((square) => square && square !== "hand");
    const departure = last?.exit && at(this.centre(last.exit), house());
    fill(
      this.#under,
      ...trail.map((square) => at(this.centre(`${square}`), tile(CELL, "trail"), corners())),
      departure,
      selected && selected !== "hand" && at(this.centre(selected), tile(CELL - 8, "selection", 10)),
    );
    fill(
      this.#over,
      ...targets.flatMap((path) => this.#target(path)),
      ...arrows.flatMap((path) => this.#pointer(path)),
    );
    fill(this.exits, ...targets.map((path) => path.exit && this.#exit(path, path.exit)));

    for (const [square, cell] of this.cells) {
      const landing = targets.find((path) => path.to === square);
      const notes = [
        stoneWords(this.game, this.letterOn(square)),
        movable.includes(square) && "can move",
        landing && `valid move: ${moveWords(landing)}`,
        trail.includes(square) && "last move",
      ];
      cell.setAttribute("aria-label", [square, ...notes.filter(Boolean)].join(", "));
      cell.setAttribute("aria-selected", String(square === selected));
      cell.classList.toggle("live", movable.includes(square) || Boolean(landing));
    }
  }

  /** @param {Path} path */
  #target({ to, over }) {
    return [
      to && at(this.centre(to), svg("circle", { class: "target", r: 15 })),
      over && at(this.centre(over), svg("circle", { class: "jumped", r: 45 })),
    ];
  }

  /** @param {Path} path */
  #pointer({ from, to, exit }) {
    const end = to ?? exit;
    if (!from || !end) return [];
    if (from === "hand") return [at(this.centre(end), svg("circle", { class: "spot", r: 30 }))];
    return [arrow(this.centre(from), this.centre(end))];
  }

  /** @type {(path: Path, exit: number[]) => SVGGElement} */
  #exit(path, exit) {
    const props = { class: "exit", role: "button", tabindex: 0, "data-move": path.move };
    return svg(
      "g",
      { ...props, "aria-label": moveWords(path) },
      at(this.centre(exit), tile(CELL, "reach"), svg("circle", { r: 32 }), house()),
    );
  }

  /** @type {(before: Position, last: Path, from: string) => void} */
  #animate(before, { to, over, exit }, from) {
    const timing = { duration: MOVE_MS, easing: "ease-in-out" };
    /** @type {(letter: string, place: string | number[], frames: Keyframe[]) => void} */
    const ghost = (letter, place, frames) => {
      const shape = stone(letter);
      this.air.append(at(this.centre(place), shape));
      shape.animate(frames, timing).onfinish = () => shape.remove();
    };
    /** @param {Point} end */
    const flight = (end) => {
      const start = this.centre(from);
      const [x, y] = [start.x - end.x, start.y - end.y];
      return [
        { transform: `translate(${x}px, ${y}px)` },
        { transform: `translate(${x / 2}px, ${y / 2}px) scale(${over ? 1.3 : 1.08})` },
        { transform: "none", opacity: exit ? 0 : 1 },
      ];
    };
    if (over) ghost(this.letterOn(over, before), over, [{ opacity: 1 }, {}, { opacity: 0 }]);
    if (exit) ghost(this.letterOn(from, before), exit, flight(this.centre(exit)));
    if (!to) return;
    const dropped = [{ transform: "scale(1.6)", opacity: 0 }, { transform: "none" }];
    this.stones.get(to)?.animate(from === "hand" ? dropped : flight(this.centre(to)), timing);
  }

  #grid() {
    const indices = [...Array(this.size).keys()];
    const rows = indices.map((row) => {
      const cells = indices.map((column) => {
        const square = this.squareAt(column, row);
        const shade = (column + row + this.size) % 2 ? "dark" : "light";
        const cell = at(this.centre(square), tile(CELL, shade), tile(CELL - 10, "focus", 8));
        cell.setAttribute("role", "gridcell");
        cell.dataset.square = square;
        this.cells.set(square, cell);
        return cell;
      });
      return svg("g", { role: "row" }, ...cells);
    });
    return svg("g", { role: "grid", "aria-label": `${GAMES[this.game].title} board` }, ...rows);
  }

  #labels() {
    const labels = [...Array(this.size).keys()].flatMap((index) => {
      const [file, rank] = this.squareAt(index, index);
      const along = (index + 0.5) * CELL;
      return [
        svg("text", { x: along, y: this.size * CELL + 20 }, file),
        svg("text", { x: -20, y: along }, rank),
      ];
    });
    return svg("g", { class: "labels", "aria-hidden": "true" }, ...labels);
  }
}
