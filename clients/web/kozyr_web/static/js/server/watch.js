// Follows one table with no gap or repeat, through dropped connections and hidden tabs.

import { Refusal, stream } from "./connect.js";
import { hasEnded, readEvent, readState } from "./messages.js";

/** @import {State, TableEvent} from "./messages.js" */

/**
 * @typedef {object} Watcher
 * @property {(state: State, events: TableEvent[], live: boolean) => void} changed `live` is false
 *   for the first message of a stream, which catches up
 * @property {(online: boolean) => void} connected
 * @property {(refusal: Refusal) => void} refused the watch is over
 */

// Longer than the gap between the server's heartbeats.
const SILENCE_MS = 45_000;
const CATCH_UP_MS = 3000;
const REMATCH_POLL_MS = { least: 1500, most: 15_000, growth: 1.05 };

export class Watch {
  #seq = 0;
  #failures = 0;
  #connection = new AbortController();
  #timer = 0;
  #poll = REMATCH_POLL_MS.least;

  /**
   * @param {string} tableId
   * @param {string} token
   * @param {Watcher} watcher
   * @param {AbortSignal} signal ends the watch
   */
  constructor(tableId, token, watcher, signal) {
    this.tableId = tableId;
    this.token = token;
    this.watcher = watcher;
    this.signal = signal;
    document.addEventListener("visibilitychange", () => this.#open(), { signal });
    window.addEventListener("online", () => this.#open(), { signal });
    window.addEventListener("offline", () => this.#open(), { signal });
    signal.addEventListener("abort", () => this.#close());
    this.#open();
  }

  /**
   * A call has shown the table to be at `seq`. If the stream does not follow soon, it is dead.
   * @param {number} seq
   */
  expect(seq) {
    if (seq > this.#seq) this.#reopenIn(CATCH_UP_MS);
  }

  #close() {
    clearTimeout(this.#timer);
    this.#connection.abort();
  }

  /** @param {number} delay */
  #reopenIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#open(), delay);
  }

  async #open() {
    this.#close();
    // Over HTTP/1.1 a browser has six connections to a host, and moves need one of them.
    if (document.hidden || this.signal.aborted) return;
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    try {
      await this.#follow(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      if (error.passing || error.code === "internal") {
        this.watcher.connected(false);
        this.#reopenIn(error.delay(this.#failures++));
      } else {
        this.#close();
        this.watcher.refused(error);
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const request = { tableId: this.tableId, afterSeq: this.#seq };
    let state;
    this.#reopenIn(SILENCE_MS);
    for await (const message of stream("WatchTable", request, this.token, signal)) {
      if (signal.aborted) return;
      const live = state !== undefined;
      state = readState(message.state);
      this.#seq = state.seq;
      this.#failures = 0;
      this.#reopenIn(SILENCE_MS);
      this.watcher.connected(true);
      this.watcher.changed(state, (message.events ?? []).map(readEvent), live);
    }
    // A stream ends with its game, but a rematch may be called after that.
    if (state && hasEnded(state) && state.rematchTableId) clearTimeout(this.#timer);
    else this.#reopenIn(this.#poll);
    this.#poll = Math.min(this.#poll * REMATCH_POLL_MS.growth, REMATCH_POLL_MS.most);
  }
}
