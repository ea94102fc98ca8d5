// The web table as support sees it: a spectator's view, or an ended game's replay with every card.

import { button, h, update } from "../dom.js";
import { confirmed } from "../notices.js";
import { call, callOnce } from "../server/connect.js";
import { hasEnded, readEvent } from "../server/messages.js";
import { replayAt, stepsOf } from "../table/replay.js";
import { download } from "../table/result.js";
import { Sitting } from "../table/sitting.js";
import { t } from "../words/language.js";
import { drawPerson, linkTo } from "./parts.js";
import { say } from "./texts.js";

/** @import {TableEvent} from "../server/messages.js" */
/** @import {Key} from "./page.js" */
/** @import {Person} from "./parts.js" */

/** @type {Record<string, "timeout" | "forfeit">} */
const INCIDENTS = {
  table_timeout: "timeout",
  table_away: "timeout",
  table_resigned: "forfeit",
  table_removed: "forfeit",
  table_match_forfeited: "forfeit",
};

/**
 * It goes past `openTable`, which would keep the key in local storage.
 * @param {HTMLElement} root
 * @param {Key} key
 * @param {string} tableId
 * @param {AbortSignal} signal
 */
export async function inspectionPage(root, key, tableId, signal) {
  const { table } = await call("GetTable", { tableId }, key.text);
  if (signal.aborted) return { draw() {} };
  // Their links would lead back to the console, and not to the web table.
  const terms = { ...table, inviteCode: undefined, watchToken: undefined };
  const pass = { tableId, variant: table.variant, watchToken: key.text };
  const page = new Inspection(h("div", { class: "inspected" }), pass, terms, signal);
  page.key = key;
  root.replaceChildren(page.strip, page.root);
  return page;
}

class Inspection extends Sitting {
  strip = h("nav", { class: "strip" });
  /** @type {Key | undefined} */
  key;
  /** @type {TableEvent[] | undefined} The whole game with every card, once it has ended. */
  #revealed;
  /** @type {Set<number>} */
  #botMoves = new Set();
  #sawItRunning = false;

  get history() {
    const { replay } = this;
    const revealed = this.#revealed ?? [];
    if (!revealed.length) return super.history;
    const earlier = revealed.filter(({ seq }) => !replay || seq < replay.seq);
    return [...earlier, ...(replay?.events ?? [])].map((event) => {
      const mark = this.#markOf(event);
      return mark ? { ...event, text: `[${say(mark)}] ${event.text}` } : event;
    });
  }

  draw() {
    const { state } = this.frame;
    if (this.signal.aborted) return;
    if (state.seats && !hasEnded(state)) this.#sawItRunning = true;
    else if (state.seats && !this.#revealed) {
      this.#revealed = [];
      this.act(async () => {
        await this.#reveal();
        if (!this.#sawItRunning) await replayAt(this, 0);
      });
    }
    update(this.strip, this.#drawStrip());
    super.draw();
  }

  async reword() {
    await super.reword();
    if (this.#revealed) await this.act(() => this.#reveal());
  }

  async #reveal() {
    const events = [];
    let pageToken = "";
    do {
      const request = { tableId: this.pass.tableId, reveal: true, pageToken };
      const page = await call("ListEvents", request, this.key?.text);
      events.push(...(page.events ?? []).map(readEvent));
      for (const seq of page.botMoveSeqs ?? []) this.#botMoves.add(seq);
      pageToken = page.nextPageToken;
    } while (pageToken);
    this.#revealed = events;
    this.draw();
  }

  /** @param {TableEvent} event */
  #markOf({ kind, seq, seat }) {
    const mover = () => this.events.find((each) => each.seq === seq)?.seat;
    return INCIDENTS[kind] ?? (this.#botMoves.has(seq) && seat === mover() && "botMove");
  }

  #drawStrip() {
    const { state } = this.frame;
    const { previousTableId } = state.match ?? {};
    const mayAct = !this.key?.readOnly && state.seats > 0 && !hasEnded(state);
    /** @type {Person[]} */
    const people = state.result?.participants ?? state.players;
    const drawn = people.map((person) => [drawPerson(person), mayAct && this.#drawRemove(person)]);
    const abort = () => this.#afterAsking(t("confirmAbort"), t("abort"), "AbortTable", {});
    return [
      h(
        "div",
        { class: "people" },
        linkTo({}, say("tables")),
        previousTableId && linkTo({ table: previousTableId }, say("previousGame")),
        state.rematchTableId && linkTo({ table: state.rematchTableId }, say("nextGame")),
        mayAct && button("abort", t("abort"), abort, "danger"),
        drawn,
      ),
      hasEnded(state) && stepsOf(this).length > 0 && this.#drawMarks(),
    ];
  }

  /** @param {Person} person */
  #drawRemove({ userId, displayName }) {
    const name = `${displayName} (${userId})`;
    const remove = () =>
      this.#afterAsking(say("confirmRemove", { name }), t("remove"), "RemovePlayer", { userId });
    return (
      Boolean(userId) &&
      button(`remove ${userId}`, t("removeName", { name: displayName }), remove, "quiet")
    );
  }

  /** Who made the move that is shown, if no person did, and a way to each timeout and forfeit. */
  #drawMarks() {
    const { replay, events } = this;
    const steps = stepsOf(this);
    const incidents = events.filter(({ kind, seq }) => INCIDENTS[kind] && seq >= steps[0].seq);
    const timedOut = events.some(
      ({ kind, seq }) => kind === "table_timeout" && seq === replay?.seq,
    );
    const byBot = replay && this.#botMoves.has(replay.seq);
    const jumps = incidents.map(({ seq, text }, index) => {
      const step = steps.findLastIndex((each) => each.seq <= seq);
      return button(
        `incident ${index}`,
        `${step + 1}: ${text}`,
        () => replayAt(this, step),
        "quiet",
      );
    });
    return h(
      "div",
      { class: "marks" },
      h("output", {}, (timedOut || byBot) && h("mark", {}, say(timedOut ? "timeout" : "botMove"))),
      !replay &&
        !this.state.result && [
          button("replay", t("replay"), () => replayAt(this, 0), "quiet"),
          button("download", t("download"), () => download(this), "quiet"),
        ],
      jumps,
    );
  }

  /**
   * @param {string} question
   * @param {string} yes
   * @param {string} method
   * @param {object} request
   */
  async #afterAsking(question, yes, method, request) {
    const { tableId } = this.pass;
    if (await confirmed(question, yes))
      await this.act(() => callOnce(method, { tableId, ...request }, this.key?.text));
  }
}
