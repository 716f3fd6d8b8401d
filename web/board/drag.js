// Carrying a stone over a board with the pointer.

/** @import {Stone} from "../game/types.js" */
/** @import {Board} from "./board.js" */
/** @import {Point} from "./geometry.js" */
import { fill } from "../ui/dom.js";
import { at, stone } from "./art.js";

const DRAG_PIXELS = 8;

/** In the board's units. @type {(board: Board, event: MouseEvent) => Point} */
export function pointOf(board, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(board.element.getScreenCTM()?.inverse());
}

/**
 * A press becomes a drag once it moves; otherwise its click follows as usual.
 * @param {Board} board
 * @param {PointerEvent} press
 * @param {{from: string, kind: Stone, lift: () => void, drop: (point: Point) => void}} load
 * @returns {AbortController} Puts the stone back.
 */
export function drag(board, press, { from, kind, lift, drop }) {
  const dragging = new AbortController();
  const { signal } = dragging;
  const lifted = board.stones.get(from);
  let moved = false;
  signal.addEventListener("abort", () => {
    lifted?.classList.remove("lifted");
    if (moved) fill(board.air);
  });
  /** @param {PointerEvent} event */
  const carry = (event) => {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (!moved && distance < DRAG_PIXELS) return;
    if (!moved) lift();
    moved = true;
    lifted?.classList.add("lifted");
    fill(board.air, at(pointOf(board, event), stone(board.game, kind)));
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    dragging.abort();
    if (!moved) return;
    swallowClick();
    drop(pointOf(board, event));
  };
  addEventListener("pointermove", carry, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", () => dragging.abort(), { signal });
  return dragging;
}

/** A mouse sends a click straight after a drag, which is no choice of the player's. */
function swallowClick() {
  const swallow = (/** @type {Event} */ event) => event.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}
