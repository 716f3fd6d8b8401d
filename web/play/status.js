// What is said of a game as it stands.

/** @import {Game, Position} from "../game/types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {State} from "./types.js" */
import { icon, ring } from "../board/art.js";
import { isDuel, isOwn, winnersOf } from "../game/seats.js";
import { isNamed } from "../game/squares.js";
import { capitalized, counted, lastMoveWords, resultWords } from "../game/words.js";
import { html } from "../ui/dom.js";

/** @type {(game: Game, state: State) => string} */
export function headline(game, { status, result, mode, seats, position, names, bots }) {
  if (status === "over") return resultWords(game, result);
  if (status === "waiting") {
    if (!seats.length) return "You are invited";
    if (names.length === 2) return "Waiting for your friend";
    return `Waiting for ${counted(names.filter((name) => !name).length, "more player")}`;
  }
  if (names.length > 2 && bots.includes(position.player)) {
    return `${game.players[position.player]} is thinking`;
  }
  if (seats.length !== 1) return `${game.players[position.player]} to move`;
  if (seats[0] === position.player) return "Your move";
  return mode === "bot" ? "The bot is thinking" : `Waiting for ${names[position.player]}`;
}

/** For a player's first move. @type {(game: Game, state: State) => string} */
function instruction({ drops, look, skin }, { legal }) {
  if (look === "pits") return "Pick a pit to sow its seeds.";
  if (skin?.tallies) return "Pick a stone, or your hand, to see its valid moves.";
  const places = legal.some(({ from, to }) => to && (!from || from === "hand"));
  const steps = legal.some(({ from }) => from && from !== "hand");
  if (!places) return "Pick a stone to see its valid moves.";
  const where = drops ? "Pick a column to drop a stone into" : "Pick a cell to place a stone on";
  return `${where}${steps ? ", or a stone to move" : ""}.`;
}

/** The line under the headline. @type {(game: Game, state: State) => string} */
export function detail(game, state) {
  const { status, reason, result, legal, position, seats, moves } = state;
  if (status === "over") {
    const decided = seats.length === 1 && result.endsWith("win");
    const own = winnersOf(result).includes(seats[0]) ? " You won!" : " You lost.";
    const score = position.counters.find(({ name }) => name === "score")?.values;
    if (score?.length === 1) return `${reason} The score is ${score[0]}.`;
    return `${reason}${decided ? own : ""}`;
  }
  if (status === "waiting") return seats.length ? "Send this link. It also lets others watch." : "";
  if (!seats.length) return "You are watching.";
  const remark = legal.length > 0 && game.skin?.remark?.(position, legal);
  if (remark) return remark;
  if (game.look === "none") return "";
  if (game.ways && legal.length && legal.every(isNamed)) return "Swipe, or use the arrow keys.";
  if (legal.length && legal.every(isNamed)) return "There is no move on the board. Use a button.";
  if (legal.length && legal.every(({ from, to, over }) => !from && over && over === to)) {
    return "Pick a stone to take.";
  }
  if (legal.length && position.last?.player === position.player && !position.last.outcome)
    return "The turn goes on.";
  if (state.clocks && !state.ticking && !state.paused && !state.bots.includes(position.player)) {
    return `The clocks start once ${game.players.length > 2 ? "two players" : "both sides"} have moved.`;
  }
  const made = moves.filter((_, ply) => !state.outcomes?.[ply]).length;
  return legal.length && made < game.players.length ? instruction(game, state) : "";
}

/** The shared counters, and what the marks on the board mean. @type {(game: Game, position: Position) => Child[]} */
export function legend(game, { counters, marks }) {
  const shared = counters.map(
    ({ name, values }) =>
      !isOwn(game, { name, values }) &&
      html(
        "li",
        {},
        `${capitalized(isDuel(game) ? name : name.replaceAll("-", " "))} `,
        html("b", {}, String(values[0])),
      ),
  );
  const rings = (game.skin?.remark ? [] : marks).map(
    ({ name, squares }, index) =>
      squares.length > 0 &&
      !Object.hasOwn(game.walls ?? {}, name) &&
      html("li", {}, icon(ring(index)), capitalized(name)),
  );
  return [...shared, ...rings];
}

/** What a screen reader says of a change. @type {(game: Game, state: State, moved: boolean) => string} */
export function news(game, state, moved) {
  const { position } = state;
  const paths = position.last?.outcome
    ? [position.moved, ...(position.rolls ?? [])]
    : [position.last];
  const words = paths.map((last) => lastMoveWords(game, { ...position, last: last ?? null }));
  const move = moved ? words.join("") : "";
  return `${move}${headline(game, state)}. ${state.reason ?? ""}`;
}
