// The list of a game's moves.

/** @import {Verdict} from "../game/types.js" */
import { button, html, refill } from "../ui/dom.js";

export const SIGNS = { blunder: "??", mistake: "?" };

/** Scrolls as little as it can from `before`. @type {(list: HTMLElement, current: HTMLElement | null | undefined, before: number) => void} */
export function keepInSight(list, current, before) {
  const top = current?.offsetTop ?? 0;
  const lowest = top + (current?.offsetHeight ?? 0) - list.clientHeight + 8;
  list.scrollTop = Math.min(Math.max(before, lowest), top);
}

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": "Moves" });

  /**
   * @param {{moves: string[], movers: number[]}} game Each seat has a column.
   * @param {number} ply The position that is shown, so the move before it is marked.
   * @param {Verdict[]} [verdicts]
   * @param {(ply: number) => void} [go] With it, each move is a button.
   */
  show({ moves, movers }, ply, verdicts = [], go = undefined) {
    const items = moves.map((move, index) => {
      const mark = verdicts[index + 1]?.mark;
      const text = mark ? `${move} ${SIGNS[mark]}` : move;
      const props = {
        class: mark,
        "data-mover": movers[index],
        "aria-current": index + 1 === ply && "step",
      };
      const tabindex = index + 1 === Math.max(ply, 1) ? 0 : -1;
      const control = { "data-key": `ply-${index}`, title: mark, tabindex };
      return html("li", props, go ? button(text, () => go(index + 1), control) : text);
    });
    const list = this.element;
    const before = list.scrollTop;
    refill(list, ...items);
    keepInSight(list, items[ply - 1], before);
  }
}
