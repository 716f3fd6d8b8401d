// On a board whose cells are too small for a finger, a first tap zooms in and the second picks.

/** @import {Board} from "./board.js" */
import { button } from "../ui/dom.js";
import { pointOf } from "./drag.js";
import { CELL } from "./geometry.js";

const SMALLEST_PIXELS = 24;
const ZOOMED_PIXELS = 40;

export class Magnifier {
  element = button("Zoom out", () => this.close(), { class: "zoom-out", hidden: true });
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {MouseEvent} tap @returns {boolean} Whether it zoomed in, and so used up the tap. */
  open(tap) {
    const { element, geometry } = this.#board;
    const pixels = CELL * (element.getScreenCTM()?.a ?? 1);
    if (pixels >= SMALLEST_PIXELS) return false;
    const point = pointOf(this.#board, tap);
    this.#board.zoom(ZOOMED_PIXELS / pixels, point);
    // The button keeps clear of the cell that was meant.
    this.element.classList.toggle("low", point.y < geometry.outer.y + geometry.outer.height / 2);
    this.element.hidden = false;
    return true;
  }

  close() {
    this.element.hidden = true;
    this.#board.zoom(1);
  }
}
