// Named moves that have a direction, which an arrow key or a swipe can make.

/** @import {Game} from "../game/types.js" */

const SWIPE_PIXELS = 24;

/** Right and down. @type {Record<string, number[]>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * The move that goes most nearly this way on the screen, if any is within 45 degrees.
 * @type {(board: {game: Game, flipped: boolean}, step: number[]) => string | undefined}
 */
export function moveToward({ game, flipped }, [right, down]) {
  const slant = game.cells === "hexagonal" ? 0.5 : 0;
  const fits = Object.entries(game.ways ?? {}).map(([move, [files, ranks]]) => {
    const [x, y] = [files + slant * ranks, -ranks];
    const cosine = (x * right + y * down) / (Math.hypot(x, y) * Math.hypot(right, down));
    return { move, fit: flipped ? -cosine : cosine };
  });
  return fits.filter(({ fit }) => fit > 0.7).sort((a, b) => b.fit - a.fit)[0]?.move;
}

/** @type {(element: SVGElement, swiped: (step: number[]) => void) => void} */
export function onSwipe(element, swiped) {
  element.addEventListener("pointerdown", (press) => {
    const lifted = new AbortController();
    /** @param {PointerEvent} event */
    const release = (event) => {
      lifted.abort();
      const step = [event.clientX - press.clientX, event.clientY - press.clientY];
      if (event.type === "pointerup" && Math.hypot(...step) >= SWIPE_PIXELS) swiped(step);
    };
    addEventListener("pointerup", release, { signal: lifted.signal });
    addEventListener("pointercancel", release, { signal: lifted.signal });
  });
}
