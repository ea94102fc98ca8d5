// How the game ended, how the match stands, and what to do next.

import { sentence } from "../cards.js";
import { button, h } from "../dom.js";
import { goToTable } from "../links.js";
import { tokenOf } from "../memory.js";
import { call } from "../server/connect.js";
import { playerAt } from "../server/messages.js";
import { rematch } from "../server/seating.js";
import { t } from "../words/language.js";
import { drawClock } from "./clocks.js";
import { drawNews } from "./news.js";
import { drawRecap } from "./recap.js";
import { replayAt } from "./replay.js";

/** @import {Content} from "../dom.js" */
/** @import {Match, Result, State} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawResult(sitting) {
  const { state, events, nextGameAt = 0, news } = sitting;
  const { result, match } = state;
  const title = result ? verdict(result, state) : t("gameOver");
  const how = result?.text ?? events.findLast(({ kind }) => kind === "table_aborted")?.text ?? "";
  const next = nextText(sitting);
  return h(
    "section",
    { class: "result paper", tabindex: -1, "aria-label": title },
    h("h2", {}, title),
    h("p", { class: "how" }, sentence(how)),
    result && drawPlaces(result, state),
    match && (match.games || match.game > 1) ? drawStandings(match, state) : undefined,
    nextGameAt > Date.now() && h("p", {}, `${t("nextGameIn")} `, drawClock(nextGameAt)),
    news.some(({ event }) => event.kind === "table_message") && drawNews(sitting),
    h(
      "div",
      { class: "buttons" },
      next && button("rematch", next, () => goToNextGame(sitting), "primary"),
      result && [
        button("replay", t("replay"), () => replayAt(sitting, 0)),
        drawRecap(sitting),
        button("download", t("download"), () => download(sitting)),
      ],
      h("a", { class: "button", href: "#" }, t("home")),
    ),
  );
}

/** @param {Sitting} sitting */
export function goToNextGame(sitting) {
  return sitting.act(async () => goToTable((await rematch(sitting.pass)).tableId));
}

/** @param {Sitting} sitting */
function nextText({ state: { match, rematchTableId: called }, pass }) {
  if (!pass.seatToken && !pass.hostToken) return called && t("followRematch");
  if (match?.games && !match.over) return t("nextGame");
  return t(called ? "acceptRematch" : "rematch");
}

/** @param {Sitting} sitting */
function download(sitting) {
  const { tableId, variant } = sitting.pass;
  return sitting.act(async () => {
    const { scenario } = await call("ExportGame", { tableId }, tokenOf(sitting.pass));
    const href = URL.createObjectURL(new Blob([scenario], { type: "application/json" }));
    h("a", { href, download: `${variant}-${tableId}.json` }).click();
  });
}

/**
 * By the participants, since a bot's good play does not count for someone who left.
 * @param {Result} result
 * @param {State} state
 */
function verdict({ participants, losers = [] }, state) {
  const own = participants.findLast(({ seat = 0 }) => seat === state.seat);
  if (own?.forfeited)
    return t(playerAt(state, state.seat)?.resigned ? "youResigned" : "youForfeit");
  if (participants.length > 1 && participants.every(({ place }) => place === 1)) return t("draw");
  if (own?.place === 1) return t("youWin");
  return t(own && losers.includes(own.seat ?? 0) ? "youLose" : "gameOver");
}

/**
 * @param {Result} result
 * @param {State} state
 */
function drawPlaces({ participants, scores, settlement }, state) {
  const rows = participants
    .toSorted((a, b) => a.place - b.place)
    .map(({ seat = 0, displayName, place, forfeited }) =>
      h(
        "tr",
        { class: seat === state.seat && "mine" },
        h("td", {}, String(place)),
        h(
          "th",
          { scope: "row" },
          h("bdi", {}, displayName),
          forfeited && h("small", {}, t("forfeited")),
        ),
        scores && h("td", {}, String(scores[seat])),
        settlement && h("td", {}, `${settlement[seat] > 0 ? "+" : ""}${settlement[seat]}`),
      ),
    );
  const columns = [t("place"), t("player"), scores && t("score"), settlement && t("settlement")];
  return drawTable("places", undefined, columns, rows);
}

/**
 * @param {Match} match
 * @param {State} state
 */
export function drawStandings({ game, games, over, standings = [] }, state) {
  const scored = standings.some(({ score }) => score);
  const rows = standings
    .map((each) => ({ seat: 0, wins: 0, losses: 0, score: 0, ...each }))
    .sort((a, b) => b.wins - a.wins || a.losses - b.losses)
    .map(({ seat, displayName, wins, losses, score }) =>
      h(
        "tr",
        { class: seat === state.seat && "mine" },
        h("th", { scope: "row" }, h("bdi", {}, displayName)),
        [wins, losses, ...(scored ? [score] : [])].map((number) => h("td", {}, String(number))),
      ),
    );
  const caption = over ? t("matchOver") : games ? t("gameOf", { game, games }) : t("standings");
  const columns = [t("player"), t("wins"), t("losses"), scored && t("score")];
  return drawTable("standings", caption, columns, rows);
}

/**
 * @param {string} look
 * @param {string | undefined} caption
 * @param {(string | false | undefined)[]} columns
 * @param {Content} rows
 */
function drawTable(look, caption, columns, rows) {
  const head = columns.map((name) => name && h("th", { scope: "col" }, name));
  return h(
    "table",
    { class: [look, "ranking"] },
    caption && h("caption", {}, caption),
    h("thead", {}, h("tr", {}, head)),
    h("tbody", {}, rows),
  );
}
