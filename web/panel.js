// What is said and offered beside the board: the status, prompts and buttons.

/** @import {Child} from "./dom.js" */
/** @import {State} from "./types.js" */
import { gameLink, signIn } from "./api.js";
import { attempt, button, html, nickname, notify, refill } from "./dom.js";
import { nameField } from "./fields.js";
import { counted, GAMES, resultWords } from "./words.js";

const FEW_TURNS = 20;

/**
 * @typedef {object} Commands
 * @property {(action: string) => void} act
 * @property {(move: string) => void} move
 * @property {() => void} join Once this browser is a player.
 * @property {() => void} flip
 */

/** @param {State} state */
export function headline({ game, status, result, mode, seats, position, names }) {
  const colour = GAMES[game].colours[position.player];
  if (status === "over") return resultWords(game, result);
  if (status === "waiting") return seats.length ? "Waiting for your friend" : "You are invited";
  if (seats.length !== 1) return `${colour} to move`;
  if (seats[0] === position.player) return "Your move";
  return mode === "bot" ? "The bot is thinking" : `Waiting for ${names[position.player]}`;
}

/** @param {State} state */
function detail({ status, reason, result, legal, position, seats, moves, clocks, ticking }) {
  if (status === "over") {
    const decided = seats.length === 1 && result.endsWith("win");
    const own = result === (seats[0] ? "p2win" : "p1win") ? " You won!" : " You lost.";
    return `${reason}${decided ? own : ""}`;
  }
  if (status === "waiting") return seats.length ? "Send this link. It also lets others watch." : "";
  if (!seats.length) return "You are watching.";
  if (legal.length && position.chain) {
    const choice = legal.some((path) => path.move === "stop")
      ? "may take again, or stop"
      : "takes again";
    return `The stone on ${position.chain} ${choice}.`;
  }
  if (clocks && !ticking && moves.length < 2) return "The clocks start once both sides have moved.";
  if (!legal.length || moves.length > 1) return "";
  return `Pick a stone${position.reserves ? ", or your hand," : ""} to see its valid moves.`;
}

export class Panel {
  #status = html("div", { class: "status" });
  #prompt = html("div", { class: "prompt" });
  #buttons = html("div", { class: "buttons" });
  #facts = html("p", { class: "facts" });
  element = html("div", { class: "card" }, this.#status, this.#prompt, this.#buttons, this.#facts);
  #name = nameField();
  #resigning = false;
  #commands;

  /** @param {Commands} commands */
  constructor(commands) {
    this.#commands = commands;
  }

  /**
   * @param {State} state
   * @param {{connected: boolean, hint: string, reviewing: boolean}} page
   */
  show(state, page) {
    const turns = state.position.turns_left;
    const ending = state.status === "playing" && turns !== undefined && turns <= FEW_TURNS;
    refill(
      this.#status,
      html("h1", {}, headline(state)),
      html("p", {}, page.hint || detail(state)),
      ending && html("p", { class: "warning" }, `⚠ A draw in ${counted(turns, "turn")}.`),
      state.paused && html("p", { class: "warning" }, "⚠ The clocks wait after a server fault."),
      !page.connected && html("p", { class: "warning" }, "⚠ Connection lost. Reconnecting…"),
    );
    const redraw = () => this.show(state, page);
    refill(this.#prompt, ...this.#prompts(state, redraw));
    refill(this.#buttons, ...this.#controls(state, page.reviewing, redraw));

    const options = Object.entries(state.variant).map(([key, value]) => `${key}=${value}`);
    const facts = [
      turns !== undefined && `${counted(turns, "turn")} left`,
      state.spectators > 0 && state.status === "playing" && `${state.spectators} watching`,
      ...options,
    ];
    const guide = { href: `#/guide/${state.game}`, target: "_blank", "data-key": "guide" };
    refill(
      this.#facts,
      html("a", guide, `How to play ${GAMES[state.game].title}`),
      ...facts.map((fact) => fact && ` · ${fact}`),
    );
  }

  /** @type {(label: string, action: string, kind?: string) => HTMLButtonElement} */
  #action(label, action, kind = "") {
    return button(label, () => this.#commands.act(action), { class: kind, "data-key": action });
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
        html("p", {}, "Give up this game?"),
        button("Yes, resign", answer(true), { class: "primary", "data-key": "yes" }),
        button("Play on", answer(false), { "data-key": "no" }),
      ];
    }
    if (rematch) return [html("a", { href: gameLink(rematch) }, "Go to the rematch")];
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
  #joining({ names, game }) {
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      attempt(() => signIn(this.#name.input.value).then(this.#commands.join));
    };
    return [
      html("p", {}, nickname(names.join("")), ` invites you to play ${GAMES[game].title}`),
      html(
        "form",
        { submit },
        this.#name.element,
        html("button", { class: "primary", "data-key": "join" }, "Join the game"),
      ),
    ];
  }

  /** @type {(state: State, reviewing: boolean, redraw: () => void) => Child[]} */
  #controls({ actions, legal, status, mode, seats, offer, id, game }, reviewing, redraw) {
    /** @type {(label: string, action: string, shown: boolean) => Child} */
    const steady = (label, action, shown) => {
      const control = this.#action(label, action); // it keeps its place while it cannot be used
      control.disabled = !actions.includes(action) || (action === "review" && reviewing);
      control.toggleAttribute("data-repeats", action === "undo");
      return shown && control;
    };
    /** @type {(label: string, move: string, title: string) => HTMLButtonElement} */
    const plain = (label, move, title) => {
      const disabled = !legal.some((path) => path.move === move);
      const kind = disabled ? "turn-end" : "turn-end primary";
      const props = { class: kind, disabled, title, "data-key": move };
      return button(label, () => this.#commands.move(move), props);
    };
    const resign = () => {
      this.#resigning = true;
      redraw();
      /** @type {HTMLElement} */ (this.#prompt.lastElementChild).focus();
    };
    const playing = status === "playing" && seats.length > 0;
    const over = status === "over";
    const chained = legal.some((path) => path.move === "stop");
    return [
      playing &&
        game === "fal-dachai" &&
        (chained
          ? plain("Stop here", "stop", "End your turn")
          : plain("Pass", "pass", "Your stones in the bank return to your hand")),
      actions.includes("rematch") &&
        offer === null &&
        this.#action("Rematch", "rematch", "primary"),
      steady("Review", "review", over),
      steady("Hint", "hint", playing && mode !== "online"),
      steady("Undo", "undo", actions.includes("undo") || (playing && mode !== "online")),
      steady("Offer a draw", "draw", playing && mode === "online"),
      steady("Call it off", "resign", status === "waiting" && seats.length > 0),
      playing && button("Resign", resign, { "data-key": "resign" }),
      button("Flip board", this.#commands.flip, { "data-key": "flip", "data-repeats": true }),
      (over || mode !== "online") &&
        html("a", { class: "button", href: `api/games/${id}/record`, download: true }, "Download"),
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
