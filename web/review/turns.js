// The list of moves in a game that is no duel: a row for each turn, with its dice.

/** @import {Game, Verdict} from "../game/types.js" */
import { chip } from "../board/art.js";
import { outcomeShape } from "../board/dice.js";
import { button, html } from "../ui/dom.js";
import { keepInSight, SIGNS } from "./moves.js";

/** @typedef {{moves: string[], movers: number[], outcomes?: (number[] | null)[]}} Played */

/** Each turn's plies. In a solo game, each move begins one. @type {(game: Game, played: Played) => number[][]} */
function turnsOf({ players }, { movers, outcomes }) {
  /** @type {number[][]} */
  const turns = [];
  for (const [ply, mover] of movers.entries()) {
    if (mover !== movers[ply - 1] || (players.length === 1 && !outcomes?.[ply])) turns.push([]);
    turns[turns.length - 1].push(ply);
  }
  return turns;
}

export class TurnList {
  element = html("ol", { class: "moves turns", "aria-label": "Moves" });
  /** @type {string[]} What each row shows. Such games are long, so only a changed row is drawn. */
  #drawn = [];
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * @param {Played} played
   * @param {number} ply The position that is shown, so the move before it is marked.
   * @param {Verdict[]} [verdicts]
   * @param {(ply: number) => void} [go] With it, each move is a button.
   */
  show(played, ply, verdicts = [], go = undefined) {
    const { moves, movers, outcomes } = played;
    const list = this.element;
    const focused = list.contains(document.activeElement);
    /** @param {number} index */
    const entry = (index) => {
      const [mark, faces] = [verdicts[index + 1]?.mark, outcomes?.[index]];
      const text = mark ? `${moves[index]} ${SIGNS[mark]}` : moves[index];
      const shape = faces ? outcomeShape(text, faces) : text;
      const props = { class: mark, title: mark, "aria-current": index + 1 === ply && "step" };
      const tabindex = index + 1 === Math.max(ply, 1) ? 0 : -1;
      return go
        ? button(shape, () => go(index + 1), { ...props, tabindex })
        : html("span", props, shape);
    };
    const turns = turnsOf(this.#game, played);
    const drawn = turns.map((plies, row) => {
      const facts = plies.map((each) => [moves[each], verdicts[each + 1]?.mark, each + 1 === ply]);
      const mover = movers[plies[0]];
      const shown = `${Boolean(go)} ${mover} ${facts}`;
      if (shown === this.#drawn[row]) return shown;
      const who = this.#game.players.length > 1 && chip(this.#game, mover);
      const item = html("li", { title: this.#game.players[mover] }, who, ...plies.map(entry));
      if (row < list.children.length) list.children[row].replaceWith(item);
      else list.append(item);
      return shown;
    });
    for (const extra of [...list.children].slice(turns.length)) extra.remove();
    this.#drawn = drawn;
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    if (focused) current?.focus({ preventScroll: true });
    keepInSight(list, current?.parentElement, list.scrollTop);
  }
}
