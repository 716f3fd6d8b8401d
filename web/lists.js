// The home page's lists. One with nothing in it is left out, except the ratings.

/** @import {Child} from "./dom.js" */
/** @import {GameName, Listed, Lobby, OwnGame, Rating, Terms} from "./types.js" */
import { gameLink } from "./api.js";
import { button, html, nickname } from "./dom.js";
import { clockWords, GAMES, resultWords } from "./words.js";

/** @type {(title: string, rows: Child[][]) => Child} */
function list(title, rows) {
  const items = rows.map((row) => html("li", {}, ...row));
  const card = html("section", { class: "card" }, html("h2", {}, title), html("ul", {}, ...items));
  return rows.length > 0 && card;
}

/** @type {(game: Listed, note: string) => Child[]} */
function gameRow({ id, game, names }, note) {
  const [first, second] = names.map((name) => nickname(name || "a free seat"));
  return [
    html("a", { href: gameLink(id), "data-key": `${note}-${id}` }, first, " v ", second),
    html("small", {}, `${GAMES[game].title} · ${note}`),
  ];
}

/** @param {OwnGame[]} games */
export function ownGames(games) {
  const note = (/** @type {OwnGame} */ each) =>
    each.open ? "In progress" : resultWords(each.game, each.result);
  return list(
    "Your games",
    games.map((each) => gameRow(each, note(each))),
  );
}

/** @param {Listed[]} games */
export function liveGames(games) {
  return list(
    "Being played now",
    games.map((each) => gameRow(each, "Watch")),
  );
}

/** @type {(waiting: Lobby["waiting"], seek: (terms: Terms) => unknown) => Child} */
export function seekers(waiting, seek) {
  const rows = waiting.map(({ name, ...terms }) => [
    html("span", {}, nickname(name)),
    html("small", {}, `${GAMES[terms.game].title} · ${clockWords(terms)}`),
    button("Accept", () => seek(terms), { "data-key": Object.values(terms).join() }),
  ]);
  return list("Waiting for an opponent", rows);
}

/** @type {(game: GameName, rows: Rating[], me: number | undefined) => Child} */
export function ratings(game, rows, me) {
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
    html("h2", {}, `Ratings in ${GAMES[game].title}`),
    rows.length
      ? html("table", {}, html("thead", {}, head), html("tbody", {}, ...lines))
      : html("p", { class: "facts" }, "Online games are rated. None has finished yet."),
  );
}
