// Flies cards from where an event says they were to where they went.

import { all, h } from "../dom.js";
import { placeKey } from "../server/messages.js";

/** @import {Place, TableEvent} from "../server/messages.js" */

const FLIGHT = { duration: 320, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };
const STAGGER_MS = 35;
const MOST_FLIGHTS = 24;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Runs `redraw`, and animates the events across it.
 * @param {HTMLElement} root
 * @param {TableEvent[]} events
 * @param {() => void} redraw
 */
export function animate(root, events, redraw) {
  const trips = events.flatMap(({ source, destination, cards, count }) =>
    source && destination
      ? Array.from({ length: count }, (_, index) => ({ source, destination, card: cards[index] }))
      : [],
  );
  if (stillness.matches || !trips.length) return redraw();

  const starts = trips.slice(0, MOST_FLIGHTS).map((trip) => {
    const element = cardElement(root, trip.card, trip.source);
    const from = (element ?? placeElement(root, trip.source))?.getBoundingClientRect();
    return { ...trip, from, face: element?.firstChild?.cloneNode(true) };
  });
  redraw();
  starts.forEach(({ card, destination, from, face }, order) => {
    if (!from) return;
    const timing = {
      ...FLIGHT,
      delay: order * STAGGER_MS,
      fill: /** @type {const} */ ("backwards"),
    };
    const landed = cardElement(root, card, destination);
    if (landed) {
      const translate = between(landed.getBoundingClientRect(), from);
      landed.animate([{ translate, offset: 0 }], timing);
      return;
    }
    const to = placeElement(root, destination)?.getBoundingClientRect();
    if (!to) return;
    const [x, y] = middle(from);
    const ghost = h("span", { class: ["card ghost", !face && "back"], vars: { x, y } }, face);
    document.body.append(ghost);
    const path = { translate: ["0 0", between(from, to)], scale: [1, 0.6], opacity: [1, 1, 0.4] };
    ghost.animate(path, timing).onfinish = () => ghost.remove();
  });
}

/**
 * @param {HTMLElement} root
 * @param {string | undefined} card
 * @param {Place} place where it lies, since it may have a twin elsewhere
 * @returns {HTMLElement | undefined}
 */
function cardElement(root, card, { name }) {
  return all(root, ".zone:not(.mirror)")
    .filter(({ dataset }) => dataset.zone === name)
    .flatMap((zone) => all(zone, "[data-card]"))
    .find(({ dataset }) => dataset.card === card);
}

/**
 * @param {HTMLElement} root
 * @param {Place} place
 */
function placeElement(root, place) {
  const zone = all(root, ".zone").find(({ dataset }) => dataset.key === placeKey(place));
  if (zone?.offsetParent) return zone;
  return root.querySelector(`[data-seat="${place.seat}"]`) ?? root.querySelector(".centre");
}

/** @param {DOMRect} box */
function middle(box) {
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/**
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function between(from, to) {
  const [start, end] = [middle(from), middle(to)];
  return `${end[0] - start[0]}px ${end[1] - start[1]}px`;
}
