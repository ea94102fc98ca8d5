// Says what has just happened. What the cards and seats do not show stays until it can be read.

import { sentence } from "../cards.js";
import { h } from "../dom.js";

/** @import {TableEvent} from "../server/messages.js" */

export const NEWS_MS = 6000;
const MOST_NEWS = 4;

// Every other kind is news, so a plugin's own events are never missed.
const PLAIN_TO_SEE = new Set([
  ...["dealt", "drew", "revealed", "trump_turned", "trump_set", "deal_started", "ace_drawn"],
  ...["bout_opened", "attacked", "defended", "passed", "defender_changed", "picked_up"],
  ...["discarded", "bid", "played", "trick_taken", "scored"],
  ...["table_joined", "table_seat_changed", "table_renamed", "table_left", "table_arrived"],
  ...["table_started", "table_moved", "table_clock_advanced", "table_metadata_changed"],
]);

/** @param {TableEvent} event */
export const isNews = ({ kind }) => !PLAIN_TO_SEE.has(kind);

/** @param {import("./sitting.js").Sitting} sitting */
export function drawNews({ news, frame, history, replay }) {
  let told = news.slice(-MOST_NEWS).map(({ event }) => event);
  if (replay) told = history.filter(({ seq }) => seq === replay.state.seq).slice(0, MOST_NEWS);
  const latest = frame.sweep ?? (told.length ? undefined : history.at(-1));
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
