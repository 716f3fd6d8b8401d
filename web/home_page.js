// Setting up a game, beside the lists of what is going on.

/** @import {GameName, Lobby, Terms} from "./types.js" */
import { connect, gameLink, recall, request, signIn, whoAmI } from "./api.js";
import { attempt, button, fill, html, notify, refill } from "./dom.js";
import { choice, nameField } from "./fields.js";
import { cover } from "./guide_page.js";
import { liveGames, ownGames, ratings, seekers } from "./lists.js";
import { clockWords, GAME_NAMES, GAMES } from "./words.js";

const REFRESH_MS = 4000;
const CLOCKS = [
  { seconds: null, increment: 0 },
  { seconds: 180, increment: 2 },
  { seconds: 300, increment: 3 },
  { seconds: 600, increment: 5 },
  { seconds: 1800, increment: 0 },
];

/** @param {AbortSignal} signal */
export async function homePage(signal) {
  /** @type {Lobby} */
  const lobby = await request("GET", "lobby");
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
    const wanted = `${GAMES[terms.game].title}, ${clockWords(terms).toLowerCase()}`;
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
      ownGames(me?.games ?? []),
      seekers(latest.waiting, seek),
      liveGames(latest.playing),
      ratings(form.game(), latest.ratings[form.game()], me?.player),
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
  });
  showLists();
  const side = html("div", { class: "lists" }, lists, recordLoader());
  return html("div", { class: "home-page" }, form.element, side);
}

/**
 * @param {Lobby} lobby
 * @param {ReturnType<typeof nameField>} name
 * @param {HTMLElement} starter Where its buttons go.
 * @param {(terms: Terms) => Promise<void>} seek
 */
function setUpForm(lobby, name, starter, seek) {
  const game = choice(
    "game",
    "Game",
    GAME_NAMES.map((each) => {
      const { title, pitch } = GAMES[each];
      return [each, cover(each), html("strong", {}, title), html("small", {}, pitch)];
    }),
  );
  const chosenGame = () => /** @type {GameName} */ (game.value());
  const mode = choice("mode", "Opponent", [
    ["bot", "The bot"],
    ["local", "A friend here"],
    ["online", "Online"],
  ]);
  const levels = Array.from({ length: lobby.levels }, (_, index) => `${index + 1}`);
  const legend = `Level, from 1 for a beginner to ${lobby.levels} for full strength`;
  const level = choice("level", legend, levels.map(asOption), "2");
  const seat = choice("seat", "Your seat", [
    ["first", "First"],
    ["second", "Second"],
    ["random", "Random"],
  ]);
  const clocks = CLOCKS.map((each) => clockWords(each));
  const clock = choice("clock", "Clock", clocks.map(asOption));
  const bots = GAME_NAMES.map((each) =>
    choice(`bot-${each}`, "Bot", lobby.bots[each].map(asOption)),
  );
  const bot = () => bots[GAME_NAMES.indexOf(chosenGame())];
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

/** @type {(text: string) => [string, string]} */
const asOption = (text) => [text, text];

function recordLoader() {
  const number = html("input", { type: "number", min: 1, value: 1 });
  const load = async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    const body = new Blob([await chosen.arrayBuffer()]);
    file.value = ""; // so that the same file can be chosen again
    await signIn();
    const wanted = number.value || 1;
    const { id, games, warning } = await request("POST", `records?number=${wanted}`, body);
    if (games > 1 || warning) {
      notify(`This is game ${wanted} of the file's ${games}. ${warning ?? ""}`.trim());
    }
    location.hash = gameLink(id);
  };
  const file = html("input", { type: "file", change: () => attempt(load) });
  return html(
    "section",
    { class: "card loader" },
    html("h2", {}, "Review a record"),
    html("label", { class: "field" }, "A downloaded game, or a file from arena --save", file),
    html("label", { class: "field" }, "If it holds several, the game's number", number),
  );
}
