// The game so far, in sentences.

import { h } from "../dom.js";
import { t } from "../words/language.js";

/** @import {State, TableEvent} from "../server/messages.js" */
/** @import {Labels} from "../words/labels.js" */

export class Log {
  #lines = h("div");
  element = h(
    "section",
    { class: "log" },
    h("h2", {}, t("log")),
    h("div", { class: "lines", role: "log", tabindex: 0, "aria-label": t("log") }, this.#lines),
  );

  /** @param {Labels} labels */
  constructor(labels) {
    this.labels = labels;
  }

  /**
   * Writes events down, and returns those that were worth it.
   * @param {TableEvent[]} events
   * @param {State} state
   */
  add(events, state) {
    // The lobby's comings and goings have no label, since the seats themselves show them.
    const told = events.filter(
      ({ kind }) => !kind.startsWith("table_") || this.labels.find(`event.${kind}`),
    );
    for (const event of told) {
      const own = event.seat !== undefined && event.seat === state.seat;
      this.#lines.append(h("p", { class: own && "mine" }, this.labels.event(event, state)));
    }
    return told;
  }
}
