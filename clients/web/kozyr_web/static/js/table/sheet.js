// The score sheet, ruled as on paper: a line a deal, a column a player, a heavy rule after a set.

import { isSuit, suitWord } from "../cards.js";
import { h, update } from "../dom.js";
import { call, Refusal } from "../server/connect.js";
import { nameAt, spaced } from "../words/labels.js";
import { t } from "../words/language.js";

/** @import {Cell, Row, State} from "../server/messages.js" */
/** @import {Labels} from "../words/labels.js" */

const READ_GAP_MS = 400;

export class Sheet {
  #lines = h("div", { class: "lines", tabindex: 0, role: "group", "aria-label": t("sheet") });
  element = h(
    "section",
    { class: "sheet paper", hidden: true },
    h("header", {}, h("h2", {}, t("sheet")), h("small", {}, t("sheetKey"))),
    this.#lines,
  );
  #reading = false;
  #drawnFor = "";
  /** @type {State | undefined} */
  #wanted;

  /**
   * @param {Labels} labels
   * @param {string} token
   */
  constructor(labels, token) {
    this.labels = labels;
    this.token = token;
  }

  /**
   * Reads the sheet again if it may have changed, one call at a time.
   * @param {State} state
   */
  async follow(state) {
    this.#wanted = state;
    // Shown before its rows come, so that the table does not shift under the player's finger.
    if (state.scores.length) this.element.hidden = false;
    if (this.#reading) return;
    this.#reading = true;
    try {
      while (gist(this.#wanted) !== this.#drawnFor) {
        const asked = this.#wanted;
        const { rows = [] } = await call("GetScoreSheet", { tableId: asked.tableId }, this.token);
        this.#drawnFor = gist(asked);
        this.#draw(rows, asked);
        await new Promise((resolve) => setTimeout(resolve, READ_GAP_MS));
      }
    } catch (error) {
      // The watch reports what is wrong with the table, and its next update tries again.
      if (!(error instanceof Refusal)) throw error;
    } finally {
      this.#reading = false;
    }
  }

  /**
   * @param {Row[]} rows
   * @param {State} state
   */
  #draw(rows, state) {
    const seats = [...Array(state.seats).keys()];
    const names = seats.map((seat) => h("th", { scope: "col", colspan: 2 }, nameAt(state, seat)));
    const totals = seats.map((seat) => {
      const total = rows.map((row) => row.cells[seat]?.total).findLast((sum) => sum !== undefined);
      return h("td", { colspan: 2 }, String(total ?? 0));
    });
    const lines = rows.map((row, index) => {
      const opensSet = index > 0 && row.facts?.set !== rows[index - 1].facts?.set;
      const heading = h("th", { scope: "row" }, this.#heading(row, index));
      return h("tr", { class: opensSet && "new-set" }, heading, row.cells.map(drawCell));
    });
    const grew = lines.length > this.#lines.querySelectorAll("tbody tr").length;
    if (rows.length) this.element.hidden = false;
    update(
      this.#lines,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("th", { scope: "col", "aria-label": t("deal") }), names)),
        h("tbody", {}, lines),
        h(
          "tfoot",
          {},
          h("tr", {}, h("th", { scope: "row", "aria-label": t("total") }, "Σ"), totals),
        ),
      ),
    );
    if (grew) this.#lines.scrollTop = this.#lines.scrollHeight;
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  #heading({ facts = {} }, index) {
    const { cards, trump, kind = "normal", deal = String(index + 1) } = facts;
    const special = kind !== "normal" && h("small", {}, this.labels.value("kind", kind));
    return spaced([cards ?? (!special && deal), isSuit(trump) && suitWord(trump), special]);
  }
}

/**
 * The parts of a state that change when the sheet does.
 * @param {State} state
 */
function gist({ status, scores, players }) {
  const facts = scores.length ? players.map((player) => Object.entries(player.facts).sort()) : [];
  return JSON.stringify([status, scores, facts]);
}

/** @param {Cell} cell */
function drawCell({ bid, tricks, points, total }) {
  const missed = bid !== undefined && tricks !== undefined && bid !== tricks;
  // On paper a pass is a dash.
  const said = [bid === 0 ? "–" : bid, tricks].filter((part) => part !== undefined).join("/");
  return [
    h("td", { class: ["bid", missed && "missed"] }, said),
    h(
      "td",
      { class: ["points", missed && "missed"] },
      points !== undefined && h("span", {}, String(points)),
      total !== undefined && [" ", h("b", {}, String(total))],
    ),
  ];
}
