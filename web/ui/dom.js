// Building elements. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Props */

/** @type {(parent: Element, ...children: Child[]) => void} */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * A function among the props listens for the event of that name.
 * @template {Element} E
 * @param {E} element
 * @param {Props} props
 * @param {Child[]} children
 */
function build(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Props} props
 * @param {Child[]} children
 */
export function html(tag, props = {}, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Props} props
 * @param {Child[]} children
 */
export function svg(tag, props = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Sets CSS variables. The content security policy allows no `style` attribute.
 * @type {<E extends HTMLElement | SVGElement>(element: E, variables: object) => E}
 */
export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** @type {(label: Child, click: () => unknown, props?: Props) => HTMLButtonElement} */
export function button(label, click, props = {}) {
  return html("button", { type: "button", click: () => attempt(click), ...props }, label);
}

/** @param {Child[]} children */
export const card = (...children) => html("section", { class: "card" }, ...children);

/** A card with an item for each row, if there are any. @type {(title: string, rows: Child[][]) => Child} */
export function listCard(title, rows) {
  const items = rows.map((row) => html("li", {}, ...row));
  return rows.length > 0 && card(html("h2", {}, title), html("ul", {}, ...items));
}

/** Someone's name, kept from reordering the words around it. @param {string} text */
export const nickname = (text) => html("bdi", {}, text);

/**
 * Like `fill`, but the control with the focus passes it to its successor of the same `data-key`.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  fill(parent, ...children);
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

let noticeTimer = 0;

/** Shows a message for a while. @param {string} text */
export function notify(text) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 6000);
}

/** For screen readers alone. @param {string} text */
export function speak(text) {
  /** @type {HTMLElement} */ (document.getElementById("speech")).textContent = text;
}

/** Runs it, and shows what goes wrong. @param {() => unknown} work */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error));
  }
}
