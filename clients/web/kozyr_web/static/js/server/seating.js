// The ways to come to a table. Each keeps its tokens before anything else can fail.

import { keepPass, passFor, tokenOf } from "../memory.js";
import { t } from "../words/language.js";
import { call, callOnce, randomText } from "./connect.js";

/** @import {Pass} from "../memory.js" */
/** @import {Terms} from "./messages.js" */

/**
 * @param {Terms & {seats: number}} request
 * @returns {Promise<Pass>}
 */
export async function createTable(request) {
  const { tableId, hostToken, inviteCode } = await callOnce("CreateTable", request);
  return kept({ tableId, variant: request.variant, hostToken, inviteCode });
}

/**
 * Sits down with strangers. The request is kept, since the server may ask for it again.
 * @param {Terms} search
 * @returns {Promise<Pass>}
 */
export async function findTable(search) {
  const { tableId, seatToken } = await callOnce("FindTable", { ...search, entropy: randomText() });
  return kept({ tableId, variant: search.variant, seatToken, search });
}

/**
 * Gives every free seat to a bot, and starts the game.
 * @param {Pass} pass
 * @param {number} count
 * @param {string} [bot]
 */
export async function fillWithBots({ tableId, hostToken }, count, bot) {
  let state;
  for (let number = 1; number <= count; number++) {
    const request = { tableId, bot, name: t("botName", { number }) };
    ({ state } = await callOnce("AddBot", request, hostToken));
  }
  if (state?.status === "TABLE_STATUS_WAITING")
    await callOnce("StartTable", { tableId }, hostToken);
}

/**
 * @param {string} inviteCode
 * @param {string} name
 * @param {{seat?: number, hostToken?: string}} [more]
 * @returns {Promise<Pass>}
 */
export async function joinTable(inviteCode, name, { seat, hostToken } = {}) {
  const request = { inviteCode, name, seat, entropy: randomText() };
  const { tableId, seatToken, state } = await callOnce("JoinTable", request);
  return kept({ tableId, variant: state.variant, seatToken, inviteCode, hostToken });
}

/**
 * Takes in a token from a link, which does not say what kind it is.
 * @param {string} tableId
 * @param {string} token
 * @returns {Promise<Pass>}
 */
export async function acceptToken(tableId, token) {
  const [{ state }, { table }] = await Promise.all([
    call("GetState", { tableId }, token),
    call("GetTable", { tableId }, token),
  ]);
  const unseated = token === table.watchToken ? "watchToken" : "hostToken";
  const kind = state.seat === undefined ? unseated : "seatToken";
  return kept({ ...passFor(tableId), tableId, variant: state.variant, [kind]: token });
}

/**
 * Exchanges every token of a table that has ended for its like at the next one.
 * @param {Pass} pass
 * @returns {Promise<Pass>}
 */
export async function rematch(pass) {
  const next = { tableId: "", variant: pass.variant };
  for (const kind of /** @type {const} */ (["hostToken", "seatToken", "watchToken"])) {
    // A spectator's token cannot call a rematch, and a player has no need of one.
    if (!pass[kind] || (kind === "watchToken" && tokenOf(pass) !== pass[kind])) continue;
    const entropy = kind === "seatToken" ? randomText() : undefined;
    const answer = await call("Rematch", { tableId: pass.tableId, entropy }, pass[kind]);
    Object.assign(next, { tableId: answer.tableId, [kind]: answer[kind] });
  }
  return kept(next);
}

/** @param {Pass} pass */
function kept(pass) {
  keepPass(JSON.parse(JSON.stringify(pass)));
  return pass;
}
