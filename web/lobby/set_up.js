// The form that sets up a new game.

/** @import {Game} from "../game/types.js" */
/** @import {Lobby, Terms} from "../server/types.js" */
import { variantWords } from "../game/words.js";
import { cover } from "../guide/pictures.js";
import { checkTable, levelChoice, seatChoice, tableChoice } from "../play/choices.js";
import { gameLink, request, signIn } from "../server/api.js";
import { withSkin } from "../skins/skins.js";
import { button, fill, html } from "../ui/dom.js";
import { asOption, choice } from "../ui/fields.js";
import { remember } from "../ui/storage.js";
import { CLOCKS, clockWords } from "./clocks.js";

/** A server that puts another game first starts from it, whatever was chosen before. @param {Lobby} lobby */
const gameKey = (lobby) => `game-of-${lobby.games[0].name}`;

/** For the next time that the form is shown. @type {(lobby: Lobby, game: Game) => void} */
export const chooseGame = (lobby, game) => {
  remember(gameKey(lobby), game.name);
};

/**
 * @param {Lobby} lobby
 * @param {{input: HTMLInputElement, element: HTMLElement}} name
 * @param {HTMLElement} starter Where its buttons go.
 * @param {(terms: Terms) => Promise<void>} seek
 */
export function setUpForm(lobby, name, starter, seek) {
  const game = choice(
    gameKey(lobby),
    "Game",
    lobby.games.map(withSkin).map((each) => {
      const about = each.skin?.pitch ?? variantWords(each).join(", ");
      return [each.name, cover(each), html("strong", {}, each.title), html("small", {}, about)];
    }),
  );
  game.element.classList.add("choice-game");
  const chosenGame = game.value;
  const mode = choice("mode", "Opponent", [
    ["bot", "The bot"],
    ["local", "A friend here"],
    ["online", "Online"],
  ]);
  const [level, seat] = [levelChoice(lobby.levels), seatChoice()];
  const clocks = CLOCKS.map((each) => clockWords(each));
  const clock = choice("clock", "Clock", clocks.map(asOption));
  const bots = lobby.games.map(({ name, bot }) =>
    choice(`bot-${name}-${bot}`, "Bot", lobby.bots[name].map(asOption), bot),
  );
  const tables = lobby.games.map((each) => tableChoice(each, each.seatings, true));
  const index = () => lobby.games.findIndex(({ name }) => name === chosenGame());
  const bot = () => bots[index()];
  /** Whether a seek can be made: it is for the game as the server offers it. */
  const offeredForTwo = () => lobby.games[index()].players.length === 2;
  const sitters = () => tables[index()].chosen();
  const chosenMode = () => {
    const seats = sitters();
    if (!seats) return mode.value();
    if (seats.includes("guest")) return "online";
    return seats.includes("bot") ? "bot" : "local";
  };
  const withBot = () => sitters()?.includes("bot") ?? mode.value() === "bot";
  /** The keys of the request that seat the players. */
  const seating = () => {
    const seats = sitters();
    if (seats) checkTable(seats);
    if (seats) return { seats };
    if (offeredForTwo()) return mode.value() === "local" ? {} : { seat: seat.value() };
    const pair = ["you", { bot: "bot", online: "guest" }[mode.value()] ?? "you"];
    const second = seat.value() === "random" ? Math.random() < 0.5 : seat.value() === "second";
    return { seats: second ? pair.reverse() : pair };
  };
  const terms = () => ({ game: chosenGame(), ...CLOCKS[clocks.indexOf(clock.value())] });

  const start = async () => {
    await signIn(name.input.value);
    const common = { game: chosenGame(), mode: chosenMode(), ...seating() };
    const particular = {
      ...(withBot() && { bot: bot().value(), level: Number(level.value()) }),
      ...(chosenMode() === "online" && terms()),
    };
    location.hash = gameLink((await request("POST", "games", { ...common, ...particular })).id);
  };
  const update = () => {
    const [against, online] = [withBot(), chosenMode() === "online"];
    const seeks = online && offeredForTwo() && !sitters();
    for (const each of tables) each.element.hidden = each !== tables[index()];
    mode.element.hidden = Boolean(sitters());
    const several = lobby.bots[chosenGame()].length > 1;
    for (const each of bots) each.element.hidden = !(against && several && each === bot());
    level.element.hidden = !against;
    clock.element.hidden = !online;
    name.element.hidden = !against && !online;
    seat.element.hidden = name.element.hidden || mode.element.hidden;
    fill(
      starter,
      seeks && button("Find an opponent", () => seek(terms()), { class: "primary" }),
      button(online ? `Invite ${sitters() ? "friends" : "a friend"}` : "Play", start, {
        class: seeks ? "" : "primary",
      }),
    );
  };
  update();
  const fields = [game, ...tables, mode, ...bots, level, clock, seat, name].map(
    (each) => each.element,
  );
  const element = html("section", { class: "card set-up" }, html("h1", {}, "New game"), ...fields);
  element.append(starter);
  // Leaving the nickname is a change too, and must not replace the button that is being pressed.
  name.element.addEventListener("change", (event) => event.stopPropagation());
  return { element, update, game: chosenGame };
}
