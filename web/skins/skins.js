// The games that have a look or a guide of their own. Nothing else knows a game by name.

/** @import {Description, Game, Skin} from "../game/types.js" */
import { FAL_DACHAI } from "./fal_dachai.js";
import { hexSkin } from "./hex.js";
import { STONES } from "./stones.js";

/** @type {Map<string, (description: Description) => Skin | undefined>} */
const SKINS = new Map([
  ["stones", () => STONES],
  ["fal-dachai", () => FAL_DACHAI],
  ["hex", hexSkin],
]);

/** @type {(description: Description) => Game} */
export function withSkin(description) {
  return { ...description, skin: SKINS.get(description.name)?.(description) };
}
