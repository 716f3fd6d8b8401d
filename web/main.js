// Shows the page that the address names, with the server as the host of its games.
// Each folder uses only those before it: ui, game, board, skins, review, guide, play, server, lobby.

/** @import {Host} from "./play/types.js" */
/** @import {Lobby} from "./server/types.js" */
import { guideLink, guidePage } from "./guide/guide_page.js";
import { homePage } from "./lobby/home_page.js";
import { chooseGame } from "./lobby/set_up.js";
import { GamePage } from "./play/game_page.js";
import { gameLink, recordLink, request, signIn } from "./server/api.js";
import { Live } from "./server/live.js";
import { withSkin } from "./skins/skins.js";
import { ignoreSecondClicks } from "./ui/clicks.js";
import { button, fill, html, refill } from "./ui/dom.js";

/** @type {Host} */
const host = { connect: (...args) => new Live(...args), gameLink, recordLink, signIn };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
let visit = new AbortController();

/** It also puts a link to each game's guide in the masthead. */
async function fetchLobby() {
  /** @type {Lobby} */
  const lobby = await request("GET", "lobby");
  const links = lobby.games.map((game) =>
    html("a", { href: guideLink(game), "data-key": game.name }, game.title),
  );
  refill(nav, html("span", {}, "Rules:"), ...links);
  return lobby;
}

/** @param {AbortSignal} signal Raised when the page is left. */
async function page(signal) {
  const [, kind, id] = location.hash.split("/");
  if (kind === "game" && id) {
    if (!nav.firstChild) fetchLobby().catch(() => {}); // the game says if there is no connection
    return new GamePage(host, id, signal).element;
  }
  const lobby = await fetchLobby();
  const game = lobby.games.find((each) => guideLink(each) === `#/${kind}/${id}`);
  return game ? guidePage(withSkin(game), () => chooseGame(lobby, game)) : homePage(lobby, signal);
}

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.title = "StoneZero";
  const element = await page(signal).catch((error) =>
    html("p", { class: "card" }, `${error.message} `, button("Try again", route)),
  );
  if (signal.aborted) return;
  fill(main, element);
  scrollTo(0, 0);
}

ignoreSecondClicks();
addEventListener("hashchange", route);
route();
