// Keeps a table's score sheet up to date.

import { language } from "../words/language.js";
import { call, ignoreRefusal } from "./connect.js";

/** @import {Sheet, State} from "./messages.js" */

const READ_GAP_MS = 400;

/**
 * Gives a function to call with each state. It reads the sheet if that may have changed, one call
 * at a time.
 * @param {string} token
 * @param {(sheet: Sheet) => void} changed
 */
export function sheetFollower(token, changed) {
  let [wanted, read, reading] = ["", "", false];
  return async (/** @type {State} */ { tableId, status, scores, players }) => {
    const facts = scores.length ? players.map((player) => Object.entries(player.facts).sort()) : [];
    wanted = JSON.stringify([language(), status, scores, facts]);
    if (reading || status === "waiting") return;
    reading = true;
    while (read !== wanted) {
      const asked = wanted;
      const sheet = await call("GetScoreSheet", { tableId }, token).catch(ignoreRefusal);
      // The watch reports what is wrong with the table, and its next update tries again.
      if (!sheet) break;
      read = asked;
      changed(sheet);
      await new Promise((resolve) => setTimeout(resolve, READ_GAP_MS));
    }
    reading = false;
  };
}
