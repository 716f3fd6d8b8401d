// Form controls that remember what was last chosen.

/** @import {Child} from "./dom.js" */
import { html } from "./dom.js";
import { recall, remember } from "./storage.js";

export function nameField() {
  const input = html("input", {
    value: recall("name"),
    placeholder: "Guest",
    autocomplete: "nickname",
    "data-key": "name",
    input: () => remember("name", input.value),
  });
  return { input, element: html("label", { class: "field" }, "Your nickname", input) };
}

/** One that is its own label. @type {(text: string) => [string, string]} */
export const asOption = (text) => [text, text];

/**
 * Radio buttons.
 * @param {string} key What the choice is remembered under.
 * @param {string} legend
 * @param {[string, ...Child[]][]} options Each is a value, then its label.
 * @param {string} [usual] The value that a newcomer gets, if not the first.
 */
export function choice(key, legend, options, usual = options[0][0]) {
  const saved = recall(key);
  const start = options.some(([value]) => value === saved) ? saved : usual;
  const labels = options.map(([value, ...label]) => {
    const change = () => remember(key, value);
    const props = { type: "radio", name: key, value, checked: value === start, change };
    return html("label", {}, html("input", props), html("span", {}, ...label));
  });
  const element = html(
    "fieldset",
    { class: "choice" },
    html("legend", {}, legend),
    html("div", {}, ...labels),
  );
  const value = () => /** @type {HTMLInputElement} */ (element.querySelector(":checked")).value;
  return { element, value };
}
