// One visit to a table: what the page knows of it, and what the player can do there.

import { all, h, update } from "../dom.js";
import { goToTable } from "../links.js";
import { dropToken, keepPass, passFor, recall, tokenOf } from "../memory.js";
import { clearNotice, confirmed, explain, notify } from "../notices.js";
import { messagePage } from "../pages/message.js";
import { call, callOnce, Refusal } from "../server/connect.js";
import { hasEnded, readMove, readState } from "../server/messages.js";
import { joinTable, rematch } from "../server/seating.js";
import { Watch } from "../server/watch.js";
import { Labels } from "../words/labels.js";
import { t } from "../words/language.js";
import { drawBoard } from "./board.js";
import { Choice } from "./choice.js";
import { Projector } from "./frames.js";
import { offerFocus, steer } from "./keyboard.js";
import { drawLobby } from "./lobby.js";
import { Log } from "./log.js";
import { animate } from "./motion.js";
import { drawPrompt, tickClock } from "./prompt.js";
import { drawResult } from "./result.js";
import { drawFelt, drawSeat } from "./seats.js";
import { Sheet } from "./sheet.js";
import { drawTools } from "./tools.js";

/** @import {Pass} from "../memory.js" */
/** @import {Move, Player, Table, TableEvent, Variant} from "../server/messages.js" */
/** @import {Frame} from "./frames.js" */

const TICK_MS = 200;
const DEAD_FOR_GOOD = ["TOKEN_REVOKED", "TABLE_NOT_FOUND"];

/**
 * The page for a table. It lives until `signal` aborts.
 * @param {Pass} pass
 * @param {Variant} variant
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
export async function openTable(pass, variant, signal) {
  try {
    const { table } = await call("GetTable", { tableId: pass.tableId }, tokenOf(pass));
    signal.throwIfAborted();
    keepPass(pass);
    return new Sitting(pass, variant, table, signal).page;
  } catch (error) {
    if (signal.aborted) return h("div");
    const lesser = passAfter(error, pass);
    if (!lesser) throw error;
    return openTable(lesser, variant, signal);
  }
}

/**
 * Forgets a token that a refusal shows to be dead. A host who lost his seat is still the host.
 * @param {unknown} error
 * @param {Pass} pass
 */
function passAfter(error, pass) {
  if (!(error instanceof Refusal) || !DEAD_FOR_GOOD.includes(error.reason)) return;
  dropToken(pass.tableId, tokenOf(pass));
  return passFor(pass.tableId);
}

export class Sitting {
  /** As drawn, which during a pause is a moment behind the server. */
  state = readState({ status: "TABLE_STATUS_WAITING" });
  choice = new Choice();
  online = true;
  /** @type {Move | undefined} */
  hint;
  /** @type {TableEvent | undefined} */
  latest;

  #stage = h("div", { class: "stage" });
  #projector = new Projector((frame) => this.#show(frame));
  #busy = false;
  /** Moves are not offered again until the state that follows the player's last one is drawn. */
  #playedSeq = 0;

  /**
   * @param {Pass} pass
   * @param {Variant} variant
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(pass, variant, table, signal) {
    this.pass = pass;
    this.variant = variant;
    this.table = table;
    this.signal = signal;
    this.labels = new Labels(variant);
    /** @type {string[]} */
    this.jokers = Array.isArray(table.options?.jokers) ? table.options.jokers : [];
    this.log = new Log(this.labels);
    this.sheet = new Sheet(this.labels, tokenOf(pass));
    this.notes = h("aside", { class: "notes" }, this.sheet.element, this.log.element);
    this.page = h("div", { class: "room" }, this.#stage, this.notes);

    /** @type {import("../server/watch.js").Watcher} */
    const watcher = {
      changed: (state, events, live) => this.#projector.add(state, events, live),
      connected: (online) => {
        if (online === this.online) return;
        this.online = online;
        this.#draw();
      },
      refused: (refusal) => {
        if (passAfter(refusal, pass)) return revisit();
        all(document, "#tools")[0].replaceChildren();
        this.#projector.stop();
        this.page.replaceWith(messagePage(explain(refusal)));
      },
    };
    this.watch = new Watch(pass.tableId, tokenOf(pass), watcher, signal);

    const ticker = setInterval(() => tickClock(this.#stage, this), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(ticker);
      this.#projector.stop();
    });
    this.#stage.addEventListener("click", () => this.#projector.skip());
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  // Making a move

  /** @param {string} card */
  tap(card) {
    const { choice } = this;
    if (choice.canAim(card)) return this.choose(choice.aim(card));
    if (choice.canPlay(card)) return this.choose(choice.toggle(card));
    const guess = choice.guess(card);
    if (guess) this.play(guess);
    else if (choice.legal.length) notify(t("cannotPlay"));
  }

  /** @param {Choice} choice */
  choose(choice) {
    if (choice.settled) return this.play(choice.settled.text);
    this.choice = choice;
    this.#draw();
    offerFocus(this.#stage, choice.begun);
  }

  drop() {
    this.choose(new Choice(this.#legalMoves()));
  }

  /** @param {string} move */
  async play(move) {
    const request = { move, seenSeq: this.state.seq };
    await this.#attempt(async () => {
      this.choice = new Choice();
      this.hint = undefined;
      this.#draw();
      this.#playedSeq = (await this.#send("MakeMove", request, this.pass.seatToken)).seq;
    });
    if (!this.signal.aborted) this.drop();
  }

  async askHint() {
    try {
      const { move, seq } = await call(
        "GetHint",
        { tableId: this.pass.tableId },
        this.pass.seatToken,
      );
      if (seq === this.state.seq) this.hint = readMove(move);
      this.#draw();
    } catch (error) {
      notify(explain(error));
    }
  }

  // Running the table

  /**
   * @param {string} method
   * @param {object} request
   */
  host(method, request = {}) {
    return this.#attempt(() => this.#send(method, request, this.pass.hostToken));
  }

  /** @param {number} seat */
  sit(seat) {
    const { seatToken, hostToken } = this.pass;
    return this.#attempt(async () => {
      if (seatToken) return this.#send("ChangeSeat", { seat }, seatToken);
      await joinTable(this.table.inviteCode ?? "", recall("name") ?? "", { seat, hostToken });
      revisit();
    });
  }

