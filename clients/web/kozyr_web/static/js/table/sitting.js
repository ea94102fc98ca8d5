// One visit to a table: all that the page knows of it, and the one place that draws it.

import { all, h, update } from "../dom.js";
import { revisit } from "../links.js";
import { dropIfDead, isHost, keepPass, markEnded, passFor, tokenOf } from "../memory.js";
import { clearNotice, confirmed, explain, notify } from "../notices.js";
import { drawMessage } from "../pages/message.js";
import { seatCountsOf } from "../server/checking.js";
import { call, callOnce, ignoreRefusal } from "../server/connect.js";
import {
  hasEnded,
  isBetweenGames,
  isOwnTurn,
  playerAt,
  readMove,
  readState,
} from "../server/messages.js";
import { Play } from "../server/play.js";
import { hostTokenOf } from "../server/seating.js";
import { sheetFollower } from "../server/sheet.js";
import { settle } from "../taps.js";
import { Labels } from "../words/labels.js";
import { t } from "../words/language.js";
import { Choice } from "./choice.js";
import { tickClocks } from "./clocks.js";
import { FrameQueue } from "./frames.js";
import { offerFocus, steer } from "./keyboard.js";
import { drawLobby, searchAgain } from "./lobby.js";
import { animate } from "./motion.js";
import { isTalk, News } from "./news.js";
import { NextTable } from "./next.js";
import { drawNotes } from "./notes.js";
import { Outbox } from "./outbox.js";
import { drawResult } from "./result.js";
import { drawFelt } from "./seats.js";
import { measure } from "./sizes.js";
import { chime } from "./sound.js";
import { drawTools } from "./tools.js";

/** @import {Pass} from "../memory.js" */
/** @import {Refusal} from "../server/connect.js" */
/** @import {Move, Sheet, Table, TableEvent} from "../server/messages.js" */
/** @import {Frame} from "./frames.js" */

const TICK_MS = 200;

/**
 * The page for a table. It lives until `signal` aborts.
 * @param {HTMLElement} root
 * @param {Pass} pass
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Page>}
 */
export async function openTable(root, pass, signal) {
  try {
    const { table } = await call("GetTable", { tableId: pass.tableId }, tokenOf(pass));
    if (signal.aborted) return { draw() {} };
    keepPass(pass);
    return new Sitting(root, pass, table, signal);
  } catch (error) {
    // A host who has lost his seat is still the host.
    const lesser = dropIfDead(pass, error) && passFor(pass.tableId);
    if (!lesser) throw error;
    return openTable(root, lesser, signal);
  }
}

export class Sitting {
  /** @type {Frame} During a pause it is a moment behind the server. */
  frame = { state: readState({ status: "TABLE_STATUS_WAITING" }), events: [], live: false };
  /** @type {TableEvent[]} */
  events = [];
  news = new News(() => this.draw());
  next = new NextTable();
  outbox = new Outbox(
    (text) => this.send("SendMessage", { text }),
    () => this.draw(),
  );
  /** Whether the game is over on the server, whatever is still being drawn. */
  ended = false;
  /** @type {number[]} How many can start the game. Read only for the host of a lobby. */
  seatCounts = [];
  /** @type {string | undefined} The side move whose button was pressed. */
  sideVerb;
  /** @type {Sheet} */
  sheet = {};
  choice = new Choice();
  online = true;
  /** @type {{move: Move, seq: number} | undefined} */
  hint;
  /** @type {import("./replay.js").Replay | undefined} Where a finished game is being looked at. */
  replay;
  /** @type {string | undefined} The part of the notes that is open, on a small screen. */
  panel;
  unreadTalk = false;
  wholeLog = false;

  /** @type {Refusal | undefined} Why the table can no longer be shown. */
  #refusal;
  #frames = new FrameQueue((frame) => this.#show(frame));
  #busy = false;
  /** No move is offered until the state that follows the player's last one is drawn. */
  #playedSeq = 0;

  /**
   * @param {HTMLElement} root
   * @param {Pass} pass
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(root, pass, table, signal) {
    this.root = root;
    this.pass = pass;
    this.table = table;
    this.signal = signal;
    /** @type {string[]} */
    this.jokers = Array.isArray(table.options?.jokers) ? table.options.jokers : [];
    this.followSheet = sheetFollower(tokenOf(pass), (sheet) => this.set({ sheet }));

