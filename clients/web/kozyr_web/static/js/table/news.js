// Says what has just happened, for as long as it is true.

import { sentence } from "../cards.js";
import { h } from "../dom.js";
import { inPlay } from "./areas.js";

/** @import {State, TableEvent} from "../server/messages.js" */

const TALK_MS = 6000;
const MOST_NEWS = 3;

// Every other kind is news, so a plugin's own events are never missed.
const PLAIN_TO_SEE = new Set([
  ...["dealt", "drew", "revealed", "trump_turned", "trump_set", "deal_started", "ace_drawn"],
  ...["bout_opened", "attacked", "defended", "passed", "defender_changed", "picked_up"],
  ...["discarded", "bid", "played", "trick_taken", "scored"],
  ...["table_joined", "table_seat_changed", "table_renamed", "table_left", "table_arrived"],
  ...["table_started", "table_moved", "table_clock_advanced", "table_metadata_changed"],
]);
const BACK_AGAIN = ["table_back", "table_present", "table_arrived", "table_joined"];

/** @param {TableEvent} event */
export const isTalk = ({ kind }) => kind === "table_message";

/** @param {TableEvent} event */
const isPlay = ({ kind }) => !kind.startsWith("table_") || kind === "table_moved";

export class News {
  /** @type {TableEvent[]} */
  lines = [];

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * @param {TableEvent[]} events
   * @param {State} before the table as it was drawn until now
   * @param {boolean} live whether they are happening now. Older ones only end what was told
   */
  hear(events, before, live) {
    for (const event of events) {
      this.lines = this.lines.filter((line) => isTalk(line) || !ends(event, line, before));
      if (!live || PLAIN_TO_SEE.has(event.kind)) continue;
      this.lines.push(event);
      if (isTalk(event)) setTimeout(() => this.#drop(event), TALK_MS);
    }
  }

  /** @param {TableEvent} event */
  #drop(event) {
    this.lines = this.lines.filter((line) => line !== event);
    this.changed();
  }
}

/**
 * Whether an event puts an earlier line out of date. A line about the play belongs to its trick or
 * bout, and no line outlasts the viewer's own next move.
 * @param {TableEvent} event
 * @param {TableEvent} line
 * @param {State} before
 */
function ends(event, line, { seat: viewer, zones }) {
  const later = event.seq > line.seq;
  const sameSeat = event.seat === line.seat;
  if (event.kind === "table_started" || event.kind === "deal_started") return later;
  if (later && isPlay(event) && viewer !== undefined && event.seat === viewer) return true;
  if (!isPlay(line) && sameSeat && BACK_AGAIN.includes(event.kind)) return true;
  if (line.kind === "table_away") return false;
  const swept = zones.filter((zone) => inPlay(zone) && zone.name === event.source?.name);
  const lying = swept.reduce((sum, zone) => sum + zone.count, 0);
  if (!isPlay(line)) return later && lying > 0;
  if (lying && (later || event.count >= lying)) return true;
  return later && isPlay(event) && sameSeat;
}

/** @param {import("./sitting.js").Sitting} sitting */
export function drawNews({ news, frame, history, replay }) {
  const told = replay ? replay.events.slice(0, MOST_NEWS) : news.lines.slice(-MOST_NEWS);
  const last = history.at(-1);
  const latest = frame.sweep ?? (told.length || !last || !isPlay(last) ? undefined : last);
  return h(
    "div",
    { class: "news" },
    h(
      "p",
      { role: "status" },
      told.map(({ text }) => h("span", { class: "told" }, sentence(text))),
      latest && h("span", { class: "latest", "aria-hidden": "true" }, sentence(latest.text)),
    ),
  );
}