  leave() {
    const { tableId, seatToken = "", hostToken } = this.pass;
    return this.#attempt(async () => {
      await callOnce("LeaveTable", { tableId }, seatToken);
      dropToken(tableId, seatToken);
      // The host's watch is refused, and comes back with the host's token.
      if (!hostToken) location.assign("#");
    });
  }

  /** @param {Player} player */
  async remove({ seat, name }) {
    const { status, seq: seenSeq } = this.state;
    const early = status === "waiting";
    if (early || (await confirmed(t("confirmRemove", { name }), t("remove")))) {
      await this.host("RemovePlayer", { seat, seenSeq });
    }
  }

  async resign() {
    if (!(await confirmed(t("confirmResign"), t("resign")))) return;
    await this.#attempt(() => this.#send("Resign", {}, this.pass.seatToken));
  }

  comeBack() {
    return this.#attempt(() => this.#send("ReclaimSeat", {}, this.pass.seatToken));
  }

  async abort() {
    if (await confirmed(t("confirmAbort"), t("abort"))) await this.host("AbortTable");
  }

  rematch() {
    return this.#attempt(async () => goToTable((await rematch(this.pass)).tableId));
  }

  download() {
    const { tableId, variant } = this.pass;
    return this.#attempt(async () => {
      const { scenario } = await call("ExportGame", { tableId }, tokenOf(this.pass));
      const href = URL.createObjectURL(new Blob([scenario], { type: "application/json" }));
      h("a", { href, download: `${variant}-${tableId}.json` }).click();
    });
  }

  /**
   * Does one thing at a time, so that a double tap acts once, and reports a refusal.
   * @param {() => Promise<unknown>} action
   */
  async #attempt(action) {
    if (this.#busy) return;
    this.#busy = true;
    clearNotice();
    try {
      await action();
    } catch (error) {
      notify(explain(error, this.labels, this.state));
    } finally {
      this.#busy = false;
    }
  }

  /**
   * @param {string} method
   * @param {object} request
   * @param {string | undefined} token
   */
  async #send(method, request, token) {
    const answer = await callOnce(method, { tableId: this.pass.tableId, ...request }, token);
    const state = readState(answer.state);
    this.watch.expect(state.seq);
    return state;
  }

  // Showing the table

  /** @param {Frame} frame */
  #show({ state, events, live, sweep }) {
    const moved = state.seq !== this.state.seq;
    const idle = !this.choice.legal.length;
    this.state = state;
    this.page.toggleAttribute("data-paused", Boolean(sweep));
    const told = this.log.add(events, state);
    this.latest = sweep ?? told.at(-1) ?? this.latest;
    if (moved) this.hint = undefined;
    if (!this.#busy) this.choice = this.choice.among(this.#legalMoves());
    if (state.status !== "waiting") this.sheet.follow(state);
    animate(this.#stage, live ? events : [], () => this.#draw());
    if (idle && (moved || !live)) offerFocus(this.#stage, false);
  }

  #legalMoves() {
    return this.state.seq < this.#playedSeq ? [] : this.state.legalMoves;
  }

  #draw() {
    const { state, labels } = this;
    if (!state.seats || this.signal.aborted) return;
    const mine = this.choice.legal.length > 0 && state.waitingFor.includes(state.seat ?? -1);
    document.title = [mine && t("yourTurn"), labels.title, t("brand")].filter(Boolean).join(" · ");
    Object.assign(this.page.dataset, { status: state.status, seq: state.seq });
    update(all(document, "#tools")[0], drawTools(this));
    if (state.status === "waiting") return update(this.#stage, drawLobby(this));
    const middle = hasEnded(state) ? drawResult(this) : [drawBoard(this), drawPrompt(this)];
    update(
      this.#stage,
      drawFelt(state, state.seat ?? 0, (seat) => drawSeat(this, seat), middle),
    );
    tickClock(this.#stage, this);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key !== "Escape") return steer(this.#stage, event);
    this.#projector.skip();
    if (this.choice.begun) this.drop();
  }
}

/** Opens the same address afresh, with whatever tokens are now kept for it. */
function revisit() {
  window.dispatchEvent(new Event("hashchange"));
}
