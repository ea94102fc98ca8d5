// The ways to come to a table. Each keeps its tokens before anything else can fail.

import { dropToken, keepPass, passFor, recall, remember, tokenOf } from "../memory.js";
import { call, callOnce, ignoreRefusal, randomText } from "./connect.js";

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
 * Sits down with strangers. The request is kept, to offer again if the seat is lost.
 * @param {Terms} search
 * @returns {Promise<Pass>}
 */
export async function findTable(search) {
  // It makes this browser's searches one person's, so that he never meets himself.
  const playerKey = recall("playerKey") ?? randomText();
  remember("playerKey", playerKey);
  const request = { ...search, playerKey, entropy: randomText() };
  const { tableId, seatToken } = await callOnce("FindTable", request);
  return kept({ tableId, variant: search.variant, seatToken, search });
}

/**
 * Gives up a place among strangers, if its game has not begun.
 * @param {string} tableId
 */
export async function cancelSearch(tableId) {
  const { search, seatToken } = passFor(tableId) ?? {};
  if (!search || !seatToken) return;
  // Between the games of a match, LeaveTable would forfeit it.
  const { state } = await call("GetState", { tableId }, seatToken);
  if (state.status !== "TABLE_STATUS_WAITING") return;
  await callOnce("LeaveTable", { tableId }, seatToken);
  dropToken(tableId, seatToken);
}

/**
 * Sits down at a table that was just made, or else deletes it, so that none is left empty.
 * @param {Pass} pass
 * @param {string} name
 * @param {number} [seat]
 */
export function joinOwnTable({ tableId, inviteCode = "", hostToken = "" }, name, seat) {
  return joinTable(inviteCode, name, { seat, hostToken }).catch(async (error) => {
    await call("DeleteTable", { tableId }, hostToken).catch(ignoreRefusal);
    dropToken(tableId, hostToken);
    throw error;
  });
}

/**
 * Makes a table that repeats a finished game up to an entry.
 * @param {Pass} pass
 * @param {number} seq
 * @returns {Promise<Pass>}
 */
export async function forkTable(pass, seq) {
  const request = { tableId: pass.tableId, seq };
  const { tableId, hostToken, inviteCode } = await callOnce("ForkTable", request, tokenOf(pass));
  return kept({ tableId, variant: pass.variant, hostToken, inviteCode });
}

/**
 * Gives every free seat to a bot, and starts the game.
 * @param {Pass} pass
 * @param {(string | undefined)[]} bots one for each free seat
 */
export async function fillWithBots({ tableId, hostToken }, bots) {
  let state;
  for (const bot of bots) ({ state } = await callOnce("AddBot", { tableId, bot }, hostToken));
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
 * Calls or accepts a rematch or a match's next game, or with `decline` turns a rematch down.
 * @param {Pass} pass
 * @returns {Promise<Pass>} for the next table
 */
export async function rematch(pass, decline = false) {
  const request = { tableId: pass.tableId, decline, entropy: randomText() };
  const answer = await call("Rematch", request, tokenOf(pass));
  return passOn(pass, answer.tableId, answer.seatToken ?? answer.hostToken ?? answer.watchToken);
}

/**
 * Keeps the token for a later table, which is of the kind that `pass` watches with.
 * @param {Pass} pass
 * @param {string} tableId
 * @param {string} token
 * @returns {Pass}
 */
export function passOn(pass, tableId, token) {
  const { variant, seatToken, hostToken } = pass;
  const kind = seatToken ? "seatToken" : hostToken ? "hostToken" : "watchToken";
  const hosted = hostToken ? { tableId: pass.tableId, hostToken } : pass.hosted;
  return kept({ hosted, ...passFor(tableId), tableId, variant, [kind]: token });
}

/**
 * The host's token. One from an earlier table is exchanged when it is first needed.
 * @param {Pass} pass
 */
export async function hostTokenOf(pass) {
  if (pass.hostToken || !pass.hosted) return pass.hostToken;
  let { tableId, hostToken } = pass.hosted;
  while (tableId !== pass.tableId)
    ({ tableId, hostToken } = await call("Rematch", { tableId }, hostToken));
  return kept(Object.assign(pass, { hostToken })).hostToken;
}

/** @param {Pass} pass */
function kept(pass) {
  keepPass(JSON.parse(JSON.stringify(pass)));
  return pass;
}
