// The form that sets up a new game.

/** @import {Game} from "../game/types.js" */
/** @import {Lobby, Terms} from "../server/types.js" */
import { variantWords } from "../game/words.js";
import { cover } from "../guide/pictures.js";
import { levelChoice, seatChoice } from "../play/choices.js";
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
  const bot = () => bots[lobby.games.findIndex(({ name }) => name === chosenGame())];
  const terms = () => ({ game: chosenGame(), ...CLOCKS[clocks.indexOf(clock.value())] });

  const start = async () => {
    await signIn(name.input.value);
    const common = { game: chosenGame(), mode: mode.value() };
    const particular = {
      bot: { seat: seat.value(), bot: bot().value(), level: Number(level.value()) },
      online: { seat: seat.value(), ...terms() },
    }[mode.value()];
    location.hash = gameLink((await request("POST", "games", { ...common, ...particular })).id);
  };
  const update = () => {
    const [against, online] = [mode.value() === "bot", mode.value() === "online"];
    const several = lobby.bots[chosenGame()].length > 1;
    for (const each of bots) each.element.hidden = !(against && several && each === bot());
    level.element.hidden = !against;
    clock.element.hidden = !online;
    seat.element.hidden = name.element.hidden = !against && !online;
    fill(
      starter,
      online && button("Find an opponent", () => seek(terms()), { class: "primary" }),
      button(online ? "Invite a friend" : "Play", start, { class: online ? "" : "primary" }),
    );
  };
  update();
  const fields = [game, mode, ...bots, level, clock, seat, name].map((each) => each.element);
  const element = html("section", { class: "card set-up" }, html("h1", {}, "New game"), ...fields);
  element.append(starter);
  // Leaving the nickname is a change too, and must not replace the button that is being pressed.
  name.element.addEventListener("change", (event) => event.stopPropagation());
  return { element, update, game: chosenGame };
}
