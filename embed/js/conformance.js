// For the type checker alone: the module has all that its published types promise.

import { Bot, Game } from "./stonezero.js";

/** @type {Omit<typeof import("./api.js").Game, "prototype">} */
export const game = Game;
/** @type {Omit<typeof import("./api.js").Bot, "prototype">} */
export const bot = Bot;
