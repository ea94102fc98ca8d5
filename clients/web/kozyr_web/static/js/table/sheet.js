// The score sheet, ruled as on paper: a line a deal, a column a player, a heavy rule after a set.

import { isSuit, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { spaced } from "../words/labels.js";
import { t } from "../words/language.js";
import { nameAt } from "../words/names.js";
import { teamTotals } from "./settlement.js";

/** @import {Cell, Row, Sheet} from "../server/messages.js" */
/** @import {Labels} from "../words/labels.js" */

const MOST_NAMES_ACROSS = 4;

/** @param {import("./sitting.js").Sitting} sitting */
export function drawSheet({ sheet: { rows = [], columns }, state, labels }) {
  const seats = [...Array(state.seats).keys()];
  const names = seats.map((seat) => h("th", { scope: "col" }, nameAt(state, seat)));
  const totals = seats.map((seat) => {
    const total = rows.map((row) => row.cells[seat]?.total).findLast((sum) => sum !== undefined);
    return h("td", {}, String(total ?? 0));
  });
  const teams = teamTotals(state);
  const together = seats.map((seat) =>
    h("td", {}, String(teams.find((team) => team.seats.includes(seat))?.total)),
  );
  const lines = rows.map((row, index) => {
    const opensSet = index > 0 && row.facts?.set !== rows[index - 1].facts?.set;
    return h(
      "tr",
      { class: opensSet && "new-set" },
      h("th", { scope: "row" }, heading(labels, row, index)),
      row.cells.map((cell) => drawCell(cell, columns)),
    );
  });
  const table = h(
    "table",
    { class: state.seats > MOST_NAMES_ACROSS ? "crowded" : state.seats < 3 && "pair" },
    h(
      "thead",
      {},
      h("tr", {}, h("th", { scope: "col" }, h("span", { class: "unseen" }, t("deal"))), names),
    ),
    h("tbody", {}, lines),
    h(
      "tfoot",
      {},
      h("tr", {}, h("th", { scope: "row", "aria-label": t("total") }, "Σ"), totals),
      teams.length > 0 &&
        h("tr", { class: "together" }, h("th", { scope: "row" }, t("team")), together),
    ),
  );
  return [
    h("div", { class: "lines", tabindex: 0, role: "group", "aria-label": t("sheet") }, table),
  ];
}

/**
 * @param {Labels} labels
 * @param {Row} row
 * @param {number} index
 */
function heading(labels, { facts = {} }, index) {
  const { cards, trump, kind = "normal", deal = String(index + 1) } = facts;
  const name = kind !== "normal" && labels.value("kind", kind);
  const special = name && h("small", {}, name);
  return spaced([cards ?? (!special && deal), isSuit(trump) && suitWord(trump), special]);
}

/**
 * The one way in which a seat and the sheet both write these.
 * @param {number | string | undefined} taken
 * @param {number | string | undefined} bid
 */
export const takenOfBid = (taken, bid) =>
  bid === undefined ? `${taken ?? ""}` : `${taken ?? "…"}/${bid}`;

/**
 * @param {Cell} cell
 * @param {Sheet["columns"]} columns
 */
function drawCell({ bid, tricks, points, total, values = {} }, columns = []) {
  const missed = bid !== undefined && tricks !== undefined && bid !== tricks;
  const said = takenOfBid(tricks, bid);
  const own = columns.filter(({ name }) => name in values);
  return h(
    "td",
    { class: missed && "missed" },
    spaced([
      said && h("span", {}, said),
      ...own.map(({ name, title }) => h("span", { title }, values[name])),
      points !== undefined && h("span", {}, String(points)),
      total !== undefined && h("b", {}, String(total)),
    ]),
  );
}
