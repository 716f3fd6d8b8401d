// Setting up a game, beside the lists of what is going on.

/** @import {Lobby, Terms} from "../server/types.js" */
import { guideLink, puzzleButton } from "../guide/guide_page.js";
import { connect, gameLink, request, signIn, whoAmI } from "../server/api.js";
import { attempt, button, card, fill, html, notify, refill } from "../ui/dom.js";
import { nameField } from "../ui/fields.js";
import { recall } from "../ui/storage.js";
import { liveGames, ownGames, ratings, seekers, termsWords } from "./lists.js";
import { setUpForm } from "./set_up.js";

const REFRESH_MS = 4000;

/**
 * @param {Lobby} lobby
 * @param {AbortSignal} signal
 */
export async function homePage(lobby, signal) {
  const name = nameField();
  const starter = html("div", { class: "buttons start" });
  const form = setUpForm(lobby, name, starter, (terms) => seek(terms));
  const lists = html("div", { class: "lists" });

  /** @type {WebSocket | null} */
  let seeking = null;
  const stopSeeking = () => {
    if (seeking) seeking.onclose = null;
    seeking?.close();
    seeking = null;
    form.update();
  };
  /** @param {Terms} terms */
  const seek = async (terms) => {
    await signIn(name.input.value);
    stopSeeking();
    if (signal.aborted) return;
    seeking = connect("seek", { ...terms, token: recall("token") });
    seeking.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (message.type === "waiting") return;
      stopSeeking();
      if (message.type === "paired") location.hash = gameLink(message.id);
      else notify(message.error);
    };
    seeking.onclose = () => {
      stopSeeking();
      notify("The connection was lost, so you are no longer waiting.");
    };
    const wanted = termsWords(latest, terms);
    const cancel = button("Cancel", stopSeeking);
    fill(starter, html("p", { role: "status" }, `Waiting for an opponent: ${wanted}…`), cancel);
    cancel.focus();
  };

  let me = await whoAmI();
  let latest = lobby;
  let drawn = "";
  const showLists = () => {
    const facts = JSON.stringify([latest, me, form.game()]);
    if (facts === drawn) return;
    drawn = facts;
    refill(
      lists,
      ownGames(latest, me?.games ?? []),
      seekers(latest, seek),
      liveGames(latest),
      ratings(latest, form.game(), me?.player),
    );
  };
  const refresh = async () => {
    if (document.hidden) return;
    [latest, me] = await Promise.all([request("GET", "lobby"), whoAmI()]);
    showLists();
  };
  const timer = setInterval(() => refresh().catch(() => {}), REFRESH_MS); // the next may work
  const leave = () => {
    clearInterval(timer);
    stopSeeking();
  };
  if (signal.aborted) leave();
  signal.addEventListener("abort", leave);
  form.element.addEventListener("change", () => {
    stopSeeking();
    showLists();
    showPuzzles();
  });
  const puzzleCard = card();
  const showPuzzles = () => fill(puzzleCard, ...puzzles(lobby, form.game()));
  showLists();
  showPuzzles();
  const side = html("div", { class: "lists" }, lists, puzzleCard, recordLoader(form.game));
  return html("div", { class: "home-page" }, form.element, side);
}

/** @type {(lobby: Lobby, chosen: string) => Element[]} */
function puzzles({ games }, chosen) {
  const links = games
    .filter(({ name }) => name === chosen)
    .flatMap((game) => [
      html("a", { class: "button", href: guideLink(game) }, "How to play"),
      puzzleButton(game, `${game.title} puzzles`),
    ]);
  return [html("h2", {}, "Learn the game"), html("div", { class: "buttons" }, ...links)];
}

/** @param {() => string} chosenGame */
function recordLoader(chosenGame) {
  const number = html("input", { type: "number", min: 1, value: 1 });
  const load = async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    const body = new Blob([await chosen.arrayBuffer()]);
    file.value = ""; // so that the same file can be chosen again
    await signIn();
    const wanted = number.value || 1;
    const query = `number=${wanted}&game=${encodeURIComponent(chosenGame())}`;
    const { id, games, warning } = await request("POST", `records?${query}`, body);
    if (games > 1 || warning) {
      notify(`This is game ${wanted} of the file's ${games}. ${warning ?? ""}`.trim());
    }
    location.hash = gameLink(id);
  };
  const file = html("input", { type: "file", change: () => attempt(load) });
  return card(
    html("h2", {}, "Review a record"),
    html(
      "label",
      { class: "field" },
      "A downloaded game, a file from arena --save, or a list of moves in the chosen game",
      file,
    ),
    html("label", { class: "field" }, "If it holds several, the game's number", number),
  );
}
