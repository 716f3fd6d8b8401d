// A board in SVG. It draws a position and marks on it, and takes no input.

/** @import {Game, Path, Position, Stone} from "../game/types.js" */
/** @import {Box, Point} from "./geometry.js" */
import { isDuel } from "../game/seats.js";
import { EMPTY, HOLE, hasTiles, letterOn, squaresOf, stoneOf } from "../game/squares.js";
import { contentWords, moveWords, squareWords } from "../game/words.js";
import { fill, styled, svg } from "../ui/dom.js";
import { arrow, at, corners, house, isTile, ring, stone, tile } from "./art.js";
import { column, stack, stoneCentre, thrownDice } from "./backgammon.js";
import { CELL, Geometry } from "./geometry.js";
import { drawGrid, groundColours } from "./grid.js";
import { animate, MOVE_MS, swell } from "./motion.js";
import { pile, wall } from "./piles.js";

/**
 * @typedef {object} Cues What a player is shown of the moves to choose from.
 * @property {string[]} [movable] Squares whose stones have a move.
 * @property {string | null} [selected]
 * @property {Path[]} [targets] The selected stone's moves, or else the placements.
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
  #grid = svg("g");
  #under = svg("g", { class: "decoration" });
  #pieces = svg("g", { class: "decoration" });
  #over = svg("g", { class: "decoration" });

  /**
   * @param {Game} game
   * @param {boolean} flipped Whether the last rank is at the near side.
   */
  constructor(game, flipped) {
    this.game = game;
    this.flipped = flipped;
    this.element = svg(
      "svg",
      {
        class: `board board-${game.cells} look-${game.look ?? "chequered"}${game.drops ? " board-drops" : ""}`,
      },
      this.#grid,
      svg("g", { "aria-hidden": "true" }, this.#under, this.#pieces, this.#over),
      this.exits,
      this.air,
    );
    this.element.classList.toggle("board-tiles", game.stones.some(isTile));
    styled(this.element, game.skin?.board ?? groundColours(game));
    this.geometry = this.#layOut(game.look === "none" ? ["a1"] : squaresOf(game.start));
  }

  /** @param {string} square */
  letterOn(square) {
    return letterOn(this.position?.rows ?? this.game.start, square);
  }

  /** Where a square's top stone lies, or would with so many more. @type {(square: string, more?: number) => Point} */
  spot(square, more = 0) {
    if (this.game.look !== "backgammon") return this.geometry.centre(square);
    return stoneCentre(this.geometry, square, (this.position?.piles?.[square]?.count ?? 0) + more);
  }

  /**
   * @param {Position} position
   * @param {boolean} [animated] For the position that follows the one shown.
   * @returns {Promise<unknown>} Settles when the stones are at rest.
   */
  show(position, animated = false) {
    const before = this.position;
    this.position = position;
    if (this.game.look === "none") return Promise.resolve();
    const added = squaresOf(position.rows).filter((square) => !this.cells.has(square));
    if (added.length) this.geometry = this.#layOut([...this.cells.keys(), ...added]);
    this.stones.clear();
    for (const [square, cell] of this.cells) {
      const letter = this.letterOn(square);
      const kind = stoneOf(this.game, letter);
      cell.classList.toggle("hole", letter === HOLE);
      if (kind) this.stones.set(square, stone(this.game, kind));
    }
    const last = position.moved ?? position.last;
    const onTop = (/** @type {string} */ square) => Number(square === last?.to);
    const order = [...this.stones.keys()].sort((a, b) => onTop(a) - onTop(b));
    const stacked = this.game.look === "backgammon";
    fill(this.#pieces, ...(stacked ? this.#stacks(order, position) : this.#piles(order, position)));
    fill(this.air);
    this.cue({});
    const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!animated || still || !before) return Promise.resolve();
    if (this.game.ways && !last?.to) swell(this.stones, before, position);
    if (!(last?.to || last?.exit)) return Promise.resolve();
    animate(this, before, last);
    return new Promise((resolve) => setTimeout(resolve, MOVE_MS));
  }

  /** Draws these, with the last move and the position's marks. @param {Cues} cues */
  cue({ movable = [], selected = null, targets = [], arrows = [] }) {
    const { game } = this;
    const last = this.position?.moved ?? this.position?.last;
    const marks = game.skin?.remark ? [] : (this.position?.marks ?? []);
    const trail = [...new Set([last?.from ?? "", last?.to ?? ""])].filter((s) => this.cells.has(s));
    fill(
      this.#under,
      ...trail.map((square) => this.#on(square, ...this.#trail())),
      last?.exit && this.#on(last.exit, house()),
      selected && selected !== "hand" && this.#on(selected, this.#selection()),
    );
    const landings = new Map(targets.map((path) => [path.to, path]));
    const empty = [...this.cells.keys()].filter((square) => this.letterOn(square) === EMPTY);
    const crowded = game.look === "crossings" || game.look === "pits";
    const placing = !selected && targets.every(({ over }) => !over);
    const anywhere = placing && (crowded || empty.every((square) => landings.has(square)));
    /** @type {(name: string, index: number) => Element} */
    const mark = (name, index) =>
      game.walls && Object.hasOwn(game.walls, name)
        ? wall(game.walls[name], this.flipped)
        : ring(index);
    fill(
      this.#over,
      ...marks.flatMap(({ name, squares }, index) =>
        squares.map((s) => this.#on(s, mark(name, index))),
      ),
      ...(anywhere ? [] : targets.flatMap((path) => this.#target(path))), // dots would say nothing
      ...(selected || isDuel(game) ? [] : movable)
        .filter((square) => this.stones.has(square))
        .map((square) => at(this.spot(square), svg("circle", { class: "movable", r: 45 }))),
      ...arrows.map((path) => this.#pointer(path)),
    );
    fill(this.exits, ...targets.map((path) => path.exit && this.#exit(path, path.exit)));

    for (const [square, cell] of this.cells) {
      const landing = landings.get(square);
      const notes = [
        squareWords(game, square),
        contentWords(game, this.letterOn(square), this.position?.piles?.[square]),
        ...marks.map(({ name, squares }) => squares.includes(square) && name),
        movable.includes(square) && "can move",
        landing && `valid move: ${moveWords(game, { ...landing, kind: undefined })}`,
        trail.includes(square) && "last move",
      ];
      const falls = game.drops && targets.some(({ to }) => to?.[0] === square[0]);
      cell.setAttribute("aria-label", notes.filter(Boolean).join(", "));
      cell.setAttribute("aria-selected", String(square === selected));
      cell.classList.toggle("live", movable.includes(square) || Boolean(landing) || falls);
    }
  }

  /**
   * Enlarges the board about a point, which stays where it is. A factor of 1 shows it whole.
   * @type {(factor: number, point?: Point) => void}
   */
  zoom(factor, point = this.geometry.outer) {
    const { x, y, width, height } = this.geometry.outer;
    this.element.classList.toggle("zoomed", factor > 1);
    this.#view({
      x: point.x - (point.x - x) / factor,
      y: point.y - (point.y - y) / factor,
      width: width / factor,
      height: height / factor,
    });
  }

  /** @param {string[]} squares */
  #layOut(squares) {
    const geometry = new Geometry(this.game, squares, this.flipped);
    const { parts, cells } = drawGrid(this.game, geometry);
    this.cells = cells;
    fill(this.#grid, ...parts);
    this.#view(geometry.outer);
    return geometry;
  }

  /** @param {Box} box */
  #view({ x, y, width, height }) {
    this.element.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }

  /** @type {(place: string | number[], ...shapes: Element[]) => SVGGElement} */
  #on(place, ...shapes) {
    return at(this.geometry.centre(place), ...shapes);
  }

  /** @type {(squares: string[], position: Position) => Element[]} */
  #piles(squares, { piles = {} }) {
    const { game, stones } = this;
    return [
      ...squares.map((square) => this.#on(square, /** @type {Element} */ (stones.get(square)))),
      ...Object.entries(piles).map(([square, held]) =>
        this.#on(square, ...pile(game, square, held, stones.has(square))),
      ),
    ];
  }

  /** Each one's top stone becomes its square's. @type {(squares: string[], position: Position) => Element[]} */
  #stacks(squares, { piles, rolls }) {
    const { game, geometry } = this;
    const shapes = squares.flatMap((square) => {
      const kind = /** @type {Stone} */ (stoneOf(game, this.letterOn(square)));
      const all = stack(game, geometry, square, kind, piles?.[square]?.count || 1);
      this.stones.set(square, /** @type {SVGGElement} */ (all[all.length - 1].firstChild));
      return all;
    });
    return [...shapes, ...thrownDice(geometry, rolls?.at(-1))];
  }

  #selection() {
    const { game } = this;
    return game.look === "backgammon" ? column("selection") : tile(game, CELL - 8, "selection", 10);
  }

  /** Under a square of the last move. */
  #trail() {
    const { game } = this;
    if (game.look === "backgammon") return [column("trail")];
    if (hasTiles(game)) return [tile(game, CELL, "trail"), corners(game)];
    return [svg("circle", { class: "trail halo", r: game.look === "crossings" ? 52 : 47 })];
  }

  /** A dot would hide a stone, so that gets a ring. @param {Path} path */
  #target({ to, over }) {
    if (to && this.game.look === "backgammon") {
      return [at(this.spot(to, 1), svg("circle", { class: "target landing", r: 34 }))];
    }
    const taken = to && this.stones.has(to);
    return [
      to &&
        this.#on(
          to,
          svg("circle", taken ? { class: "target capture", r: 45 } : { class: "target", r: 15 }),
        ),
      over && over !== to && this.#on(over, svg("circle", { class: "jumped", r: 45 })),
    ];
  }

  /** @param {Path} path */
  #pointer({ from, to, exit }) {
    const end = to ?? exit ?? from;
    if (!end) return null;
    const steps = from && from !== "hand" && from !== end;
    if (steps) return arrow(this.spot(from), to ? this.spot(to, 1) : this.geometry.centre(end));
    return this.#on(end, svg("circle", { class: "spot", r: 30 }));
  }

  /** @type {(path: Path, exit: number[]) => SVGGElement} */
  #exit(path, exit) {
    const props = { class: "exit", role: "button", tabindex: 0, "data-move": path.move };
    return svg(
      "g",
      { ...props, "aria-label": moveWords(this.game, path) },
      this.#on(exit, tile(this.game, CELL, "reach"), svg("circle", { r: 32 }), house()),
    );
  }
}
