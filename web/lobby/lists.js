// The home page's lists. One with nothing in it is left out, except the ratings of a game
// that two can play.

/** @import {Listed, Lobby, OwnGame, Terms} from "../server/types.js" */
/** @import {Child} from "../ui/dom.js" */
import { winnersOf } from "../game/seats.js";
import { resultWords } from "../game/words.js";
import { gameLink } from "../server/api.js";
import { button, html, listCard, nickname } from "../ui/dom.js";
import { clockWords } from "./clocks.js";

/** @type {(lobby: Lobby, name: string) => Lobby["games"][number] | undefined} */
const gameNamed = (lobby, name) => lobby.games.find((each) => each.name === name);

/** A restarted server may have other games than the page knows. @type {(lobby: Lobby, name: string) => string} */
const titleOf = (lobby, name) => gameNamed(lobby, name)?.title ?? name;

/** @type {(lobby: Lobby, terms: Terms) => string} */
export const termsWords = (lobby, terms) => `${titleOf(lobby, terms.game)} · ${clockWords(terms)}`;

/** @type {(lobby: Lobby, game: Listed, note: string) => Child[]} */
function gameRow(lobby, { id, game, names }, note) {
  const players = names.flatMap((name, seat) => [
    seat > 0 && " v ",
    nickname(name || "a free seat"),
  ]);
  return [
    html("a", { href: gameLink(id), "data-key": `${note}-${id}` }, ...players),
    html("small", {}, `${titleOf(lobby, game)} · ${note}`),
  ];
}

/** @type {(lobby: Lobby, games: OwnGame[]) => Child} */
export function ownGames(lobby, games) {
  /** @param {OwnGame} own */
  const note = ({ game: name, open, result }) => {
    const game = gameNamed(lobby, name);
    if (open) return "In progress";
    const named = game && winnersOf(result).every((seat) => seat < game.players.length);
    return named ? resultWords(game, result) : "Over";
  };
  return listCard(
    "Your games",
    games.map((each) => gameRow(lobby, each, note(each))),
  );
}

/** @param {Lobby} lobby */
export function liveGames(lobby) {
  return listCard(
    "Being played now",
    lobby.playing.map((each) => gameRow(lobby, each, "Watch")),
  );
}

/** @type {(lobby: Lobby, seek: (terms: Terms) => unknown) => Child} */
export function seekers(lobby, seek) {
  const rows = lobby.waiting.map(({ name, ...terms }) => [
    html("span", {}, nickname(name)),
    html("small", {}, termsWords(lobby, terms)),
    button("Accept", () => seek(terms), { "data-key": Object.values(terms).join() }),
  ]);
  return listCard("Waiting for an opponent", rows);
}

/** @type {(lobby: Lobby, game: string, me: number | undefined) => Child} */
export function ratings(lobby, game, me) {
  if (gameNamed(lobby, game)?.seatings.includes(2) === false) return null;
  const rows = lobby.ratings[game] ?? [];
  const heads = ["Rank", "Player", "Rating", "Won", "Drawn", "Lost"];
  const lines = rows.map(({ player, name, rating, wins, draws, losses }, index) =>
    html(
      "tr",
      {},
      html("td", {}, `${index + 1}`),
      // Nicknames need not be unique, so the number tells namesakes apart.
      html(
        "td",
        {},
        nickname(name),
        html("small", {}, ` #${player}${player === me ? ", you" : ""}`),
      ),
      ...[rating, wins, draws, losses].map((each) => html("td", {}, `${each}`)),
    ),
  );
  const head = html("tr", {}, ...heads.map((each) => html("th", { scope: "col" }, each)));
  return html(
    "section",
    { class: "card ratings" },
    html("h2", {}, `Ratings in ${titleOf(lobby, game)}`),
    rows.length
      ? html("table", {}, html("thead", {}, head), html("tbody", {}, ...lines))
      : html("p", { class: "facts" }, "Online games are rated. None has finished yet."),
  );
}
