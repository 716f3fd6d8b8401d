// Choosing one of the legal moves on a board: by click, drag, touch or keyboard.

/** @import {Path} from "../game/types.js" */
/** @import {Board} from "./board.js" */
/** @import {Option} from "./chooser.js" */
/** @import {Point} from "./geometry.js" */
import { isDuel } from "../game/seats.js";
import { HOLE, isNamed, stoneOf } from "../game/squares.js";
import { capitalized, counted, moveWords } from "../game/words.js";
import { button, html, notify, speak } from "../ui/dom.js";
import { emblem } from "./art.js";
import { Chooser } from "./chooser.js";
import { drag, pointOf } from "./drag.js";
import { CELL } from "./geometry.js";
import { Magnifier } from "./magnifier.js";
import { ARROWS } from "./ways.js";

export class Picker {
  /** @type {string | null} A square, or "hand". */
  selected = null;
  /** @type {Map<string | null, Path[]>} By where they start. Placements are under null. */
  #legal = new Map();
  /** @type {Path[]} */
  #arrows = [];
  #dragging = new AbortController();
  #tabStop;
  #board;
  #chooser;
  #magnifier;
  #listener;

  /**
   * @param {Board} board
   * @param {{play: (path: Path, dragged: boolean) => void, selected: () => void}} listener
   */
  constructor(board, listener) {
    this.#board = board;
    this.#listener = listener;
    this.#chooser = new Chooser(board.game, () => this.focus());
    this.#magnifier = new Magnifier(board);
    this.#tabStop = board.geometry.rows[board.geometry.rows.length - 1][0];
    const overlays = [this.#magnifier.element, this.#chooser.element];
    this.element = html("div", { class: "picker" }, board.element, ...overlays);
    let touched = false;
    board.element.classList.add("playable");
    board.element.addEventListener("pointerdown", (event) => {
      touched = event.pointerType === "touch";
      const { square } = controlAt(event.target);
      if (square) this.beginDrag(square, event);
    });
    board.element.addEventListener("click", (event) => {
      if (!this.#chooser.element.hidden) return this.#chooser.close();
      const meant = touched && this.#meant(event);
      if (meant) this.#activate(meant);
      else if (!(touched && this.#legal.size && this.#magnifier.open(event)))
        this.#activate(event.target);
    });
    board.element.addEventListener("keydown", (event) => this.#key(event));
    this.#rove(this.#tabStop);
  }

  /** The moves to choose from; none locks the board. @param {Path[]} legal */
  offer(legal) {
    this.#dragging.abort();
    this.#chooser.close();
    this.#magnifier.close();
    this.#legal.clear();
    const hasHand = Boolean(this.#board.game.skin?.tallies);
    for (const path of legal.filter((each) => !isNamed(each))) {
      const start = path.from === "hand" && !hasHand ? null : (path.from ?? null);
      if (!this.#legal.has(start)) this.#legal.set(start, []);
      this.#movesFrom(start).push(path);
    }
    this.#arrows = [];
    this.#rove(this.#tabStop);
    this.select(this.#forced());
  }

  /** @param {Path[]} arrows */
  point(arrows) {
    this.#arrows = arrows;
    this.select(this.selected);
  }

  /** @param {string | null} from */
  select(from) {
    const selected = this.#legal.has(from) ? from : null;
    this.selected = selected;
    const movable = [...this.#legal.keys()].map((start) => start ?? "");
    const targets = this.#movesFrom(selected);
    this.#board.cue({ movable, selected, targets, arrows: this.#arrows });
    this.#listener.selected();
  }

  /** Picks it up, or puts it down. @param {string | null} from */
  toggle(from) {
    this.select(this.#forced() ?? (from === this.selected ? null : from));
    if (this.selected) speak(counted(this.#movesFrom(this.selected).length, "valid move"));
  }

  focus() {
    this.#board.cells.get(this.#tabStop)?.focus();
  }

  /** @type {(from: string, press: PointerEvent) => void} */
  beginDrag(from, press) {
    if (press.button !== 0 || !press.isPrimary || !this.#legal.has(from)) return;
    const { game, geometry, position } = this.#board;
    /** @param {Point} point */
    const drop = (point) => {
      /** @param {Path} path */
      const distance = ({ to, exit }) => geometry.distance(to ?? exit ?? from, point);
      const paths = this.#movesFrom(from).filter((path) => distance(path) < CELL / 2);
      if (paths.length) this.#choose(paths, true);
    };
    const kind = this.#stoneOn(from) ?? emblem(game, position?.player ?? 0);
    this.#dragging.abort();
    this.#dragging = drag(this.#board, press, { from, kind, lift: () => this.select(from), drop });
  }

  /** A roll leaves few moves, so a tap that is near only one needs no zoom. @param {MouseEvent} tap */
  #meant(tap) {
    const { game, geometry, cells } = this.#board;
    if (game.look === "backgammon") return tap.target;
    if (isDuel(game) || controlAt(tap.target).move) return null;
    const point = pointOf(this.#board, tap);
    const near = [...cells].filter(
      ([square, cell]) =>
        cell.classList.contains("live") && geometry.distance(square, point) < 0.7 * CELL,
    );
    return near.length === 1 ? near[0][1] : null;
  }

  /** The one stone that can go on, in a turn of several actions. */
  #forced() {
    const { position } = this.#board;
    const [only, ...others] = this.#legal.keys();
    return position?.last?.player === position?.player && !others.length ? (only ?? null) : null;
  }

  /** @param {string | null} from */
  #movesFrom(from) {
    return this.#legal.get(from) ?? [];
  }

  /** @param {string} [square] */
  #stoneOn(square = "hand") {
    return square === "hand" ? undefined : stoneOf(this.#board.game, this.#board.letterOn(square));
  }

  /** @param {EventTarget | null} target A square or an exit. */
  #activate(target) {
    const { square = "", move } = controlAt(target);
    const { selected } = this;
    const movable = this.#legal.has(square);
    this.#magnifier.close();
    if (square) this.#rove(square);
    const moves = selected ? this.#movesFrom(selected) : [];
    const reaching = moves.filter(
      (path) => path.move === move || (!path.exit && (path.to ?? selected) === square),
    );
    // A jump may be named by the stone that it goes over, unless that stone could be picked up.
    const jumping = movable ? [] : moves.filter((path) => path.over === square);
    if (reaching.length || jumping.length)
      return this.#choose(reaching.length ? reaching : jumping);
    // While a stone is held, a click that misses only puts it down.
    const placing = selected && (!movable || square === selected) ? [] : this.#placementsOn(square);
    if (!placing.length && square && !selected && !movable) return this.#explain(square);
    if (!placing.length) return this.toggle(square);
    const lift = { label: "move this stone", kind: this.#stoneOn(square) };
    this.#choose(placing, false, movable ? [{ ...lift, pick: () => this.toggle(square) }] : []);
  }

  /** Why a click with no stone in hand does nothing. @param {string} square */
  #explain(square) {
    if (!this.#legal.size || this.#stoneOn(square)) return;
    if (this.#movesFrom("hand").some(({ to }) => to === square)) {
      this.toggle("hand");
      return notify("Your hand is picked. Now pick a marked cell to place a stone on.");
    }
    const places = this.#legal.has(null) || this.#legal.has("hand");
    notify(places ? "You have no move there." : "Pick one of your stones first.");
  }

  /** @param {string} square */
  #placementsOn(square) {
    const { drops } = this.#board.game;
    return this.#movesFrom(null).filter(({ to }) =>
      drops ? to?.[0] === square[0] : to === square,
    );
  }

  /** Plays the one move, or asks which. @type {(paths: Path[], dragged?: boolean, others?: Option[]) => void} */
  #choose(paths, dragged = false, others = []) {
    if (paths.length + others.length === 1) return this.#play(paths[0], dragged);
    const { game, position } = this.#board;
    const own = game.stones.filter(({ player }) => player === null || player === position?.player);
    const words = paths.map((path) => moveWords(game, path));
    const distinct = new Set(words).size === words.length;
    const options = paths.map((path, index) => ({
      label: distinct ? words[index] : path.move,
      kind: own.find(({ name }) => name === path.kind) ?? this.#stoneOn(path.from),
      pick: () => this.#play(path, false),
    }));
    this.#chooser.open([...options, ...others]);
  }

  /** @type {(path: Path, dragged: boolean) => void} */
  #play(path, dragged) {
    if (this.#board.exits.contains(document.activeElement)) this.focus();
    this.offer([]);
    this.#listener.play(path, dragged);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { square } = controlAt(event.target);
    if (event.key === "Enter" || event.key === " ") this.#activate(event.target);
    else if (event.key === "Escape") this.toggle(null);
    else if (square && event.key in ARROWS && (this.#legal.size || !this.#board.game.ways)) {
      this.#rove(this.#board.geometry.neighbour(square, ARROWS[event.key], this.#exists));
      this.focus();
    } else return;
    event.preventDefault();
  }

  /** @param {string} square */
  #exists = (square) => this.#board.letterOn(square) !== HOLE;

  /** The board is one stop for the Tab key, at this square. @param {string} square */
  #rove(square) {
    const { cells } = this.#board;
    this.#tabStop = [square, ...cells.keys()].find(this.#exists) ?? square;
    for (const [name, cell] of cells) {
      cell.setAttribute("tabindex", name === this.#tabStop ? "0" : "-1");
    }
  }
}

/**
 * A button for each move that has no square, and so cannot be picked on the board.
 * @type {(legal: Path[], play: (move: string) => unknown, kind?: string) => HTMLButtonElement[]}
 */
export function namedButtons(legal, play, kind = "") {
  const moves = legal.filter(isNamed).map(({ move }) => move);
  return moves.map((move) =>
    button(capitalized(move), () => play(move), { class: kind, "data-key": move }),
  );
}

/** A cell's `square`, or an exit's `move`. @type {(target: EventTarget | null) => DOMStringMap} */
function controlAt(target) {
  const control = target instanceof Element && target.closest("[data-square], [data-move]");
  return control instanceof SVGElement ? control.dataset : {};
}
