// The first click of a double click often swaps the control under the pointer for another.

const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };

/**
 * Drops the second click of a double click on a button or link, so that it does one thing once.
 * A control inside `[data-repeats]` may still be pressed again and again.
 */
export function ignoreSecondClicks() {
  /** @type {{event: MouseEvent, control: Element | null} | null} */
  let last = null;
  let touched = false;
  /** @param {MouseEvent} event */
  const filter = (event) => {
    if (event.detail === 0) return; // it came from the keyboard
    const control = /** @type {Element} */ (event.target).closest("button, a");
    const first = last;
    last = { event, control };
    // Not every browser counts taps as it does clicks.
    const second = event.detail > 1 || (touched && first && isDoubleTap(first.event, event));
    const again = control?.closest("[data-repeats]") && name(control) === name(first?.control);
    if (!second || !control || again) return;
    last.control = null;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", filter, { capture: true });
  /** @param {PointerEvent} event */
  const press = (event) => {
    touched = event.pointerType === "touch";
  };
  addEventListener("pointerdown", press, { capture: true });
}

/** The same for a control and the one that is drawn in its stead. @param {Element | null} [control] */
const name = (control) => control?.getAttribute("data-key") ?? control?.textContent;

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
function isDoubleTap(first, second) {
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds && apart < DOUBLE_TAP.pixels;
}
