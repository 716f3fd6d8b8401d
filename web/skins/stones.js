// The look of Stones!, and its guide.

/** @import {Skin} from "../game/types.js" */
import { BLACK, WHITE } from "./paints.js";

/** @type {Skin} */
export const STONES = {
  pitch: "Race to the far side, and pin the stones that you jump.",
  board: { frame: "#5a3f28", light: "#ecd8ae", dark: "#c49d68" },
  paints: [WHITE, BLACK],
  lessons: [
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
};
