// How to play a game: its skin's lessons, or else its own paragraph of rules and its stones.

/** @import {Game} from "../game/types.js" */
import { icon, stone } from "../board/art.js";
import { isDuel } from "../game/seats.js";
import { capitalized, stoneWords } from "../game/words.js";
import { card, html } from "../ui/dom.js";
import { recall } from "../ui/storage.js";
import { cover, picture } from "./pictures.js";

/** @param {Game} game */
export const guideLink = (game) => `#/guide/${encodeURIComponent(game.name)}`;

/** It opens in another tab, so that the game stays. @param {Game} game */
export function guideAnchor(game) {
  const props = { href: guideLink(game), target: "_blank", "data-key": "guide" };
  return html("a", props, `How to play ${game.title}`);
}

/** With no number, the one after the last that was solved. @type {(game: Game, number?: number) => string} */
export const puzzleLink = (game, number) =>
  `#/puzzle/${encodeURIComponent(game.name)}/${number ?? recall(`puzzle-${game.name}`) ?? 1}`;

/** Only a duel has puzzles. @type {(game: Game, label?: string) => HTMLElement | false} */
export const puzzleButton = (game, label = "Puzzles") =>
  isDuel(game) && html("a", { class: "button", href: puzzleLink(game) }, label);

/** @param {Game} game */
function lessons(game) {
  if (game.skin?.lessons) {
    return game.skin.lessons.map((lesson) =>
      card(picture(game, lesson), html("h2", {}, lesson.title), html("p", {}, lesson.text)),
    );
  }
  const stones = (game.look === "pits" || game.look === "none" ? [] : game.stones).map((kind) =>
    html("li", {}, icon(stone(game, kind)), capitalized(stoneWords(game, kind.letter))),
  );
  const rules = game.rules || "This game comes with no text of its rules.";
  return [
    card(cover(game), html("h2", {}, "The start"), html("ul", { class: "key" }, ...stones)),
    card(html("h2", {}, "The rules"), html("p", { class: "rules" }, rules)),
  ];
}

/** @param {Game} game */
function clicking({ drops, look, skin, ways }) {
  if (look === "none") return "Each move has a button.";
  if (ways) return "Swipe across the board, press an arrow key, or use the buttons.";
  if (look === "pits") return "Click or tap a pit to sow its seeds.";
  if (drops) return "Click or tap a column to drop a stone into it.";
  const step = "Click or tap a stone to see its valid moves, then pick one. Or drag it there.";
  const rest = "To place a stone, pick its cell. Any other move has a button beside the board.";
  return skin?.lessons ? step : `${step} ${rest}`;
}

/**
 * @param {Game} game
 * @param {() => void} choose Makes it the home page's game.
 */
export function guidePage(game, choose) {
  document.title = `How to play ${game.title}`;
  const controls = card(
    html("h2", {}, "Making a move"),
    html("p", {}, clicking(game)),
    game.skin?.advice && html("p", {}, game.skin.advice),
    game.chance &&
      html("p", {}, "What is left to chance happens by itself, and stays the same after an undo."),
    game.look !== "none" &&
      !game.ways &&
      html(
        "p",
        {},
        "With a keyboard: Tab to the board, arrows to go about, Enter to pick, and Escape to let go.",
      ),
    html("a", { class: "button primary", href: "#/", click: choose }, `Play ${game.title}`),
    puzzleButton(game),
  );
  return html(
    "div",
    { class: "guide" },
    html("h1", {}, document.title),
    html("div", {}, ...lessons(game), controls),
  );
}
