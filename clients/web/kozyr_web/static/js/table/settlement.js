// Who pays whom after a game that is settled in points, and what partners have scored together.

import { h } from "../dom.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";

/** @import {Participant, Result, State} from "../server/messages.js" */

/** @param {number} number */
export const signed = (number) => `${number > 0 ? "+" : ""}${number}`;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);

/**
 * Empty unless the game has both teams and scores.
 * @param {State} state
 */
export function teamTotals({ teams, scores }) {
  if (!scores.length) return [];
  return teams.map(({ seats }) => ({ seats, total: sum(seats.map((seat) => scores[seat])) }));
}

/**
 * @param {Result} result
 * @param {State} state
 */
export function drawSettlement({ participants, settlement }, state) {
  const lines = payments(participants).map(({ payer, payee, amount }) =>
    h("li", {}, t("pays", { payer: namesOf([payer]), payee: namesOf([payee]), amount })),
  );
  if (!settlement || !lines.length) return undefined;
  const why = reasoning(participants, state.seat);
  return h("div", { class: "settlement" }, h("ul", {}, lines), why && h("small", {}, why));
}

/**
 * Payments that leave everyone with what he nets, the largest debts first.
 * @param {Participant[]} participants
 */
function payments(participants) {
  const open = participants.map((who) => ({ who, due: who.settlement ?? 0 }));
  open.sort((a, b) => a.due - b.due);
  const made = [];
  for (let [low, high] = [0, open.length - 1]; low < high; ) {
    const amount = Math.min(-open[low].due, open[high].due);
    if (amount <= 0) break;
    made.push({ payer: open[low].who, payee: open[high].who, amount });
    open[low].due += amount;
    open[high].due -= amount;
    if (!open[low].due) low++;
    if (!open[high].due) high--;
  }
  return made;
}

/**
 * How the sums follow from the scores, worked out for the viewer. Nothing, if a game has its own way.
 * @param {Participant[]} participants
 * @param {number | undefined} viewer
 */
function reasoning(participants, viewer) {
  if (participants.some(({ forfeited }) => forfeited)) return t("forfeitPays");
  /** @param {Participant} own */
  const gaps = (own) =>
    participants.filter((other) => other !== own).map(({ score = 0 }) => (own.score ?? 0) - score);
  const sign = [1, -1].find((each) =>
    participants.every((own) => each * sum(gaps(own)) === (own.settlement ?? 0)),
  );
  if (!sign) return undefined;
  const own = participants.find(({ seat = 0 }) => seat === viewer) ?? participants[0];
  const terms = gaps(own).map((gap) => signed(sign * gap));
  const working =
    terms.length > 1 ? `${terms.join(" ")} = ${signed(own.settlement ?? 0)}` : terms[0];
  return t("pairsSettle", { name: namesOf([own]), working });
}
