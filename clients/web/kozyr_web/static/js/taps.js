// Keeps a tap from acting on a button that has only just come under the finger.

import { all } from "./dom.js";

// Stepping through a game is done by tapping one button fast.
const GUARDED = ":is(.room, dialog) button:not(.repeats)";
/** Nobody sees a change and aims at it sooner than this. */
const REACTION_MS = 300;
const DOUBLE_TAP_MS = 600;
const FINGER_PX = 16;
const NUDGE_PX = 6;

/** @type {WeakMap<Element, {meaning: string, x: number, y: number, readyAt: number}>} */
const seen = new WeakMap();
let lastTap = { x: 0, y: 0, until: 0 };
let keys = false;
let timer = 0;

/** Whether the keyboard was used last. */
export const usingKeys = () => keys;

/** Call after every redraw: it turns off, for a moment, each button that is new or has moved. */
export function settle() {
  const now = performance.now();
  const tapped = now < lastTap.until && document.elementFromPoint(lastTap.x, lastTap.y);
  const waits = all(document, GUARDED).map((button) => {
    const [x, y] = positionOf(button);
    const meaning = `${button.textContent} ${button.matches(".playable, .target")}`;
    let known = seen.get(button);
    if (known?.meaning !== meaning || Math.hypot(x - known.x, y - known.y) > NUDGE_PX) {
      const readyAt = Math.max(now + REACTION_MS, isNearLastTap(button) ? lastTap.until : 0);
      known = { meaning, x, y, readyAt };
      seen.set(button, known);
    }
    if (tapped && button.contains(tapped)) known.readyAt = Math.max(known.readyAt, lastTap.until);
    return { button, wait: known.readyAt - now };
  });
  for (const { button, wait } of waits) {
    if (wait > 0 && !keys) button.setAttribute("aria-disabled", "true");
    else button.removeAttribute("aria-disabled");
  }
  const pending = waits.map(({ wait }) => wait).filter((wait) => wait > 0);
  clearTimeout(timer);
  if (pending.length) timer = setTimeout(settle, Math.min(...pending) + 1);
}

/**
 * Where it is laid out, whatever is lifting or flying it.
 * @param {Element | null} element
 * @returns {number[]}
 */
function positionOf(element) {
  if (!(element instanceof HTMLElement)) return [0, 0];
  const [x, y] = positionOf(element.offsetParent);
  return [x + element.offsetLeft, y + element.offsetTop];
}

/** @param {Element} element */
function isNearLastTap(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const { x, y } = lastTap;
  return Math.max(left - x, x - right, top - y, y - bottom) < FINGER_PX;
}

/** @param {MouseEvent} event */
function screen(event) {
  const { target, clientX: x, clientY: y, detail } = event;
  const button = target instanceof Element && target.closest("button");
  // A key, or a screen reader, presses a button by name and not by place.
  if (!button || !detail) return;
  const now = performance.now();
  const again = now < lastTap.until && Math.hypot(x - lastTap.x, y - lastTap.y) < FINGER_PX;
  if (button.matches(GUARDED) && (again || now < (seen.get(button)?.readyAt ?? 0))) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastTap = { x, y, until: now + DOUBLE_TAP_MS };
    setTimeout(settle);
  }
}

document.addEventListener("click", screen, { capture: true });
for (const type of ["keydown", "pointerdown"]) {
  document.addEventListener(type, () => {
    keys = type === "keydown";
  });
}
