// One game: it keeps the stage, the panel and any review in step with its host.

/** @import {Game, Path, Position} from "../game/types.js" */
/** @import {Host, Message, State} from "./types.js" */
import { ARROWS, moveToward, onSwipe } from "../board/ways.js";
import { isDuel } from "../game/seats.js";
import { startsFar } from "../game/squares.js";
import { moveWords } from "../game/words.js";
import { MoveList } from "../review/moves.js";
import { Review } from "../review/review.js";
import { TurnList } from "../review/turns.js";
import { withSkin } from "../skins/skins.js";
import { attempt, fill, html, notify, speak } from "../ui/dom.js";
import { Panel } from "./panel.js";
import { Stage } from "./stage.js";
import { headline, news } from "./status.js";

const ROLL_MS = 700; // for which a bot's roll is in sight before its move

export class GamePage {
  element = html("div", { class: "game" }, html("p", { class: "card" }, "Connecting…"));
  /** @type {{state: State, stage: Stage} | null} What is on the screen. */
  #shown = null;
  /** @type {Review | null} */
  #review = null;
  #latest = { state: /** @type {State | null} */ (null), at: 0 };
  #queue = Promise.resolve(); // states are shown in turn, each after the last one's animation
  #boardPly = -1;
  /** @type {{position?: Position, legal?: Path[]}} What a review has put on the board. */
  #scene = {};
  #flags = { connected: true, hint: "", dragged: false, joining: false, stale: false };
  #reviewSlot = html("div", { class: "review-slot" });
  /** @type {MoveList | TurnList} */
  #moves = new MoveList();
  #sent = false; // a move, whose answer is not yet shown
  #askedAgain = false;
  /** @type {Panel | null} */
  #panel = null;
  #host;
  #live;
  #signal;

  /**
   * @param {Host} host
   * @param {string} id
   * @param {AbortSignal} signal
   */
  constructor(host, id, signal) {
    this.#host = host;
    this.#signal = signal;
    const lost = () => {
      this.#flags.connected = false;
      this.#showPanel();
    };
    const gone = (/** @type {string} */ why) =>
      fill(
        this.element,
        html("p", { class: "card" }, `${why} `, html("a", { href: "#/" }, "Play")),
      );
    this.#live = host.connect(id, { message: (each) => this.#receive(each), lost, gone }, signal);
    const ticker = setInterval(() => this.#showClocks(), 200);
    signal.addEventListener("abort", () => {
      clearInterval(ticker);
      this.#review?.end();
    });
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "state") this.#receiveState(message);
    else if (message.type === "refusal") notify(message.error);
    if (message.type === "ack" || message.type === "pong") return;
    this.#queue = this.#queue.then(() => attempt(() => this.#show(message)));
  }

  /** @param {State} state */
  #receiveState(state) {
    const flags = this.#flags;
    const before = this.#latest.state;
    this.#latest = { state, at: performance.now() };
    if (flags.joining && state.actions.includes("join")) this.#live.send({ type: "join" });
    if (!flags.connected && this.#review?.complete === false) this.#live.send({ type: "review" });
    flags.stale ||= !flags.connected;
    flags.joining = false;
    flags.connected = true;
    const agreed = before && state.rematch && state.rematch !== before.rematch;
    const invited = state.mode === "online" && state.names.length > 2 && !this.#askedAgain;
    if (agreed && state.seats.length && !invited)
      location.hash = this.#host.gameLink(`${state.rematch}`);
  }

