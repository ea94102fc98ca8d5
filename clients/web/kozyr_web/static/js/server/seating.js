// The ways to come to a table. Each keeps its tokens before anything else can fail.

import { keepPass, passFor } from "../memory.js";
import { call, callOnce, randomText } from "./connect.js";

/** @import {Pass} from "../memory.js" */

/**
 * @param {{variant: string, seats: number, options: object, settings: object}} request
 * @returns {Promise<Pass>}
 */
export async function createTable(request) {
  const { tableId, hostToken, inviteCode } = await callOnce("CreateTable", request);
  return kept({ tableId, variant: request.variant, hostToken, inviteCode });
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
  const pass = { tableId, variant: state.variant };
  if (state.seat !== undefined) return kept({ ...passFor(tableId), ...pass, seatToken: token });
  return kept({ ...pass, [token === table.watchToken ? "watchToken" : "hostToken"]: token });
}

/**
 * Exchanges every token of a table that has ended for its like at the next one.
 * @param {Pass} pass
 * @returns {Promise<Pass>}
 */
export async function rematch(pass) {
  const next = { tableId: "", variant: pass.variant };
  for (const kind of /** @type {const} */ (["hostToken", "seatToken", "watchToken"])) {
    if (!pass[kind]) continue;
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
