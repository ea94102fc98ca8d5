// The lists of tables on the first page: the player's own, and those that anyone may join.

import { sentence } from "../cards.js";
import { h } from "../dom.js";
import { link } from "../links.js";
import { dropIfDead, markEnded, passes, passFor, tokenOf } from "../memory.js";
import { call, ignoreRefusal } from "../server/connect.js";
import { hasEnded, isBetweenGames, playerAt, readState } from "../server/messages.js";
import { variantOf } from "../server/variants.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";
import { drawTerms } from "./terms.js";

/** @import {OpenTable, State} from "../server/messages.js" */

const MOST_ENDED = 3;
const MOST_OPEN = 10;
const NEVER_PLAYED = ["lapsed", "regrouped"];

/** Every game that is still on, the most pressing first, and then the last few that have ended. */
export async function ownTables() {
  const ended = passes().filter((pass) => pass.ended);
  const asked = [...passes().filter((pass) => !pass.ended), ...ended.slice(0, MOST_ENDED)];
  const answers = await Promise.all(
    asked.map((pass) =>
      latestState(pass).catch((error) => {
        dropIfDead(pass, error);
        return ignoreRefusal(error);
      }),
    ),
  );
  const states = answers.flatMap((state) => state ?? []);
  const over = states.filter((state) => hasEnded(state) && !leadsOn(state));
  for (const { tableId } of over) markEnded(tableId);
  const urgency = (/** @type {State} */ state) =>
    Number(isDue(state)) + Number(state.status === "playing");
  const live = states.filter((state) => !over.includes(state));
  const played = over.filter(({ abortReason = "" }) => !NEVER_PLAYED.includes(abortReason));
  return { live: live.sort((a, b) => urgency(b) - urgency(a)), over: played.slice(0, MOST_ENDED) };
}

/**
 * Whether its match goes on, and this browser has been at no later table of it.
 * @param {State} state
 */
const leadsOn = (state) => isBetweenGames(state) && !passFor(state.rematchTableId ?? "");

/** @param {State} state */
const isDue = (state) =>
  state.waitingFor.some((seat) => seat === state.seat && !playerAt(state, seat)?.resigned);

/**
 * A table's state, or that of the game which its match has come to, under the same id and seat.
 * @param {import("../memory.js").Pass} pass
 * @returns {Promise<State>}
 */
async function latestState(pass) {
  const { tableId } = pass;
  const own = readState((await call("GetState", { tableId }, tokenOf(pass))).state);
  if (!leadsOn(own) || !own.rematchTableId) return own;
  // As a spectator, since a player's token would tell the match that he has come.
  let { watchToken } = (await call("GetTable", { tableId }, tokenOf(pass))).table;
  let state = own;
  while (isBetweenGames(state) && state.rematchTableId) {
    const next = await call("Rematch", { tableId: state.tableId }, watchToken);
    [state, watchToken] = [readState(next.state), next.watchToken];
  }
  return { ...state, tableId, seat: own.seat };
}

/** @returns {Promise<OpenTable[]>} */
export async function openTables() {
  const answer = await call("ListOpenTables", { pageSize: MOST_OPEN }).catch(ignoreRefusal);
  const seated = passes()
    .filter((pass) => pass.seatToken)
    .map((pass) => pass.tableId);
  return (answer?.tables ?? []).filter(
    (/** @type {OpenTable} */ { tableId }) => !seated.includes(tableId),
  );
}

/**
 * @param {"yourTables" | "pastTables" | "openTables"} title
 * @param {HTMLElement[]} entries
 */
export function drawList(title, entries) {
  const attributes = { class: `tables ${title}`, "data-key": title, "aria-label": t(title) };
  return entries.length > 0 && h("nav", attributes, h("h2", {}, t(title)), entries);
}

/** @param {State} state */
export function drawOwnTable(state) {
  const { tableId, variant, players, prompt, result, match } = state;
  let status = match?.text ?? result?.text ?? prompt ?? t("gameOver");
  if (leadsOn(state)) status = t("matchGoesOn");
  if (isDue(state)) status = t("yourTurn");
  return h(
    "a",
    {
      class: ["entry", (isDue(state) || leadsOn(state)) && "due"],
      "data-key": tableId,
      href: link({ table: tableId }),
    },
    h("strong", {}, variantOf(variant).title),
    h("span", { class: "status" }, sentence(status)),
    h("small", {}, namesOf(players)),
  );
}

/** @param {OpenTable} table */
export function drawOpenTable(table) {
  const { tableId, inviteCode, variant, seats, players = [] } = table;
  return h(
    "a",
    { class: "entry", "data-key": tableId, href: link({ invite: inviteCode }) },
    h("strong", {}, variantOf(variant).title),
    h("span", { class: "status" }, t("seatsTaken", { count: players.length, seats })),
    h("small", {}, namesOf(players)),
    drawTerms(table),
  );
}
