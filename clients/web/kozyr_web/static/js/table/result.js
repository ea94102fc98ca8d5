// How the game ended, how the match stands, and what to do next.

import { sentence } from "../cards.js";
import { button, h } from "../dom.js";
import { tokenOf } from "../memory.js";
import { call } from "../server/connect.js";
import { playerAt } from "../server/messages.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";
import { drawNews, isTalk } from "./news.js";
import { drawNext } from "./next.js";
import { drawRecap } from "./recap.js";
import { replayAt } from "./replay.js";
import { drawSettlement, signed, teamTotals } from "./settlement.js";

/** @import {Content} from "../dom.js" */
/** @import {Match, Result, State} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawResult(sitting) {
  const { state, events, news } = sitting;
  const { result, match } = state;
  const title = match?.text ?? (result ? verdict(result, state) : t("gameOver"));
  const how = result?.text ?? events.findLast(({ kind }) => kind === "table_aborted")?.text ?? "";
  return h(
    "section",
    { class: "result paper", tabindex: -1, "aria-label": title },
    h("h2", {}, title),
    h("p", { class: "how" }, sentence(how)),
    drawNext(sitting),
    result && [drawTeams(state), drawPlaces(result, state), drawSettlement(result, state)],
    match && (match.games || match.game > 1) ? drawStandings(match, state) : undefined,
    news.lines.some(isTalk) && drawNews(sitting),
    h(
      "div",
      { class: "buttons" },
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
export function download(sitting) {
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
function verdict({ participants }, state) {
  const own = participants.findLast(({ seat = 0 }) => seat === state.seat);
  if (own?.forfeited)
    return t(playerAt(state, state.seat)?.resigned ? "youResigned" : "youForfeit");
  if (participants.length > 1 && participants.every(({ place }) => place === 1)) return t("draw");
  if (own?.won) return t("youWin");
  return t(own?.lost ? "youLose" : "gameOver");
}

/** @param {State} state */
function drawTeams(state) {
  const rows = teamTotals(state).map(({ seats, total }) =>
    h(
      "tr",
      { class: seats.some((seat) => seat === state.seat) && "mine" },
      h("th", { scope: "row" }, namesOf(seats.flatMap((seat) => playerAt(state, seat) ?? []))),
      h("td", {}, String(total)),
    ),
  );
  return rows.length > 0 && drawTable("teams", undefined, [t("team"), t("total")], rows);
}

/**
 * @param {Result} result
 * @param {State} state
 */
function drawPlaces({ participants, scores, settlement }, state) {
  const rows = [...participants]
    .sort((a, b) => a.place - b.place)
    .map(({ seat = 0, displayName, place, forfeited, score = 0, settlement: nets = 0 }) =>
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
        scores && h("td", {}, String(score)),
        settlement && h("td", {}, signed(nets)),
      ),
    );
  const columns = [t("place"), t("player"), scores && t("score"), settlement && t("settlement")];
  return drawTable("places", undefined, columns, rows);
}

/**
 * @param {Match} match
 * @param {State} state
 */
export function drawStandings({ game, games, over, standings = [], participants = [] }, state) {
  /** @param {string} name */
  const outcome = (name) => participants.find(({ displayName }) => displayName === name);
  /** @param {{displayName: string}} standing */
  const place = ({ displayName }) => outcome(displayName)?.place ?? standings.length;
  const scored = standings.some(({ score }) => score);
  const rows = standings
    .map((each) => ({ seat: 0, wins: 0, losses: 0, score: 0, ...each }))
    .sort((a, b) => place(a) - place(b) || b.wins - a.wins || a.losses - b.losses)
    .map(({ seat, displayName, wins, losses, score }) =>
      h(
        "tr",
        { class: seat === state.seat && "mine" },
        h(
          "th",
          { scope: "row" },
          h("bdi", {}, displayName),
          outcome(displayName)?.forfeited && h("small", {}, t("forfeited")),
        ),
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
