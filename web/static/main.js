// The page of an export, which hosts its games itself. index.html says which game and model.

import { showPages } from "../router.js";
import { homePage } from "./home_page.js";
import { LocalHost } from "./host.js";
import { fits } from "./local_game.js";
import { gameLink, savedGames } from "./saved_games.js";

const { game = "", rules = "{}", model = "" } = document.body.dataset;
const host = new LocalHost({
  game,
  rules: JSON.parse(rules),
  model: new URL(model, location.href).href,
});
let arriving = true;

showPages(host, async () => {
  const facts = await host.ready();
  if (arriving) {
    arriving = false;
    // A frame that is loaded again has lost its address, so the game in hand is found here.
    const [last] = savedGames();
    const inHand = !location.hash && last?.result === "none" && fits(last, facts);
    if (inHand) location.replace(gameLink(last.id));
    keepOffline().catch(() => {}); // plain HTTP and some frames allow no service worker
  }
  return { games: [facts.board], choose: () => {}, homePage: () => homePage(facts) };
});

async function keepOffline() {
  await navigator.serviceWorker.register("service_worker.js");
}
