// The look of Fal Dachai, with its hand, bank and home, and its guide.

/** @import {Path, Skin} from "../game/types.js" */
import { chip, icon } from "../board/art.js";
import { html, svg } from "../ui/dom.js";
import { RED, WHITE } from "./paints.js";

const USUAL_HOME = 3;

/** @type {(label: string, count: string, ...chips: Element[]) => Element[]} */
const tally = (label, count, ...chips) => [
  html("span", { class: "tally-name" }, `${label} `, html("b", {}, count)),
  html("span", { class: "chips" }, ...chips),
];

/** @param {Path[]} legal */
const mayStop = (legal) => legal.some((path) => path.move === "stop");

/** @type {Skin} */
export const FAL_DACHAI = {
  pitch: "Leap like a knight, take by hopping, and bring three stones home.",
  board: { frame: "#27474a", light: "#d9dcc3", dark: "#a9b99f" },
  paints: [RED, WHITE],
  rim: 72, // stones go home over it
  exitWords: "and home",
  advice: "Your hand works like a stone. To go home, pick the house beyond the edge.",

  tallies(game, { counters }, seat, handButton) {
    const { hand, bank, home } = Object.fromEntries(
      counters.map(({ name, values }) => [name, values[seat]]),
    );
    const goal = Number(game.variant.home ?? USUAL_HOME);
    /** @param {number} length */
    const chips = (length) => Array.from({ length }, () => chip(game, seat));
    const sockets = Array.from({ length: goal - home }, () =>
      icon(svg("circle", { class: "socket", r: 34 })),
    );
    handButton.replaceChildren(...tally("Hand", `${hand}`, ...chips(hand)));
    return [
      handButton,
      html("div", { class: "tally bank" }, ...tally("Bank", `${bank}`, ...chips(bank))),
      html(
        "div",
        { class: "tally home" },
        ...tally("Home", `${home}/${goal}`, ...chips(home), ...sockets),
      ),
    ];
  },

  remark({ marks }, legal) {
    const square = marks.find(({ name }) => name === "chain")?.squares[0];
    const choice = mayStop(legal) ? "may take again, or stop" : "takes again";
    return square ? `The stone on ${square} ${choice}.` : "";
  },

  turnEnd: (legal) =>
    mayStop(legal)
      ? { move: "stop", label: "Stop here", title: "End your turn" }
      : { move: "pass", label: "Pass", title: "Your stones in the bank return to your hand" },

  lessons: [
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
