// Where a board's cells, labels and frame lie. Neighbouring cells are 100 units apart.

/** @import {Game} from "../game/types.js" */
import { placeOf } from "../game/squares.js";

export const CELL = 100;
/** From a hexagon's centre to a corner. */
export const HEX_RADIUS = CELL / Math.sqrt(3);

/** How far the band of a player's edge reaches beyond the cells. */
export const EDGE = 20;

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

export class Geometry {
  #game;
  #sign;
  #edge;

  /**
   * @param {Game} game
   * @param {string[]} squares Those that have a cell.
   * @param {boolean} flipped Whether the board is turned half way round.
   */
  constructor(game, squares, flipped) {
    this.#game = game;
    this.#sign = flipped ? -1 : 1;
    this.#edge = game.skin?.edges ? EDGE : 0;
    this.hexagonal = game.cells === "hexagonal";
    const points = squares.map((square) => ({ square, ...this.centre(square) }));
    points.sort((a, b) => a.y - b.y || a.x - b.x);
    const heights = [...new Set(points.map(({ y }) => y))];
    /** The squares as they are read on the screen. */
    this.rows = heights.map((y) => points.flatMap((each) => (each.y === y ? [each.square] : [])));
    const [left, right] = [Math.min, Math.max].map((end) => end(...points.map(({ x }) => x)));
    const above = this.hexagonal ? HEX_RADIUS : CELL / 2;
    const [top, bottom] = [Math.min, Math.max].map((end, low) =>
      end(
        ...points.map(
          ({ square, y }) => y + (2 * low - 1) * (above + this.#extraHeight(square) / 2),
        ),
      ),
    );
    /** What the cells cover. */
    this.inner = { x: left - CELL / 2, y: top, width: right - left + CELL, height: bottom - top };
    // A larger board is drawn smaller, and its labels must still be legible.
    this.fontSize = Math.max(22, Math.max(this.inner.width, this.inner.height) / 42);
    this.rim = game.skin?.rim ?? 1.25 * this.#edge + this.fontSize * (this.hexagonal ? 1.8 : 1.64);
    this.outer = grown(this.inner, this.rim);
  }

  /** @param {string | number[]} place A square, or a file and a rank that may be off the board. */
  centre(place) {
    if (typeof place === "string") {
      const own = this.#game.places?.[place];
      if (!own) return this.#point(placeOf(place));
      return { x: this.#sign * own.right * CELL, y: -this.#sign * own.up * CELL };
    }
    const { x, y } = this.#point(place);
    const box = grown(this.inner, this.rim / 2);
    return { x: clamp(x, box.x, box.x + box.width), y: clamp(y, box.y, box.y + box.height) };
  }

  /** @returns {(Point & {text: string})[]} */
  labels() {
    const { inner, hexagonal, fontSize } = this;
    const inLine = this.rows.map((row) => row.filter((each) => !this.#game.places?.[each]));
    const rows = inLine.filter((row) => row.length);
    const gap = this.#edge + fontSize * 0.9;
    const ranks = rows.map(([first]) => {
      const { x, y } = this.centre(first);
      // A slanting band reaches further sideways than a level one.
      return {
        x: (hexagonal ? x - CELL / 2 - this.#edge / 2 : inner.x) - gap,
        y,
        text: first.slice(1),
      };
    });
    const squares = rows.flat();
    const files = [...this.#game.file_labels].flatMap((text, file) => {
      const points = squares.flatMap((each) =>
        placeOf(each)[0] === file ? this.centre(each) : [],
      );
      const [top, bottom] = [points[0], points[points.length - 1]];
      if (!top) return [];
      if (!hexagonal) return { x: top.x, y: inner.y + inner.height + gap, text };
      // In line with its file: below it, unless the ranks' labels are there.
      const below = bottom.y === this.centre(squares[squares.length - 1]).y;
      const [end, down] = below ? [bottom, 1] : [top, -1];
      const reach = down * (HEX_RADIUS * 0.8 + gap);
      return { x: end.x - reach / Math.sqrt(3), y: end.y + reach, text };
    });
    return this.#game.drops ? files : [...files, ...ranks];
  }

  /** The centres of the outermost cells, in order round the board. */
  outline() {
    const lefts = this.rows.map((row) => row[0]);
    const rights = this.rows.map((row) => row[row.length - 1]);
    return [...lefts, ...rights.reverse()].map((square) => this.centre(square));
  }

  /**
   * Where an arrow key leads: along the row, or to the nearest cell of the next row.
   * @param {string} square
   * @param {number[]} step Right and down.
   * @param {(square: string) => boolean} exists
   */
  neighbour(square, [right, down], exists) {
    const rows = this.rows
      .map((row) => row.filter((each) => each === square || exists(each)))
      .filter((row) => row.length);
    const index = rows.findIndex((row) => row.includes(square));
    if (right) return rows[index][rows[index].indexOf(square) + right] ?? square;
    const { x } = this.centre(square);
    /** Of two that are as near, it takes the one in the same file. @param {string} other */
    const distance = (other) => Math.abs(this.centre(other).x - x) - Number(other[0] === square[0]);
    return rows[index + down]?.sort((a, b) => distance(a) - distance(b))[0] ?? square;
  }

  /** How far a point is from a place, or from the middle line of a tall one. @type {(place: string | number[], point: Point) => number} */
  distance(place, point) {
    const { x, y } = this.centre(place);
    const slack = typeof place === "string" ? this.#extraHeight(place) / 2 : 0;
    const offset = [Math.abs(x - point.x), Math.max(0, Math.abs(y - point.y) - slack)];
    return this.hexagonal ? Math.hypot(...offset) : Math.max(...offset);
  }

  /** @param {string} square */
  #extraHeight(square) {
    return ((this.#game.places?.[square]?.height ?? 1) - 1) * CELL;
  }

  /** @param {number[]} place */
  #point([file, rank]) {
    const [slant, rise] = this.hexagonal ? [CELL / 2, 1.5 * HEX_RADIUS] : [0, CELL];
    return { x: this.#sign * (file * CELL + rank * slant), y: -this.#sign * rank * rise };
  }
}

/** @type {(box: Box, margin: number) => Box} */
export function grown({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
