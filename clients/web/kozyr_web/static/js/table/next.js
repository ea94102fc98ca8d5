// The table that follows a game: a rematch on offer, or a match's next game.

import { button, h } from "../dom.js";
import { goToTable, link, moveToTable } from "../links.js";
import { dropIfDead, dropToken, isHost, markEnded, passFor, tokenOf } from "../memory.js";
import { hasEnded, isBetweenGames, playerAt } from "../server/messages.js";
import { passOn, rematch } from "../server/seating.js";
import { t } from "../words/language.js";
import { drawCountdown } from "./clocks.js";
import { isTalk } from "./news.js";

/** @import {Pass} from "../memory.js" */
/** @import {Refusal} from "../server/connect.js" */
/** @import {State, TableEvent} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

const ANSWERS = ["table_arrived", "table_declined", "table_withdrew", "table_aborted"];

/** What the watch has told of later tables, while the page still shows the one that ended. */
export class NextTable {
  /** @type {Pass | undefined} */
  pass;
  /** @type {State | undefined} */
  state;
  /** @type {TableEvent[]} */
  events = [];
  /** @type {TableEvent[]} Said at any of them before its game began. */
  talk = [];
  /** @type {Refusal | undefined} Why the viewer has no place there. */
  refusal;
  /** Someone who goes back to an old game, from a later one, is left to look at it. */
  #looksBack = false;

  /**
   * @param {Pass} from
   * @param {string} tableId
   * @param {string} token
   */
  arrive(from, tableId, token) {
    this.#looksBack = Boolean(passFor(tableId));
    this.pass = passOn(this.pass ?? from, tableId, token);
    this.events = [];
  }

  /**
   * @param {State} state
   * @param {TableEvent[]} events
   * @param {Sitting} sitting
   */
  change(state, events, { pass, ended }) {
    this.state = state;
    this.events.push(...events);
    if (state.status === "waiting" || !this.events.some(({ kind }) => kind === "table_started"))
      this.talk.push(...events.filter(isTalk));
    if (state.status === "waiting") this.#looksBack = false;
    if (hasEnded(state) && !isBetweenGames(state)) markEnded(state.tableId);
    // The server has moved him from a table that had not begun.
    if (!ended) dropToken(pass.tableId, tokenOf(pass));
    const isLatestOfMatch = state.match?.games && hasEnded(state) && !state.rematchTableId;
    const matters =
      state.status === "playing" || (isLatestOfMatch && state.abortReason !== "lapsed");
    if (!ended || (matters && !this.#looksBack)) moveToTable(state.tableId);
  }

  /** @param {Refusal} refusal */
  lose(refusal) {
    if (this.pass) dropIfDead(this.pass, refusal);
    [this.state, this.refusal] = [undefined, refusal];
  }
}

/**
 * What the result offers next, and who has answered.
 * @param {Sitting} sitting
 */
export function drawNext(sitting) {
  const { pass, next } = sitting;
  const state = next.state ?? sitting.state;
  const plays = pass.seatToken || isHost(pass);
  if (next.state && state.status !== "waiting" && state.abortReason !== "lapsed") {
    const href = link({ table: state.tableId });
    return [h("a", { class: "button primary", href }, t("toLatestGame"))];
  }
  const answers = next.events.filter(({ kind }) => ANSWERS.includes(kind));
  const answer = next.refusal?.message ?? answers.at(-1)?.text;
  const toLobby = next.state && !pass.seatToken && state.status === "waiting";
  return [
    answer && h("p", { class: "answer", role: "status" }, answer),
    drawWait(state),
    toLobby
      ? h(
          "a",
          { class: "button primary", href: link({ table: state.tableId }) },
          t("followRematch"),
        )
      : plays && drawAnswers(sitting, next.refusal ? pass : (next.pass ?? pass), state),
  ];
}

/**
 * When the next game starts, or the time for agreeing to it runs out.
 * @param {State} state
 */
export function drawWait(state) {
  const { match, startTime, status } = state;
  const start = match?.nextGameTime ?? (status === "waiting" ? startTime : undefined);
  if (start)
    return drawCountdown(
      t(match?.previousTableId || hasEnded(state) ? "nextGameIn" : "botsIn"),
      start,
    );
  return drawCountdown(t(isBetweenGames(state) ? "forfeitIn" : "lapsesIn"), match?.deadline);
}

/**
 * The buttons that agree to the next game, and that turn a rematch down.
 * @param {Sitting} sitting
 * @param {Pass} pass
 * @param {State} state of the table that `pass` is for
 */
export function drawAnswers(sitting, pass, state) {
  const offered = state.status === "waiting";
  const me = playerAt(state, state.seat);
  const agreed = offered && !me?.expected;
  const inMatch = isBetweenGames(state);
  const agree = () =>
    sitting.act(async () => {
      const { tableId } = await rematch(pass);
      if (tableId !== sitting.pass.tableId) goToTable(tableId);
    });
  const decline = () => sitting.act(() => rematch(pass, true));
  const wanted = offered && state.players.some((player) => !player.expected && !player.bot);
  const yes = inMatch ? "nextGame" : wanted ? "acceptRematch" : "rematch";
  const mayDecline = offered && me && !inMatch && !me.declined;
  return h(
    "div",
    { class: "buttons answers" },
    !agreed && button("rematch", t(yes), agree, "primary"),
    mayDecline && button("decline", t(agreed ? "withdraw" : "decline"), decline),
  );
}
