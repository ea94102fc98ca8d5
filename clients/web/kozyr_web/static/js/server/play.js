// Watches a table and moves at it over a WebSocket, with no gap or repeat when it drops. After the
// game the watch goes on to the next table.

import { language } from "../words/language.js";
import { Refusal, randomText, SERVICE } from "./connect.js";
import { readEvent, readState } from "./messages.js";
import { setServerTime } from "./time.js";
import { decode, encode, merge, SUBPROTOCOL } from "./wire.js";

/** @import {State, TableEvent} from "./messages.js" */

/**
 * @typedef {object} Watcher
 * @property {(state: State, events: TableEvent[], from: number, live: boolean) => void} changed
 *   the events are those after entry `from`, and `live` is false while catching up
 * @property {(tableId: string, token: string) => void} moved what follows is from that table
 * @property {(online: boolean) => void} connected
 * @property {(refusal: Refusal) => void} refused the watch is over
 */

// Longer than two of the server's heartbeats.
const SILENCE_MS = 40_000;
const ANSWER_MS = 5000;
// RESOURCE_EXHAUSTED and UNAVAILABLE.
const PASSING_CODES = [8, 14];

export class Play {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {move: object, resolve: (seq: number) => void, reject: (why: Refusal) => void}>} */
  #unanswered = new Map();
  #lastId = 0;
  #watch = { id: 0, live: false };
  /** Where the watch is now, which after the game may be a later table. */
  #at;
  /** @type {any} The last state as it came, for the next patch. */
  #state;
  #seq = 0;
  #failures = 0;
  #reconnection = 0;

  /**
   * @param {string} tableId
   * @param {string} token
   * @param {Watcher} watcher
   * @param {AbortSignal} signal ends the watch
   */
  constructor(tableId, token, watcher, signal) {
    this.tableId = tableId;
    this.token = token;
    this.#at = { tableId, token };
    this.watcher = watcher;
    this.signal = signal;
    // A phone that has slept may hold a dead connection, and not know it.
    document.addEventListener("visibilitychange", () => document.hidden || this.catchUp(), {
      signal,
    });
    window.addEventListener("online", () => this.#connect(), { signal });
    window.addEventListener("offline", () => this.#lost(new Refusal()), { signal });
    signal.addEventListener("abort", () => this.#close());
    this.#connect();
  }

  /**
   * Plays a move, sending it again after each lost connection. It counts once.
   * @param {string} text
   * @param {number} seenSeq
   * @returns {Promise<number>} its entry in the log
   */
  move(text, seenSeq) {
    const id = ++this.#lastId;
    const move = { move: text, seenSeq, requestId: randomText(), language: language() };
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, { move, resolve, reject });
      this.#send([{ id, move }]);
    });
  }

  /** Starts again from the first event, in the page's language. */
  restart() {
    this.#at = { tableId: this.tableId, token: this.token };
    this.#seq = 0;
    this.#connect();
  }

  /**
   * Makes sure that the watch is alive, unless it has reached `seq`.
   * @param {number} seq
   */
  catchUp(seq = Number.POSITIVE_INFINITY) {
    if (seq <= this.#seq) return;
    if (this.#socket?.readyState !== WebSocket.OPEN) this.#connect();
    // This names no watch. All that matters is that it gets an answer.
    else this.#send([{ id: ++this.#lastId, unwatch: this.#lastId }]);
  }

  #connect() {
    this.#close();
    if (this.signal.aborted) return;
    const address = new URL(`${SERVICE}/Play`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address, SUBPROTOCOL);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const moves = [...this.#unanswered].map(([id, { move }]) => ({ id, move }));
      this.#send([this.#newWatch(), ...moves], SILENCE_MS);
    };
    socket.onmessage = ({ data }) => this.#receive(decode(data));
    socket.onclose = () => this.#lost(new Refusal());
    this.#socket = socket;
    this.#expectWithin(SILENCE_MS);
  }

  #close() {
    clearTimeout(this.#reconnection);
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }

  /** @param {Refusal} why */
  #lost(why) {
    this.#close();
    this.watcher.connected(false);
    this.#reconnection = setTimeout(() => this.#connect(), why.delay(this.#failures++));
  }

  /** @param {number} patience */
  #expectWithin(patience) {
    clearTimeout(this.#reconnection);
    this.#reconnection = setTimeout(() => this.#lost(new Refusal()), patience);
  }

  /** @param {object[]} commands */
  #send(commands, patience = ANSWER_MS) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const signed = commands.map((command) => ({ ...command, token: this.#at.token }));
    this.#socket.send(encode({ smallHeartbeats: true, commands: signed }));
    this.#expectWithin(patience);
  }

  #newWatch() {
    this.#watch = { id: ++this.#lastId, live: false };
    const from = { tableId: this.#at.tableId, afterSeq: this.#seq };
    const follow = !this.token.startsWith("key_"); // the console stays at the table that it opened
    const watch = { ...from, language: language(), follow, patches: true };
    return { id: this.#watch.id, watch };
  }

  /** @param {{answers?: any[], updates?: any[], error?: any}} response */
  #receive({ answers = [], updates = [], error }) {
    this.#expectWithin(SILENCE_MS);
    if (error) return this.#lost(refusalOf(error));
    for (const update of updates) if (update.state || update.patch) this.#apply(update);
    for (const { id, error, seq } of [...answers, ...updates]) {
      const refusal = error && refusalOf(error);
      const move = this.#unanswered.get(id);
      if (!move && id !== this.#watch.id) continue;
      // The outcome is unknown, so the move stays among those to send again.
      if (refusal?.passing) return this.#lost(refusal);
      this.#unanswered.delete(id);
      if (!refusal) move?.resolve(seq);
      else if (move) move.reject(refusal);
      else if (refusal.reason === "INTERNAL") return this.#lost(refusal);
      else {
        this.#close();
        return this.watcher.refused(refusal);
      }
    }
  }

  /** @param {any} update */
  #apply({ state, patch, events = [], token }) {
    if (token) {
      [this.#at, this.#seq, this.#watch.live] = [{ tableId: state.tableId, token }, 0, false];
      this.watcher.moved(state.tableId, token);
    }
    const [from, live] = [this.#seq, this.#watch.live];
    this.#state = state ?? merge(this.#state, patch);
    this.#seq = this.#state.seq ?? 0;
    this.#failures = 0;
    this.#watch.live = true;
    if (live && events.length) setServerTime(Date.parse(events.at(-1).time));
    this.watcher.connected(true);
    this.watcher.changed(readState(this.#state), events.map(readEvent), from, live);
  }
}

/** @param {any} error as a Play stream writes it */
function refusalOf({ code, reason, values, message, localizedMessage }) {
  const passing = PASSING_CODES.includes(code) && reason !== "TOO_MANY_STREAMS";
  return new Refusal({ reason, values, passing, message: localizedMessage ?? message });
}