  /** @param {Message} message */
  async #show(message) {
    if (this.#signal.aborted) return;
    if (message.type === "state") return this.#showState(message);
    if (!this.#shown) return;
    const { state, stage } = this.#shown;
    if (message.type === "refusal") {
      this.#flags.hint = "";
      this.#sent = false;
      if (this.#review) this.#review.end();
      else stage.picker.offer(state.legal);
    } else if (message.type === "hint" && message.ply === state.moves.length) {
      this.#flags.hint = `Hint: ${moveWords(stage.board.game, message.path)}.`;
      stage.picker.point([message.path]);
      speak(this.#flags.hint);
    } else if (message.type === "positions") {
      this.#review?.end();
      this.#review = new Review(stage.board.game, message.positions, state.result, {
        stepped: () => this.#showReview(),
        explore: (ply, line) => this.#live.send({ type: "explore", ply, line }),
      });
      fill(this.#reviewSlot, this.#review.element);
    } else if (message.type === "verdict") {
      this.#review?.verdicts.push(message);
      return this.#showReview();
    } else if (message.type === "variation") {
      this.#review?.receive(message);
    }
    this.#showReview();
    this.#showPanel();
  }

  /** @param {State} state */
  async #showState(state) {
    const before = this.#shown?.state;
    const flags = this.#flags;
    const reseated = !before || `${before.seats}` !== `${state.seats}`;
    const moved = `${before?.moves}` !== `${state.moves}`;
    const changed = reseated || moved || flags.stale || before.status !== state.status;
    const game = this.#shown?.stage.board.game ?? withSkin(state.board);
    const near = `${state.seats}` === "1" && game.players.length === 2 ? 1 : 0;
    const stage =
      this.#shown && !reseated
        ? this.#shown.stage
        : this.#setStage(game, near, startsFar(game, near));
    this.#shown = { state, stage };
    if (moved) flags.hint = "";
    if (state.status !== "over") {
      this.#review?.end();
      this.#review = null;
      fill(this.#reviewSlot);
    }
    document.title = `${headline(game, state)} · ${game.title}`;
    this.#showPanel();
    if (this.#review) return this.#showReview();

    stage.showSeats(state, state.position);
    this.#showClocks();
    this.#moves.show(state, state.moves.length);
    if (changed) {
      if (before) speak(news(game, state, moved));
      const made = state.moves.filter((_, ply) => ply >= this.#boardPly && !state.outcomes?.[ply]);
      const animated = !flags.dragged && this.#boardPly >= 0 && made.length === 1;
      flags.dragged = flags.stale = this.#sent = false;
      this.#boardPly = state.moves.length;
      const atRest = stage.board.show(state.position, animated);
      stage.picker.offer(state.legal);
      await atRest;
    } else if (state.offer !== null && state.offer !== before.offer) {
      speak(
        `${state.names[state.offer]} offers a ${state.status === "over" ? "rematch" : "draw"}.`,
      );
    }
    this.element.dataset.ply = String(state.moves.length);
    if (state.mode === "record" && !before) this.#act("review");
    const botNext = state.status === "playing" && state.bots.includes(state.position.player);
    if (changed && botNext && !isDuel(game) && !document.hidden) {
      await new Promise((resolve) => setTimeout(resolve, ROLL_MS));
    }
  }

  /** @type {(game: Game, near: number, flipped: boolean) => Stage} */
  #setStage(game, near, flipped) {
    const stage = new Stage(game, near, flipped, (path, dragged) => this.#play(path, dragged));
    if (!this.#panel && !isDuel(game)) this.#moves = new TurnList(game);
    if (game.ways) {
      // A drag that carries a stone is no swipe.
      onSwipe(stage.board.element, (step) => stage.picker.selected || this.#go(step));
    }
    this.#panel ??= new Panel(game, this.#host, {
      act: (type) => this.#act(type),
      move: (move) => this.#play({ move }, false),
      join: () => {
        this.#flags.joining = true;
        this.#live.reconnect(); // now with a token
      },
      flip: () => this.#flip(),
    });
    if (game.look === "none") stage.element.append(this.#panel.named);
    const parts = [this.#panel.element, this.#reviewSlot, this.#moves.element];
    if (this.#shown) this.#shown.stage.element.replaceWith(stage.element);
    else fill(this.element, stage.element, html("aside", {}, ...parts));
    this.#boardPly = -2;
    this.#scene = {};
    return stage;
  }

  #flip() {
    if (!this.#shown) return;
    const { state, stage } = this.#shown;
    const { game, flipped } = stage.board;
    this.#shown = { state, stage: this.#setStage(game, 1 - stage.near, !flipped) };
    this.#flags.stale = true;
    this.#queue = this.#queue.then(() => this.#showState(this.#shown?.state ?? state));
  }

  #showReview() {
    const review = this.#review;
    if (!review || !this.#shown) return;
    const { state, stage } = this.#shown;
    const { ply, verdicts } = review;
    const { position, depth, legal, arrows } = review.scene;
    const before = this.#scene;
    if (position !== before.position) {
      const next = depth === this.#boardPly + 1 && !position.last?.outcome;
      stage.board.show(position, !this.#flags.dragged && next);
      this.#flags.dragged = false;
    }
    this.#boardPly = depth;
    this.#scene = { position, legal };
    const status = legal.length ? "playing" : "over";
    stage.showSeats({ ...state, status, legal, seats: [], away: [] }, position);
    if (legal !== before.legal) stage.picker.offer(legal); // or a verdict would drop a held stone
    stage.picker.point(arrows);
    review.show();
    this.#moves.show(state, ply, verdicts, (wanted) => review.go(wanted));
  }

  #showPanel() {
    const page = { ...this.#flags, reviewing: Boolean(this.#review) };
    if (this.#shown) this.#panel?.show(this.#shown.state, page);
  }

  #showClocks() {
    const { state, at } = this.#latest;
    if (state) this.#shown?.stage.showClocks(state, performance.now() - at);
  }

  /** @param {string} type */
  #act(type) {
    // The bots' turns may still be on their way to the screen.
    const paced = this.#shown && !isDuel(this.#shown.stage.board.game);
    const state = paced ? this.#latest.state : this.#shown?.state;
    this.#live.send({ type, ply: state?.moves.length });
    this.#askedAgain ||= type === "rematch";
    if (type !== "hint") return;
    this.#flags.hint = "Looking for a hint…";
    this.#showPanel();
  }

  /** @type {(path: Path, dragged: boolean) => void} */
  #play(path, dragged) {
    if (!this.#shown || (this.#sent && !isDuel(this.#shown.stage.board.game))) return;
    this.#sent = !this.#review;
    this.#flags.dragged = dragged;
    this.#shown.stage.picker.offer([]);
    this.#scene.legal = undefined;
    const review = this.#review;
    if (review) attempt(() => review.play(path.move));
    else this.#live.move(this.#shown.state.moves.length, path.move);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const plain = !(event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey);
    if (plain && this.#review?.press(event.key)) event.preventDefault();
    const steers = this.#shown?.stage.board.game.ways && this.#shown.state.status === "playing";
    if (!(plain && steers && event.key in ARROWS) || event.target instanceof HTMLInputElement)
      return;
    event.preventDefault();
    this.#go(ARROWS[event.key]);
  }

  /** Makes the move that goes right and down so far, if it is legal. @param {number[]} step */
  #go(step) {
    if (!this.#shown) return;
    const move = moveToward(this.#shown.stage.board, step);
    const legal = this.#review?.scene.legal ?? this.#shown.state.legal;
    const path = legal.find((each) => each.move === move);
    if (path) this.#play(path, false);
  }
}
