// What the server makes of a game's options.

import { seatOptionsOf } from "../pages/terms.js";
import { call } from "./connect.js";

/** @import {Options, Terms} from "./messages.js" */

/**
 * @param {Terms & {seats?: number}} terms
 * @returns {Promise<{seatCounts: number[], options: Options, rulesText?: string}>}
 */
export function checkOptions({ variant, seats, options, houseRules }) {
  return call("CheckOptions", { variant, seats, options, houseRules });
}

/**
 * The numbers of seats that can play. An option that names a seat gives way, so it sets no limit.
 * @param {Terms} terms
 */
export async function seatCountsOf({ variant, options = {}, houseRules }) {
  const free = Object.entries(options).filter(([name]) => !seatOptionsOf(variant).includes(name));
  return (await checkOptions({ variant, houseRules, options: Object.fromEntries(free) }))
    .seatCounts;
}
