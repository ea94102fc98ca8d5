// A table that is being set up: what was chosen, what the server thinks of it, and making it.

import { goToTable } from "../links.js";
import { recall, remember } from "../memory.js";
import { checkOptions, seatCountsOf } from "../server/checking.js";
import { Refusal } from "../server/connect.js";
import { createTable, fillWithBots, findTable, joinOwnTable } from "../server/seating.js";
import { variantOf } from "../server/variants.js";
import { chosenBot, ownName } from "./forms.js";
import { seatOptionsOf } from "./terms.js";

/** @import {Options} from "../server/messages.js" */

const USUAL_SEATS = 4;
/** People always get a clock unless the host says otherwise, or one who left would stop the game. */
export const USUAL_MOVE_SECONDS = 60;
export const BOTS_AFTER_SECONDS = 20;
const MOST_TIMEOUTS = 2;

export class Draft {
  /** @type {Options} */
  options = {};
  /** @type {Record<string, Options>} */
  houseRules = {};
  moveTime = "";
  botDelay = "0.8s";
  hints = true;
  chat = true;
  public = false;
  games = 1;
  /** @type {Refusal | undefined} */
  refusal;
  busy = false;
  /** @type {{options?: Options, rulesText?: string}} What the server made of the last choice. */
  checked = {};

  #checks = 0;

  /**
   * @param {string} variant
   * @param {() => void} changed
   */
  constructor(variant, changed) {
    this.variant = variant;
    this.changed = changed;
    const { seatCounts = [], minSeats } = variantOf(variant);
    this.seatCounts = seatCounts;
    this.seats = seatCounts.findLast((count) => count <= USUAL_SEATS) ?? seatCounts[0] ?? minSeats;
    const kept = recall(`draft.${variant}`, "sessionStorage");
    Object.assign(this, kept);
    if (kept) this.check();
  }

  /** @param {Partial<Draft>} changes */
  set(changes) {
    Object.assign(this, changes);
    for (const name of seatOptionsOf(this.variant))
      if (this.options[name] >= this.seats) delete this.options[name];
    const { seats, options, houseRules, moveTime, botDelay, hints, chat, games } = this;
    const kept = { seats, options, houseRules, moveTime, botDelay, hints, chat, games };
    remember(`draft.${this.variant}`, { ...kept, public: this.public }, "sessionStorage");
    this.changed();
    if (changes.options || changes.houseRules || changes.seats) this.check();
  }

  /** Asks which numbers of seats go with the options, and whether the chosen one does. */
  async check() {
    const check = ++this.#checks;
    const [counted, checked] = await Promise.allSettled([seatCountsOf(this), checkOptions(this)]);
    if (check !== this.#checks) return;
    if (counted.status === "fulfilled") this.seatCounts = counted.value;
    if (checked.status === "fulfilled") this.checked = checked.value;
    this.refusal = checked.status === "rejected" ? checked.reason : undefined;
    this.changed();
  }

  /** @param {string} company `bots`, `friends` or `strangers` */
  async play(company) {
    if (this.busy) return;
    this.#checks++;
    this.set({ busy: true, refusal: undefined });
    try {
      await (company === "strangers" ? this.#find() : this.#create(company === "bots"));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error;
    } finally {
      this.set({ busy: false });
    }
  }

  get #game() {
    const { variant, seats, options, houseRules, games } = this;
    const match = games > 1 ? { games, autoAdvance: "15s" } : undefined;
    return { variant, seats, options, houseRules, match };
  }

  /** @param {boolean} withBots */
  #settings(withBots) {
    const { botDelay, hints, chat } = this;
    const moveTime = this.moveTime || `${withBots ? 0 : USUAL_MOVE_SECONDS}s`;
    return { moveTime, botDelay, hints, ...(!withBots && { chat, maxTimeouts: MOST_TIMEOUTS }) };
  }

  async #find() {
    const search = {
      settings: { ...this.#settings(false), bot: chosenBot(variantOf(this.variant)) },
      botsAfter: `${BOTS_AFTER_SECONDS}s`,
      name: ownName(),
    };
    goToTable((await findTable({ ...this.#game, ...search })).tableId);
  }

  /** @param {boolean} withBots */
  async #create(withBots) {
    // The host starts the game himself, since he may be away sharing the link when it fills.
    const lobby = !withBots && { public: this.public, manualStart: true };
    const wanted = { ...this.#game, settings: { ...this.#settings(withBots), ...lobby } };
    // Nobody is kept waiting by someone who plays bots, so he takes his time between games.
    if (withBots && this.games > 1) Object.assign(wanted, { match: { games: this.games } });
    const pass = await joinOwnTable(await createTable(wanted), ownName());
    const bots = Array(this.seats - 1).fill(chosenBot(variantOf(this.variant)));
    try {
      if (withBots) await fillWithBots(pass, bots);
    } finally {
      goToTable(pass.tableId);
    }
  }
}
