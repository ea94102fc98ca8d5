// How the game ended, and what to do next.

import { button, h } from "../dom.js";
import { nameAt } from "../words/labels.js";
import { t } from "../words/language.js";
import { drawFacts } from "./board.js";

/** @import {Result, State} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawResult(sitting) {
  const { state, pass, labels } = sitting;
  const { result, rematchTableId: called } = state;
  const playing = pass.seatToken || pass.hostToken;
  const rematch = playing ? t(called ? "acceptRematch" : "rematch") : called && t("followRematch");
  const title = result ? verdict(result, state.seat) : t("aborted");
  return h(
    "section",
    { class: "result paper", tabindex: -1, "aria-label": title },
    h("h2", {}, title),
    result && [
      h("p", {}, labels.say(`result.${result.reason}`)),
      standings(result, state),
      drawFacts(sitting, result.facts ?? {}),
    ],
    h(
      "div",
      { class: "buttons" },
      rematch && button("rematch", rematch, () => sitting.rematch(), "primary"),
      result && button("download", t("download"), () => sitting.download()),
      h("a", { class: "button", href: "#" }, t("home")),
    ),
  );
}

/**
 * @param {Result} result
 * @param {number | undefined} seat
 */
function verdict({ places, losers = [] }, seat) {
  if (seat !== undefined && losers.includes(seat)) return t("youLose");
  if (places.length > 1 && places.every((place) => place === 1)) return t("draw");
  return t(seat !== undefined && places[seat] === 1 ? "youWin" : "gameOver");
}

/**
 * @param {Result} result
 * @param {State} state
 */
function standings({ places, scores, settlement, losers = [] }, state) {
  const columns = [t("place"), t("player"), scores && t("score"), settlement && t("settlement")];
  const rows = [...places.keys()]
    .sort((a, b) => places[a] - places[b])
    .map((seat) =>
      h(
        "tr",
        { class: [seat === state.seat && "mine", losers.includes(seat) && "lost"] },
        h("td", {}, String(places[seat])),
        h("th", { scope: "row" }, nameAt(state, seat)),
        scores && h("td", {}, String(scores[seat])),
        settlement && h("td", {}, `${settlement[seat] > 0 ? "+" : ""}${settlement[seat]}`),
      ),
    );
  const head = columns.map((name) => name && h("th", { scope: "col" }, name));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}
