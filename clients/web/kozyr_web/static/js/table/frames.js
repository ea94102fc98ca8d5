// Shows updates in turn, and pauses on a trick or bout that would be swept away unseen.

import { placeKey, readZone } from "../server/messages.js";
import { inPlay } from "./areas.js";
import { cardOf, picksOf } from "./choice.js";

/** @import {State, TableEvent, Zone} from "../server/messages.js" */

/**
 * @typedef {object} Frame
 * @property {State} state
 * @property {TableEvent[]} events those since the frame before
 * @property {boolean} live whether they are happening now, and so are worth animating
 * @property {TableEvent} [sweep] in a pause, the event that comes next and ends it
 */

const LOOK_MS = 1200;
// A table of quick bots would otherwise fall ever further behind.
const MOST_PAUSES_QUEUED = 2;

export class FrameQueue {
  /** @type {Frame[]} */
  #queue = [];
  /** @type {State | undefined} */
  #latest;
  #laidAt = 0;
  #pause = 0;
  #lookMs = LOOK_MS;

  /** @param {(frame: Frame) => void} show */
  constructor(show) {
    this.show = show;
  }

  /**
   * @param {State} state
   * @param {TableEvent[]} events
   * @param {boolean} live
   */
  add(state, events, live) {
    const before = this.#latest;
    this.#latest = state;
    this.#queue.push(
      ...(before?.status === "playing" && live
        ? frames(before, state, events)
        : [{ state, events, live }]),
    );
    if (!this.#pause) this.#run();
    while (this.#queue.filter((frame) => frame.sweep).length > MOST_PAUSES_QUEUED) this.skip();
  }

  /** Ends a pause early. */
  skip() {
    clearTimeout(this.#pause);
    this.#pause = 0;
    this.#run();
  }

  /** Makes no more pauses. */
  hurry() {
    this.#lookMs = 0;
    this.skip();
  }

  stop() {
    this.#queue = [];
    this.skip();
  }

  #run() {
    for (let frame = this.#queue.shift(); frame; frame = this.#queue.shift()) {
      if (frame.events.some((event) => event.cards.length)) this.#laidAt = performance.now();
      this.show(frame);
      const left = this.#laidAt + this.#lookMs - performance.now();
      if (frame.sweep && left > 0) {
        this.#pause = setTimeout(() => this.skip(), left);
        return;
      }
    }
  }
}

/**
 * An update as frames: one before each sweep, worked out from the events, and then the state.
 * @param {State} before
 * @param {State} after
 * @param {TableEvent[]} events
 */
export function frames(before, after, events) {
  /** @type {Frame[]} */
  const made = [];
  const known = [...before.zones, ...after.zones];
  let zones = before.zones;
  let start = 0;
  events.forEach((event, index) => {
    const sweeps = zones.some((zone) => zone.name === event.source?.name && inPlay(zone));
    if (sweeps && event.destination) {
      const idle = {
        legalMoves: [],
        barredMoves: [],
        waitingFor: [],
        prompt: "",
        deadline: undefined,
      };
      const state = { ...before, ...idle, zones };
      made.push({ state, events: events.slice(start, index), live: true, sweep: event });
      start = index;
    }
    zones = moved(zones, event, known);
  });
  return [...made, { state: after, events: events.slice(start), live: true }];
}

/**
 * The zones after an event has carried its cards from one to another.
 * @param {Zone[]} zones
 * @param {TableEvent} event
 * @param {Zone[]} known zones to learn a new one's layout and facts from
 * @returns {Zone[]}
 */
function moved(zones, { source, destination, cards, count, values }, known) {
  if (!source || !destination) return zones;
  const like = known.find(({ name }) => name === destination.name);
  if (like?.mirror) return zones;

  const rest = zones.map((zone) => {
    if (zone.name !== source.name) return zone;
    // The twin of a card that one seat plays stays in another's hand.
    if (source.seat !== undefined && zone.seat !== source.seat) return zone;
    const going = picksOf(cards);
    const left =
      source.seat === undefined
        ? zone.cards.filter((card) => !cards.includes(card))
        : picksOf(zone.cards)
            .filter((pick) => !going.includes(pick))
            .map(cardOf);
    const seen = zone.cards.length - left.length;
    const gone = seen || (placeKey(zone) === placeKey(source) ? count : 0);
    return { ...zone, cards: left, count: Math.max(zone.count - gone, left.length) };
  });

  const target = rest.find((zone) => placeKey(zone) === placeKey(destination));
  if (target) {
    const faceDown = !target.cards.length && (target.layout === "pile" || target.count > 0);
    const shown = faceDown ? [] : [...target.cards, ...cards];
    const grown = { ...target, cards: shown, count: target.count + count };
    return rest.map((zone) => (zone === target ? grown : zone));
  }
  // Cards that open overlapping zones together, as an attack does, open one each.
  const lots = like?.layout === "overlap" ? cards.map((card) => [card]) : [cards];
  const opened = lots.map((lot, offset) => ({
    ...readZone(destination),
    index: destination.index + offset,
    layout: like?.layout ?? "row",
    cards: lot,
    count: lots.length > 1 ? 1 : count,
    facts: known.find((zone) => zone.layout !== "fan" && zone.cards[0] === lot[0])?.facts ?? values,
  }));
  return [...rest, ...opened];
}
