// The home page of an export: setting up a game, beside the games that this browser keeps.

/** @import {Game} from "../game/types.js" */
/** @import {Facts, Saved} from "./types.js" */
import { isDuel } from "../game/seats.js";
import { counted, resultWords, variantWords } from "../game/words.js";
import { guideLink, puzzleButton } from "../guide/guide_page.js";
import { cover } from "../guide/pictures.js";
import { checkTable, levelChoice, seatChoice, tableChoice } from "../play/choices.js";
import { withSkin } from "../skins/skins.js";
import { button, html, listCard } from "../ui/dom.js";
import { choice } from "../ui/fields.js";
import { fits } from "./local_game.js";
import { gameLink, newGame, savedGames } from "./saved_games.js";

/** @param {Facts & {levels: number}} facts */
function setUpForm({ board, rules, fingerprint, code, levels }) {
  const mode = choice("mode", "Opponent", [
    ["bot", "The bot"],
    ["local", "A friend here"],
  ]);
  const [level, seat] = [levelChoice(levels), seatChoice()];
  const table = tableChoice(board, [board.players.length], false);
  const start = () => {
    const sitters = table.chosen();
    if (sitters) checkTable(sitters);
    const own = { first: 0, second: 1 }[seat.value()] ?? Number(Math.random() < 0.5);
    const pair = mode.value() === "bot" ? [own] : [0, 1];
    const seats = sitters?.flatMap((sitter, index) => (sitter === "you" ? index : [])) ?? pair;
    const game = {
      game: board.name,
      rules,
      game_fingerprint: fingerprint,
      ...(code && { game_code: code }),
    };
    // A duel needs nothing of version 2, so an older export can still open it.
    const id = newGame({
      format_version: isDuel(board) ? 1 : 2,
      ...game,
      seats,
      level: Number(level.value()),
    });
    location.hash = gameLink(id);
  };
  const update = () => {
    const sitters = table.chosen();
    mode.element.hidden = Boolean(sitters);
    level.element.hidden = !(sitters ?? [mode.value()]).includes("bot");
    seat.element.hidden = mode.element.hidden || level.element.hidden;
  };
  update();
  return html(
    "section",
    { class: "card set-up", change: update },
    html("h2", {}, "New game"),
    ...[table, mode, level, seat].map(({ element }) => element),
    html("div", { class: "buttons start" }, button("Play", start, { class: "primary" })),
  );
}

/** @param {Game} game */
function introduction(game) {
  const about = [game.skin?.pitch, ...variantWords(game)].filter(Boolean).join(" · ");
  const links = html(
    "div",
    { class: "buttons" },
    html("a", { class: "button", href: guideLink(game) }, "How to play"),
    puzzleButton(game),
  );
  const words = html("div", {}, html("h1", {}, game.title), html("small", {}, about), links);
  return html("section", { class: "card introduction" }, cover(game), words);
}

/** @type {(game: Game, saved: Saved) => HTMLElement[]} */
function gameRow(game, { id, seats, level, moves, result }) {
  const company = ["Alone", "With a friend"][seats.length - 1] ?? "With friends";
  const against = seats.length === game.players.length ? company : `Against level ${level}`;
  const standing = result === "none" ? counted(moves.length, "move") : resultWords(game, result);
  return [
    html("span", {}, `${against} `, html("small", {}, standing)),
    html("a", { href: gameLink(id) }, result === "none" ? "Go on" : "Look back"),
  ];
}

/** @param {Facts & {levels: number}} facts */
export function homePage(facts) {
  const game = withSkin(facts.board);
  const playable = savedGames().filter((saved) => fits(saved, facts));
  const rows = playable.map((saved) => gameRow(game, saved));
  const parts = [introduction(game), setUpForm(facts), listCard("Your games", rows)];
  return html("div", { class: "lists one-game" }, ...parts);
}
