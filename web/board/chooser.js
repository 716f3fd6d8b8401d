// A menu over the board, for when one click could mean several moves.

/** @import {Game, Stone} from "../game/types.js" */
import { button, fill, html } from "../ui/dom.js";
import { icon, stone } from "./art.js";

/** @typedef {{label: string, kind?: Stone, pick: () => void}} Option */

export class Chooser {
  element = html("div", {
    class: "chooser",
    role: "dialog",
    "aria-label": "Which move?",
    hidden: true,
  });
  #game;
  #closed;

  /**
   * @param {Game} game
   * @param {() => void} closed Called if it closes while it has the focus.
   */
  constructor(game, closed) {
    this.#game = game;
    this.#closed = closed;
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
  }

  /** @param {Option[]} options */
  open(options) {
    const buttons = options.map(({ label, kind, pick }) => {
      const control = button(label, () => {
        this.close();
        pick();
      });
      if (kind) control.prepend(icon(stone(this.#game, kind)));
      return control;
    });
    fill(
      this.element,
      ...buttons,
      button("Cancel", () => this.close(), { class: "cancel" }),
    );
    this.element.hidden = false;
    buttons[0].focus({ preventScroll: true });
  }

  close() {
    if (this.element.contains(document.activeElement)) this.#closed();
    this.element.hidden = true;
    fill(this.element);
  }
}
