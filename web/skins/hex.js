// The example game of Hex, whose edges are drawn in the colours of the players who must join them.

/** @import {Description, Skin} from "../game/types.js" */

/**
 * Anyone may name a game "hex", so its own rules must say that the edges are these.
 * @type {(description: Description) => Skin | undefined}
 */
export function hexSkin({ cells, players, rules }) {
  const goal = `${players[0]} wins with a chain of stones from the first rank to the last`;
  if (cells !== "hexagonal" || !rules.includes(goal)) return undefined;
  return { board: { frame: "#7d5d3b", light: "#ecd6a7", dark: "#ecd6a7" }, edges: true };
}
