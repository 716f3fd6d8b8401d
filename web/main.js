// Shows the page that the address names.

import { ignoreSecondClicks } from "./clicks.js";
import { button, fill, html } from "./dom.js";
import { GamePage } from "./game_page.js";
import { guidePage } from "./guide_page.js";
import { homePage } from "./home_page.js";
import { GAME_NAMES } from "./words.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

/** @param {AbortSignal} signal Raised when the page is left. */
async function page(signal) {
  const [, kind, name] = location.hash.split("/");
  const game = GAME_NAMES.find((each) => each === name);
  if (kind === "game" && name) return new GamePage(name, signal).element;
  return kind === "guide" && game ? guidePage(game) : homePage(signal);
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
