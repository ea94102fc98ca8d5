// The lists of tables on the first page: the player's own, and those that anyone may join.

import { sentence } from "../cards.js";
import { h } from "../dom.js";
import { link } from "../links.js";
import { dropIfDead, markEnded, passes, tokenOf } from "../memory.js";
import { call, ignoreRefusal } from "../server/connect.js";
import { hasEnded, isOwnTurn, readState } from "../server/messages.js";
import { variantOf } from "../server/variants.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";
import { drawTerms } from "./terms.js";

/** @import {OpenTable, State} from "../server/messages.js" */

const MOST_ENDED = 3;
const MOST_OPEN = 10;

/** Every game that is still on, the most pressing first, and then the last few that have ended. */
export async function ownTables() {
  const ended = passes().filter((pass) => pass.ended);
  const asked = [...passes().filter((pass) => !pass.ended), ...ended.slice(0, MOST_ENDED)];
  const answers = await Promise.all(
    asked.map((pass) =>
      call("GetState", { tableId: pass.tableId }, tokenOf(pass)).catch((error) => {
        dropIfDead(pass, error);
        return ignoreRefusal(error);
      }),
    ),
  );
  const states = answers.filter(Boolean).map(({ state }) => readState(state));
  const over = states.filter(hasEnded);
  for (const { tableId } of over) markEnded(tableId);
  const urgency = (/** @type {State} */ state) =>
    Number(isOwnTurn(state)) + Number(state.status === "playing");
  const live = states.filter((state) => !hasEnded(state)).sort((a, b) => urgency(b) - urgency(a));
  return { live, over: over.slice(0, MOST_ENDED) };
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
  const { tableId, variant, players, prompt, result } = state;
  const status = isOwnTurn(state) ? t("yourTurn") : (result?.text ?? prompt ?? t("gameOver"));
  return h(
    "a",
    {
      class: ["entry", isOwnTurn(state) && "due"],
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
