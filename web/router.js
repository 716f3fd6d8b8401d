// Shows the page that the address names. Each folder uses only those before it: ui, game, board,
// skins, review, guide, play, puzzle, and then either server and lobby, or static.

/** @import {Description, Game} from "./game/types.js" */
/** @import {Host} from "./play/types.js" */
import { isDuel } from "./game/seats.js";
import { guideLink, guidePage } from "./guide/guide_page.js";
import { GamePage } from "./play/game_page.js";
import { PuzzlePage } from "./puzzle/puzzle_page.js";
import { withSkin } from "./skins/skins.js";
import { ignoreSecondClicks } from "./ui/clicks.js";
import { button, fill, html, refill } from "./ui/dom.js";

/**
 * @typedef {object} Offer What can be played, as it stands.
 * @property {Description[]} games
 * @property {(game: Game) => void} choose Makes it the home page's game.
 * @property {(signal: AbortSignal) => HTMLElement | Promise<HTMLElement>} homePage
 */

const GUIDES_IN_MASTHEAD = 3;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));

/** @type {(host: Host, fetchOffer: () => Promise<Offer>) => void} */
export function showPages(host, fetchOffer) {
  const { title } = document;
  let visit = new AbortController();

  /** It also puts a link to the first games' guides in the masthead. */
  async function offer() {
    const fetched = await fetchOffer();
    const links = fetched.games
      .slice(0, GUIDES_IN_MASTHEAD)
      .map((game) => html("a", { href: guideLink(game), "data-key": game.name }, game.title));
    refill(nav, html("span", {}, "Rules:"), ...links);
    return fetched;
  }

  /** @param {AbortSignal} signal Raised when the page is left. */
  async function page(signal) {
    const [, kind, id, number] = location.hash.split("/");
    if (kind === "game" && id) {
      if (!nav.firstChild) offer().catch(() => {}); // the game says if there is no connection
      return new GamePage(host, id, signal).element;
    }
    const { games, choose, homePage } = await offer();
    const named = games.find(({ name }) => encodeURIComponent(name) === id);
    const game = named && withSkin(named);
    if (game && kind === "guide") return guidePage(game, () => choose(game));
    if (game && isDuel(game) && kind === "puzzle")
      return new PuzzlePage(host, game, number, signal).element;
    return homePage(signal);
  }

  async function route() {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    document.title = title;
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
}
