// The page, with the server as the host of its games.

/** @import {Host} from "./play/types.js" */
/** @import {Lobby} from "./server/types.js" */
import { homePage } from "./lobby/home_page.js";
import { chooseGame } from "./lobby/set_up.js";
import { showPages } from "./router.js";
import { gameLink, puzzle, recordLink, request, signIn } from "./server/api.js";
import { Live } from "./server/live.js";

/** @type {Host} */
const host = { connect: (...args) => new Live(...args), gameLink, recordLink, signIn, puzzle };

showPages(host, async () => {
  /** @type {Lobby} */
  const lobby = await request("GET", "lobby");
  return {
    games: lobby.games,
    choose: (game) => chooseGame(lobby, game),
    homePage: (signal) => homePage(lobby, signal),
  };
});
