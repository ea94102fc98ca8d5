// Arrow keys among the cards and moves, and a focus that follows the game.

import { all } from "../dom.js";
import { usingKeys } from "../taps.js";

const CONTROLS = ".felt button.card, .moves button";
/** @type {Record<string, string>} */
const STEPS = { ArrowLeft: "back", ArrowRight: "on" };
const TAKES_ARROWS = "input, select, .lines";

/**
 * @param {HTMLElement} root
 * @param {KeyboardEvent} event
 */
export function steer(root, event) {
  if (
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    document.activeElement?.matches(TAKES_ARROWS)
  )
    return;
  // The focus moves on after each move, so a key held down would play the whole hand.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  const [step] = all(root, `.replay [data-key=${STEPS[event.key]}]`);
  if (step) {
    step.click();
    return event.preventDefault();
  }
  const controls = all(root, CONTROLS);
  const at = controls.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  /** @type {Record<string, HTMLElement | undefined>} */
  const reach = {
    ArrowLeft: controls.at(Math.max(at, 0) - 1),
    ArrowRight: controls[(at + 1) % controls.length],
    ArrowUp: first(root, ".card.target", ".moves button"),
    ArrowDown: first(root, ".own .playable", ".own button"),
  };
  const wanted = reach[event.key];
  if (!wanted) return;
  wanted.focus();
  event.preventDefault();
}

/**
 * Puts the focus on the likeliest next thing to press, unless it is busy somewhere else.
 * @param {HTMLElement} root
 * @param {boolean} begun whether a move is half made
 * @param {string} [putBack] the card that was picked until now
 */
export function offerFocus(root, begun, putBack) {
  if (!focusIsAtTable(root)) return;
  const likely = begun
    ? [".card.target:not(.risky)", ".card.target", ".move", "[aria-pressed=true]"]
    : [`.own [data-key="${putBack}"]`, ".playable:not(.risky)", ".move", ".playable"];
  // Someone who taps has no use for a focus ring that moves by itself.
  first(root, ".result", ...(usingKeys() ? [...likely, "[data-key=on]"] : []))?.focus({
    preventScroll: true,
  });
}

/** @param {HTMLElement} root */
function focusIsAtTable(root) {
  const focused = document.activeElement;
  return focused === document.body || all(root, CONTROLS).some((control) => control === focused);
}

/**
 * @param {HTMLElement} root
 * @param {...string} selectors
 * @returns {HTMLElement | undefined}
 */
function first(root, ...selectors) {
  return selectors.flatMap((selector) => all(root, selector))[0];
}