    /** @type {import("../server/play.js").Watcher} */
    const watcher = {
      changed: (state, events, from, live) => {
        if (state.tableId !== pass.tableId) {
          this.next.change(state, events, this);
          this.#hear(events.filter(isTalk), live);
          return this.draw();
        }
        if (!from) {
          this.#frames.stop();
          [this.events, this.news.lines, this.next] = [[], [], new NextTable()];
        }
        this.ended = hasEnded(state);
        // Someone who has resigned waits only for the result.
        if (playerAt(state, state.seat)?.resigned) this.#frames.hurry();
        this.#frames.add(state, events, live);
      },
      moved: (tableId, token) => this.next.arrive(pass, tableId, token),
      connected: (online) => online === this.online || this.set({ online }),
      refused: (refusal) => {
        if (this.ended && (this.next.pass || this.frame.state.rematchTableId)) {
          this.next.lose(refusal);
          return this.draw();
        }
        if (dropIfDead(pass, refusal) && passFor(pass.tableId)) return revisit();
        this.#frames.stop();
        this.#refusal = refusal;
        this.draw();
      },
    };
    this.stream = new Play(pass.tableId, tokenOf(pass), watcher, signal);

    document.body.classList.add("at-table");
    const ticker = setInterval(() => tickClocks(root, this.table), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(ticker);
      this.#frames.stop();
    });
    root.addEventListener("click", () => this.#frames.skip());
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    window.addEventListener("resize", () => this.draw(), { signal });
  }

  /** As drawn. */
  get state() {
    return this.replay?.state ?? this.frame.state;
  }

  /** The events that led to the state as drawn. */
  get history() {
    const { replay, events } = this;
    return replay ? [...events.filter(({ seq }) => seq < replay.seq), ...replay.events] : events;
  }

  /** The moves on offer. */
  get moves() {
    const idle = this.replay || this.#refusal || this.state.seq < this.#playedSeq;
    return idle ? [] : this.state.legalMoves;
  }

  get labels() {
    return new Labels(this.table);
  }

  /** @param {Partial<Sitting>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  draw() {
    const { state, root } = this;
    if (this.signal.aborted || !(state.seats || this.#refusal)) return;
    const { moves } = this;
    if (!moves.some(({ verb }) => verb === this.sideVerb)) this.sideVerb = undefined;
    const { sideVerb } = this;
    this.choice = this.choice.among(
      moves.filter(({ verb, side }) => (sideVerb ? verb === sideVerb : !side)),
    );
    const titles = [moves.length && isOwnTurn(state) && t("yourTurn"), this.labels.variant.title];
    document.title = [...titles, t("brand")].filter(Boolean).join(" · ");
    update(all(document, "#tools")[0], !this.#refusal && drawTools(this));
    update(
      root,
      this.#refusal ? drawMessage(explain(this.#refusal), searchAgain(this)) : this.#room(),
    );
    measure(root);
    tickClocks(root, this.table);
    settle();
  }

  async reword() {
    if (this.#refusal) return;
    this.stream.restart();
    const { tableId } = this.pass;
    const answer = await call("GetTable", { tableId }, tokenOf(this.pass)).catch(ignoreRefusal);
    if (answer) this.table = answer.table;
  }

  // Making a move

  /** @param {string} card */
  askWhyNot(card) {
    const { state, pass } = this;
    if (this.replay || state.status !== "playing" || this.frame.sweep) return;
    const request = { tableId: pass.tableId, move: card, seenSeq: state.seq };
    return this.act(() => call("CheckMove", request, pass.seatToken));
  }

  /** @param {Choice} choice */
  choose(choice) {
    if (choice.settled) return this.play(choice.settled);
    const [picked] = this.choice.picks;
    this.set({ choice });
    offerFocus(this.root, choice.begun, picked);
  }

  putBack() {
    this.sideVerb = undefined;
    this.choose(new Choice(this.choice.legal));
  }

  /** @param {string} sideVerb */
  beginSideMove(sideVerb) {
    this.set({ sideVerb, choice: new Choice() });
    offerFocus(this.root, false);
  }

  /** @param {Move} move */
  async play({ text, label, risky }) {
    const { seq } = this.state;
    if (risky) {
      const warning = this.labels.find("risky") ?? t("riskyMove");
      if (!(await confirmed(`${warning} ${t("playAnyway")}`, label))) return this.putBack();
    }
    clearNotice();
    this.#playedSeq = Number.POSITIVE_INFINITY;
    this.draw();
    this.#playedSeq = await this.stream.move(text, seq).catch((error) => {
      notify(explain(error));
      return 0;
    });
    this.draw();
    offerFocus(this.root, false);
  }

  askHint() {
    const { tableId, seatToken } = this.pass;
    return this.act(async () => {
      const { move, seq } = await call("GetHint", { tableId }, seatToken);
      this.set({ hint: { move: readMove(move), seq } });
    });
  }

  // Everything else that a player does

  /**
   * Does one thing at a time, and reports a refusal. It never holds up a move.
   * @param {() => Promise<unknown>} action
   */
  async act(action) {
    if (this.#busy) return;
    this.#busy = true;
    clearNotice();
    try {
      await action();
    } catch (error) {
      notify(explain(error));
    } finally {
      this.#busy = false;
    }
  }

  /**
   * Changes the table. What comes of it is drawn from the watch alone, whenever the answer comes.
   * @param {string} method
   * @param {object} request
   * @param {string | undefined} token
   */
  async send(method, request = {}, token = this.pass.seatToken) {
    const answer = await callOnce(method, { tableId: this.pass.tableId, ...request }, token);
    this.stream.catchUp(answer.seq ?? answer.state.seq);
  }

  /**
   * @param {string} method
   * @param {object} request
   */
  host(method, request = {}) {
    return this.act(async () => this.send(method, request, await hostTokenOf(this.pass)));
  }

  // Following the table

  /** @param {Frame} frame */
  #show(frame) {
    const { state, events, live } = frame;
    const before = this.frame.state;
    const idle = !this.choice.legal.length;
    this.frame = frame;
    this.events.push(...events);
    this.#hear(events, live, before);
    if (frame.sweep) clearNotice();
    if (hasEnded(state) && !isBetweenGames(state)) markEnded(state.tableId);
    if (state.status === "waiting" && !before.seats && isHost(this.pass))
      seatCountsOf(this.table).then((seatCounts) => this.set({ seatCounts }), ignoreRefusal);
    if (before.seats && isOwnTurn(state) && !isOwnTurn(before)) chime();
    this.followSheet(state);
    animate(this.root, live && !document.hidden ? events : [], () => this.draw());
    if (idle && (state.seq !== before.seq || !live)) offerFocus(this.root, false);
  }

  /**
   * @param {TableEvent[]} events
   * @param {boolean} live
   */
  #hear(events, live, before = this.frame.state) {
    this.news.hear(events, before, live);
    const heard = events.some((event) => isTalk(event) && event.seat !== before.seat);
    this.unreadTalk ||= live && heard && this.panel !== "talk";
  }

  #room() {
    const { state, frame, panel, replay, online } = this;
    /** @type {(sitting: Sitting) => HTMLElement} */
    let stage = drawFelt;
    if (state.status === "waiting") stage = drawLobby;
    else if (hasEnded(state) && !replay) stage = drawResult;
    const marks = {
      "data-status": replay ? "replay" : state.status,
      "data-seq": state.seq,
      "data-paused": Boolean(frame.sweep),
      "data-panel": panel,
    };
    return h(
      "div",
      { class: "room", ...marks },
      h("div", { class: "stage" }, stage(this)),
      drawNotes(this),
      !online && h("p", { class: "reconnecting", role: "status" }, t("reconnecting")),
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (document.querySelector("dialog[open]")) return;
    if (event.key !== "Escape") return steer(this.root, event);
    if (this.panel) return all(document, `#tools [data-key=${this.panel}]`)[0].click();
    this.#frames.skip();
    if (this.choice.begun || this.sideVerb) this.putBack();
  }
}
