// A second look at the last trick, and at the points of the last deal.

import { button, h } from "../dom.js";
import { showDialog } from "../notices.js";
import { readZone } from "../server/messages.js";
import { t } from "../words/language.js";
import { nameAt } from "../words/names.js";
import { drawOwned, drawZone } from "./zones.js";

/** @import {TableEvent, Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/**
 * The last trick, from the events, since a new deal leaves none in the state.
 * @param {TableEvent[]} history
 * @returns {Zone[]}
 */
function lastTrick(history) {
  const end = history.findLastIndex(({ kind }) => kind === "trick_taken");
  if (end < 0) return [];
  const { source, count } = history[end];
  return history
    .slice(0, end)
    .filter(({ destination }) => source && destination?.name === source.name)
    .slice(-count)
    .map(({ seat, cards, values: facts }, index) =>
      readZone({
        name: "last_trick",
        mirror: true,
        seat,
        index,
        cards,
        count: cards.length,
        facts,
      }),
    );
}

/**
 * What was trump while the last trick was played, since it may have changed.
 * @param {TableEvent[]} history
 */
function lastTrump(history) {
  const end = history.findLastIndex(({ kind }) => kind === "trick_taken");
  return history.slice(0, end).findLast(({ values }) => values.trump)?.values.trump;
}

/**
 * The `scored` events of the last deal, until the next one's first trick is taken.
 * @param {TableEvent[]} history
 */
function lastPoints(history) {
  const since = history.findLastIndex(({ kind }) => kind === "trick_taken");
  return history.slice(since + 1).filter(({ kind }) => kind === "scored");
}

/** @param {Sitting} sitting */
export function drawPoints({ history, state }) {
  const items = lastPoints(history).map(({ seat = 0, values: { points } }) =>
    h("li", {}, nameAt(state, seat), " ", h("b", {}, Number(points) > 0 ? `+${points}` : points)),
  );
  const caption = h("figcaption", {}, t("dealPoints"));
  return items.length > 0 && h("figure", { class: "points" }, caption, h("ul", {}, items));
}

/**
 * The last trick in small, which opens in full.
 * @param {Sitting} sitting
 */
export function drawRecap(sitting) {
  const trick = lastTrick(sitting.history);
  const show = () => {
    const taken = sitting.history.findLast(({ kind }) => kind === "trick_taken");
    const cards = trick.map((zone) => drawOwned(sitting, zone));
    const row = h("div", { class: "zones" }, cards);
    const { labels, history } = sitting;
    const suit = lastTrump(history);
    const trump = suit && [`${labels.say("fact.trump")}: `, ...labels.value("trump", suit)];
    const lines = [trump && h("p", { class: "trump" }, trump), h("p", {}, taken?.text)];
    showDialog(t("lastTrick"), row, lines, drawPoints(sitting));
  };
  const small = trick.map((zone) => drawZone(sitting, { ...zone, facts: {} }));
  const content = [h("span", { class: "zones", "aria-hidden": "true" }, small), t("lastTrick")];
  return trick.length > 0 && button("recap", content, show, "quiet recap");
}
