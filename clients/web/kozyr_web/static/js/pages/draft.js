// A table that is being set up: what was chosen, what the server thinks of it, and making it.

import { goToTable } from "../links.js";
import { call, Refusal } from "../server/connect.js";
import { createTable, fillWithBots, findTable, joinTable } from "../server/seating.js";
import { variantOf } from "../server/variants.js";
import { chosenBot, ownName } from "./forms.js";
import { kindOf, optionsOf } from "./terms.js";

/** @import {Pass} from "../memory.js" */
/** @import {Options} from "../server/messages.js" */

const USUAL_SEATS = 4;
/** People always get a clock unless the host says otherwise, or one who left would stop the game. */
export const USUAL_MOVE_SECONDS = 60;
export const BOTS_AFTER_SECONDS = 20;
// The same for everyone, since only those who ask for the same table meet.
const WITH_STRANGERS = { moveTime: "30s", maxTimeouts: 2, botDelay: "0.8s", chat: true };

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

  #checks = 0;
  /** @type {{request: string, pass: Pass} | undefined} Its join failed, so the next try uses it. */
  #made;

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
  }

  /** @param {Partial<Draft>} changes */
  set(changes) {
    Object.assign(this, changes);
    for (const name of this.#seatOptions())
      if (this.options[name] >= this.seats) delete this.options[name];
    this.changed();
    if (changes.options || changes.houseRules || changes.seats) this.check();
  }

  /** Asks which numbers of seats go with the options, and whether the chosen one does. */
  async check() {
    const check = ++this.#checks;
    const { variant, seats, options, houseRules } = this;
    // An option that names a seat gives way to the number of seats, and must not limit it.
    const free = Object.entries(options).filter(([name]) => !this.#seatOptions().includes(name));
    const [counted, checked] = await Promise.allSettled([
      call("CheckOptions", { variant, houseRules, options: Object.fromEntries(free) }),
      call("CheckOptions", { variant, houseRules, options, seats }),
    ]);
    if (check !== this.#checks) return;
    if (counted.status === "fulfilled") this.seatCounts = counted.value.seatCounts;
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

  async #find() {
    const search = {
      settings: WITH_STRANGERS,
      botsAfter: `${BOTS_AFTER_SECONDS}s`,
      name: ownName(),
    };
    goToTable((await findTable({ ...this.#game, ...search })).tableId);
  }

  /** @param {boolean} withBots */
  async #create(withBots) {
    const { botDelay, hints, chat } = this;
    const moveTime = this.moveTime || `${withBots ? 0 : USUAL_MOVE_SECONDS}s`;
    // The host starts the game himself, since he may be away sharing the link when it fills.
    const social = !withBots && { chat, public: this.public, manualStart: true, maxTimeouts: 2 };
    const wanted = { ...this.#game, settings: { moveTime, botDelay, hints, ...social } };
    // Nobody is kept waiting by someone who plays bots, so he takes his time between games.
    if (withBots && this.games > 1) Object.assign(wanted, { match: { games: this.games } });
    const request = JSON.stringify(wanted);
    if (this.#made?.request !== request) this.#made = { request, pass: await createTable(wanted) };
    const { pass } = this.#made;
    await joinTable(pass.inviteCode ?? "", ownName(), { hostToken: pass.hostToken });
    try {
      if (withBots) await fillWithBots(pass, this.seats - 1, chosenBot(variantOf(this.variant)));
    } finally {
      goToTable(pass.tableId);
    }
  }

  #seatOptions() {
    return optionsOf(variantOf(this.variant).optionsSchema)
      .filter(([, schema]) => kindOf(schema).format === "seat")
      .map(([name]) => name);
  }
}
