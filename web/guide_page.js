// The illustrated guides. Their pictures are fixed drawings, which play no part in a game.

/** @import {GameName, Path} from "./types.js" */
import { remember } from "./api.js";
import { Board } from "./board.js";
import { html } from "./dom.js";
import { GAMES } from "./words.js";

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} text
 * @property {string} stones Each is a letter and a square.
 * @property {string} [dots] Squares that the first stone can reach.
 * @property {Omit<Path, "move">[]} [arrows]
 */

/** @type {Record<GameName, Lesson[]>} */
const LESSONS = {
  stones: [
    {
      title: "Race to the far side",
      text: "Each side has eight stones, and White begins. You score a point for each of your unpinned stones on the far rank. Nothing is ever captured.",
      stones: "Wa1 Wb1 Wc1 Wd1 We1 Wf1 Wg1 Wh1 Ba8 Bb8 Bc8 Bd8 Be8 Bf8 Bg8 Bh8",
    },
    {
      title: "Slide forward",
      text: "A stone slides diagonally forward over empty squares, and may stop on any of them. It never goes back.",
      stones: "Wd2 Wg5",
      dots: "c3 b4 a5 e3 f4",
    },
    {
      title: "Jump to pin",
      text: "Jump the first stone on a forward diagonal, or one directly to your left or right, and land on the empty square just behind it. An opponent that you jump is pinned. One jump ends your turn.",
      stones: "Wc3 Bf6 Bb3",
      arrows: [
        { from: "c3", to: "g7" },
        { from: "c3", to: "a3" },
      ],
    },
    {
      title: "Jump to free",
      text: "A pinned stone shows a red cross. It cannot move or score until one of its own side jumps it. You can jump only unpinned opponents and your own pinned stones.",
      stones: "Wc2 we4 bb3",
      arrows: [{ from: "c2", to: "f5" }],
    },
    {
      title: "The end",
      text: "When the player to move has no move, the higher score wins, whoever was stuck. Equal scores draw. Stones on the far rank can still be pinned sideways. Here White wins by 3 to 2.",
      stones: "Wa8 Wc8 Wg8 we8 wd5 wb4 wf3 wh6 Bb1 Bf1 bd1 bc5 bg4 be6 ba3 bh2",
    },
  ],
  "fal-dachai": [
    {
      title: "Bring three stones home",
      text: "Each side has five stones on the board and three in hand, and Red begins. On your turn, do one thing: place, move, take or pass.",
      stones: "Rb2 Rc2 Rd2 Re2 Rf2 Wb6 Wc6 Wd6 We6 Wf6",
    },
    {
      title: "Place, or move like a knight",
      text: "Put a stone from your hand on any empty square. Or move one as a knight does in chess, to an empty square; nothing blocks its way.",
      stones: "Rd4 Wd6 Wb4",
      dots: "b3 b5 c2 c6 e2 e6 f3 f5",
    },
    {
      title: "Take by hopping",
      text: "Hop over an opposing stone next to yours, in any of the eight directions, to the empty square behind. It goes to the bank. If the same stone can take again, you may go on or stop.",
      stones: "Rb2 Wc3 We4",
      arrows: [
        { from: "b2", to: "d4" },
        { from: "d4", to: "f4" },
      ],
    },
    {
      title: "Go home over the edge",
      text: "Take a stone so that yours would land off the board, and yours goes home for good. So keep your own stones away from the edge.",
      stones: "Rf4 Wg4 Rc6 Wb7",
      arrows: [
        { from: "f4", exit: [7, 3] },
        { from: "c6", exit: [0, 7] },
      ],
    },
    {
      title: "Pass, and the end",
      text: "With stones of yours in the bank you may pass, and they all return to your hand. You win with three stones home, or when your opponent has none on the board, as after this take. An empty board is a draw, and so are 200 turns, counting both players'.",
      stones: "Rc3 Rf5 Wd4",
      arrows: [{ from: "c3", to: "e5" }],
    },
  ],
};

/** @type {(game: GameName, lesson: Lesson) => SVGSVGElement} */
function picture(game, { stones, dots, arrows = [] }) {
  const board = new Board(game, false);
  const letters = new Map(stones.split(" ").map((each) => [each.slice(1), each[0]]));
  const indices = [...Array(board.size).keys()];
  const rows = indices.map((row) =>
    indices.map((column) => letters.get(board.squareAt(column, row)) ?? ".").join(""),
  );
  board.show({ rows, player: 0, last: null });
  board.mark({
    selected: dots && stones.slice(1, 3),
    targets: dots?.split(" ").map((to) => ({ move: "", to })),
    arrows: arrows.map((each) => ({ move: "", ...each })),
  });
  board.element.setAttribute("aria-hidden", "true"); // the text beside it says the same
  return board.element;
}

/** @param {GameName} game */
export const cover = (game) => picture(game, LESSONS[game][0]);

/** @param {GameName} game */
export function guidePage(game) {
  const { title } = GAMES[game];
  document.title = `How to play ${title}`;
  const cards = LESSONS[game].map((lesson) =>
    html(
      "section",
      { class: "card" },
      picture(game, lesson),
      html("h2", {}, lesson.title),
      html("p", {}, lesson.text),
    ),
  );
  const play = { class: "button primary", href: "#/", click: () => remember("game", game) };
  const controls = html(
    "section",
    { class: "card" },
    html("h2", {}, "Making a move"),
    html("p", {}, "Click or tap a stone to see its valid moves, then pick one. Or drag it there."),
    game === "fal-dachai" &&
      html("p", {}, "Your hand works like a stone. To go home, pick the house beyond the edge."),
    html(
      "p",
      {},
      "With a keyboard: Tab to the board, arrows to go about, Enter to pick, and Escape to let go.",
    ),
    html("a", play, `Play ${title}`),
  );
  return html(
    "div",
    { class: "guide" },
    html("h1", {}, document.title),
    html("div", {}, ...cards, controls),
  );
}
