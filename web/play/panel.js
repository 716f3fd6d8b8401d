// What is said and offered beside the board: the status, prompts and buttons.

/** @import {Game, Path} from "../game/types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Host, State} from "./types.js" */
import { namedButtons } from "../board/picker.js";
import { isDuel } from "../game/seats.js";
import { capitalized, counted, listed, variantWords } from "../game/words.js";
import { guideAnchor } from "../guide/guide_page.js";
import { attempt, button, html, nickname, notify, refill } from "../ui/dom.js";
import { nameField } from "../ui/fields.js";
import { detail, headline } from "./status.js";

const FEW_TURNS = 20;

/**
 * @typedef {object} Commands
 * @property {(action: string) => void} act
 * @property {(move: string) => void} move
 * @property {() => void} join Once this browser is a player.
 * @property {() => void} flip
 */

export class Panel {
  #status = html("div", { class: "status" });
  #prompt = html("div", { class: "prompt" });
  /** The buttons of the moves that have no square. */
  named = html("div", { class: "buttons named", role: "group", "aria-label": "Other moves" });
  #buttons = html("div", { class: "buttons" });
  #facts = html("p", { class: "facts" });
  #name = nameField();
  #resigning = false;
  #game;
  #host;
  #commands;

  /**
   * @param {Game} game
   * @param {Host} host
   * @param {Commands} commands
   */
  constructor(game, host, commands) {
    this.#game = game;
    this.#host = host;
    this.#commands = commands;
    this.named.toggleAttribute("data-repeats", !isDuel(game)); // a die is rolled again and again
    const rules =
      !game.skin?.lessons &&
      game.rules &&
      html(
        "details",
        { open: true },
        html("summary", {}, "Rules"),
        html("p", { class: "rules" }, game.rules),
      );
    const parts = [this.#status, this.named, this.#prompt, this.#buttons, this.#facts, rules];
    this.element = html("div", { class: "card" }, ...parts);
  }

  /**
   * @param {State} state
   * @param {{connected: boolean, hint: string, reviewing: boolean}} page
   */
  show(state, page) {
    const game = this.#game;
    const turns = state.position.turns_left;
    const ending = state.status === "playing" && turns !== undefined && turns <= FEW_TURNS;
    refill(
      this.#status,
      html("h1", {}, headline(game, state)),
      html("p", {}, page.hint || detail(game, state)),
      ending && html("p", { class: "warning" }, `⚠ A draw in ${counted(turns, "turn")}.`),
      state.paused && html("p", { class: "warning" }, "⚠ The clocks wait after a server fault."),
      !page.connected && html("p", { class: "warning" }, "⚠ Connection lost. Reconnecting…"),
    );
    const redraw = () => this.show(state, page);
    refill(this.#prompt, ...this.#prompts(state, redraw));
    // A skin's one button is always there, so it can stand among the others.
    const named = this.#namedMoves(state);
    const [steady, passing] = game.skin?.turnEnd ? [named, []] : [[], named];
    refill(this.named, ...passing);
    refill(this.#buttons, ...steady, ...this.#controls(state, page.reviewing, redraw));

    const facts = [
      turns !== undefined && `${counted(turns, "turn")} left`,
      state.spectators > 0 && state.status === "playing" && `${state.spectators} watching`,
      ...variantWords(game),
    ];
    refill(this.#facts, guideAnchor(game), ...facts.map((fact) => fact && ` · ${fact}`));
  }

  /** @type {(label: string, action: string, kind?: string) => HTMLButtonElement} */
  #action(label, action, kind = "") {
    return button(label, () => this.#commands.act(action), { class: kind, "data-key": action });
  }

  /** A button for each move that has no square. @type {(state: State) => Child[]} */
  #namedMoves({ legal, status, seats }) {
    const { ways, skin } = this.#game;
    if (ways && status === "playing" && seats.length) return this.#wayButtons(ways, legal);
    const turnEnd = skin?.turnEnd?.(legal);
    if (!turnEnd) return namedButtons(legal, this.#commands.move, "primary");
    if (status !== "playing" || !seats.length) return [];
    const { move, label, title } = turnEnd;
    const disabled = !legal.some((path) => path.move === move);
    const props = { class: `turn-end${disabled ? "" : " primary"}`, disabled, title };
    return [button(label, () => this.#commands.move(move), { "data-key": move, ...props })];
  }

  /** Each keeps its place, from left to right. @type {(ways: Record<string, number[]>, legal: Path[]) => Child[]} */
  #wayButtons(ways, legal) {
    const moves = Object.keys(ways).sort(
      (a, b) => ways[a][0] - ways[b][0] || ways[b][1] - ways[a][1],
    );
    const steady = moves.map((move) => {
      const props = { "data-key": move, disabled: !legal.some((path) => path.move === move) };
      return button(capitalized(move), () => this.#commands.move(move), props);
    });
    const others = legal.filter(({ move }) => !moves.includes(move));
    return [...steady, ...namedButtons(others, this.#commands.move, "primary")];
  }

  /** @type {(state: State, redraw: () => void) => Child[]} */
  #prompts(state, redraw) {
    const { actions, status, offer, names, rematch } = state;
    if (status === "waiting") return state.seats.length ? invitation() : this.#joining(state);
    this.#resigning &&= actions.includes("resign");
    if (this.#resigning) {
      const answer = (/** @type {boolean} */ yes) => () => {
        this.#resigning = false;
        redraw();
        if (yes) this.#commands.act("resign");
      };
      return [
        html("p", {}, `Give up this game${names.length > 2 ? ", and end it for everyone" : ""}?`),
        button("Yes, resign", answer(true), { class: "primary", "data-key": "yes" }),
        button("Play on", answer(false), { "data-key": "no" }),
      ];
    }
    if (rematch) return [html("a", { href: this.#host.gameLink(rematch) }, "Go to the rematch")];
    if (offer === null) return [];
    const kind = status === "over" ? "rematch" : "draw";
    if (state.seats.includes(offer)) return [html("p", {}, `You have offered a ${kind}.`)];
    return [
      html("p", {}, nickname(names[offer]), ` offers a ${kind}.`),
      actions.includes(kind) && this.#action("Accept", kind, "primary"),
      actions.includes("decline") && this.#action("Decline", "decline"),
    ];
  }

  /** @type {(state: State) => Child[]} */
  #joining({ names, bots }) {
    const hosts = names.filter((name, seat) => name && !bots.includes(seat));
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      attempt(() => this.#host.signIn(this.#name.input.value).then(this.#commands.join));
    };
    return [
      html(
        "p",
        {},
        nickname(listed(hosts)),
        ` invite${hosts.length > 1 ? "" : "s"} you to play ${this.#game.title}`,
      ),
      html(
        "form",
        { submit },
        this.#name.element,
        html("button", { class: "primary", "data-key": "join" }, "Join the game"),
      ),
    ];
  }

  /** @type {(state: State, reviewing: boolean, redraw: () => void) => Child[]} */
  #controls({ actions, status, mode, seats, offer, id }, reviewing, redraw) {
    /** @type {(label: string, action: string, shown: boolean) => Child} */
    const steady = (label, action, shown) => {
      const control = this.#action(label, action); // it keeps its place while it cannot be used
      control.disabled = !actions.includes(action) || (action === "review" && reviewing);
      control.toggleAttribute("data-repeats", action === "undo");
      return shown && control;
    };
    const resign = () => {
      this.#resigning = true;
      redraw();
      /** @type {HTMLElement} */ (this.#prompt.lastElementChild).focus();
    };
    const playing = status === "playing" && seats.length > 0;
    const { drops, look, players } = this.#game;
    const over = status === "over";
    const download = `${this.#game.name}-${id.slice(0, 8)}.json`;
    const record = { class: "button", href: this.#host.recordLink(id), download };
    return [
      actions.includes("rematch") &&
        offer === null &&
        this.#action(players.length > 1 ? "Rematch" : "Play again", "rematch", "primary"),
      steady("Review", "review", over),
      steady("Hint", "hint", playing && mode !== "online"),
      steady("Undo", "undo", actions.includes("undo") || (playing && mode !== "online")),
      steady("Offer a draw", "draw", playing && mode === "online" && players.length === 2),
      steady("Call it off", "resign", status === "waiting" && seats.length > 0),
      playing && button("Resign", resign, { "data-key": "resign" }),
      !drops &&
        look !== "none" &&
        players.length > 1 &&
        button("Flip board", this.#commands.flip, { "data-key": "flip", "data-repeats": true }),
      (over || mode !== "online") && html("a", record, "Download"),
      over && html("a", { class: "button", href: "#/" }, "New game"),
    ];
  }
}

function invitation() {
  const props = { readonly: true, value: location.href, "aria-label": "Invitation link" };
  const link = html("input", { ...props, "data-key": "link", focus: () => link.select() });
  const copy = async () => {
    link.select();
    if (!navigator.clipboard) return notify("The link is selected: copy it now."); // without TLS
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied.");
  };
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    link,
    button("Copy link", copy, { class: "primary", "data-key": "copy" }),
    local && html("small", {}, "This address works on this machine alone. See serve --host."),
  ];
}
