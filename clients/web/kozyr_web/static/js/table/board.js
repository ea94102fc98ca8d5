// The middle of the felt: what matters now, the cards in play, and the piles beside them.

import { isSuit, sentence, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { t } from "../words/language.js";
import { areaOf } from "./areas.js";
import { groups } from "./choice.js";
import { drawNews } from "./news.js";
import { drawPoints, drawRecap } from "./recap.js";
import { teamTotals } from "./settlement.js";
import { drawOwned, drawZone } from "./zones.js";

/** @import {Facts, Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

// The prompt, the notice and the cards themselves say these.
const SAID_ELSEWHERE = ["kind", "phase", "set", "cards", "deal", "deals", "bout", "limit"];

/** @param {Sitting} sitting */
export function drawBoard(sitting) {
  const { state, labels } = sitting;
  const lying = state.zones.filter((zone) => zone.count > 0 && zone.name !== "last_trick");
  const aside = lying.filter((zone) => areaOf(zone) === "aside");
  const centre = lying.filter((zone) => areaOf(zone) === "centre");
  // A lone card on show, such as a turned trump, lies under the first pile.
  const first = state.zones.find((zone) => zone.layout === "pile" && areaOf(zone) === "aside");
  const stock = aside.find((zone) => zone === first);
  const turned = aside.find((zone) => zone.mirror && zone.seat === undefined && zone.count === 1);
  const rest = aside.filter((zone) => zone !== stock && zone !== turned);
  const byName = (/** @type {Zone[]} */ zones) => groups(zones, (zone) => zone.name);

  const unsaid = [...SAID_ELSEWHERE, ...(labels.variant.seatFacts ?? [])];
  const facts = Object.entries(state.facts).filter(([name]) => !unsaid.includes(name));
  const suits = facts.filter(([name, text]) => isSuit(text) || name === "trump");
  const tags = drawFacts(
    sitting,
    Object.fromEntries(facts.filter((fact) => !suits.includes(fact))),
  );
  tags.prepend(...drawProgress(sitting));
  return h(
    "div",
    { class: "board" },
    h(
      "div",
      { class: "aside left" },
      (stock || turned) && drawStock(sitting, stock, turned),
      suits.sort().map(([name, text]) => drawSuit(sitting, name, text)),
    ),
    tags,
    h(
      "div",
      { class: "aside right" },
      byName(rest).map((zones) => drawGroup(sitting, zones)),
      drawRecap(sitting),
    ),
    state.notice && h("p", { class: "special" }, sentence(state.notice)),
    h(
      "div",
      { class: "centre", vars: { groups: byName(centre).length || 1 } },
      centre.length
        ? byName(centre).map((zones, _, all) => drawCentre(sitting, zones, all.length))
        : drawPoints(sitting),
    ),
    drawNews(sitting),
  );
}

/**
 * Facts as small tags. One that is simply true is its name alone.
 * @param {Sitting} sitting
 * @param {Facts} facts
 */
export function drawFacts({ labels }, facts) {
  const tags = Object.entries(facts)
    .filter(([, text]) => text !== "false")
    .sort()
    .map(([name, text]) =>
      h(
        "li",
        { class: ["fact", text === "true" && "flag"], "data-key": name },
        h("span", {}, labels.say(`fact.${name}`)),
        text !== "true" && [" ", h("b", {}, labels.value(name, text))],
      ),
    );
  return h("ul", { class: "facts" }, tags);
}

/**
 * How far the game and the match have come, the sum of the bids, and the teams' totals.
 * @param {Sitting} sitting
 */
function drawProgress({ state, history }) {
  const { facts, players, match, seat, rigged } = state;
  const deal = history.slice(history.findLastIndex(({ kind }) => kind === "deal_started") + 1);
  // A sum of the bids that one player knows would pass for the sum of all.
  const sealed =
    deal.some(({ kind }) => kind === "bid_chosen") && players.some((p) => !p.facts.bid);
  const own = (/** @type {{seats: number[]}} */ team) => Number(team.seats.includes(seat ?? 0));
  const totals = teamTotals(state).sort((a, b) => own(b) - own(a));
  const bids = players.flatMap((player) => player.facts.bid ?? []).map(Number);
  const sum = bids.reduce((all, bid) => all + bid, 0);
  /** @type {(key: "bids" | "deal", count: number | string, all: string) => import("../dom.js").Content} */
  const share = (key, count, all) => [`${t(key)} `, h("b", {}, t("outOf", { count, all }))];
  const tags = {
    watching: seat === undefined && t("watching"),
    rigged: rigged && t("rigged"),
    game: match?.games && !bids.length ? t("gameOf", { game: match.game, games: match.games }) : "",
    deal: facts.deals
      ? share("deal", facts.deal, facts.deals)
      : facts.deal && [`${t("deal")} `, h("b", {}, facts.deal)],
    bids: facts.cards && bids.length > 0 && !sealed && share("bids", sum, facts.cards),
    teams: totals.length > 0 && [
      `${t("teams")} `,
      h("b", {}, totals.map(({ total }) => total).join(" : ")),
    ],
  };
  return Object.entries(tags).flatMap(([key, tag]) =>
    tag ? h("li", { class: "fact", "data-key": key }, tag) : [],
  );
}

/**
 * @param {Sitting} sitting
 * @param {string} name
 * @param {string} text
 */
function drawSuit({ labels }, name, text) {
  return h(
    "p",
    { class: ["badge", isSuit(text) ? "suited" : "worded"], "data-key": name },
    h("span", {}, labels.say(`fact.${name}`)),
    isSuit(text) ? suitWord(text) : h("b", {}, labels.value(name, text)),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Zone | undefined} stock
 * @param {Zone | undefined} turned
 */
function drawStock(sitting, stock, turned) {
  const zones = [turned, stock].map((zone) => zone && drawZone(sitting, zone));
  return h("div", { class: ["stock", stock && turned && "tucked"] }, zones);
}

/**
 * A trick has a place for each seat, towards which its card may lie. Anything else lies in a row.
 * @param {Sitting} sitting
 * @param {Zone[]} zones
 * @param {number} groups how many share the centre
 */
function drawCentre(sitting, zones, groups) {
  const seats = new Set(zones.map((zone) => zone.seat));
  const oneEach = !seats.has(undefined) && seats.size === zones.length;
  if (!oneEach || zones.some((zone) => zone.count > 1)) return drawGroup(sitting, zones);
  const { state } = sitting;
  const cards = inOrder(zones).map((zone) => {
    const angle = (2 * Math.PI * ((zone.seat ?? 0) - (state.seat ?? 0))) / state.seats;
    return drawOwned(sitting, zone, { x: -Math.sin(angle), y: Math.cos(angle) });
  });
  const attributes = { "data-key": zones[0].name, vars: places(state.seats) };
  return h(
    "div",
    { class: ["zones trick", state.seats <= 4 && groups === 1 && "round"], ...attributes },
    cards,
  );
}

/**
 * @param {Sitting} sitting
 * @param {Zone[]} zones of one name
 */
function drawGroup(sitting, zones) {
  const [{ name, layout, seat }] = zones;
  const look = ["zones", `of-${layout}`, seat !== undefined && "named"];
  const most = Math.max(...zones.map((zone) => zone.count));
  const drawn = inOrder(zones).map((zone) => drawOwned(sitting, zone));
  return h(
    "figure",
    { class: "group", "data-key": name },
    h("div", { class: look, vars: { ...places(zones.length), most } }, drawn),
    h("figcaption", {}, sitting.labels.say(`zone.${name}`)),
  );
}

/** @param {Zone[]} zones */
const inOrder = (zones) => [...zones].sort((a, b) => a.index - b.index);

/**
 * What the style sheet needs to size the cards for one row or two.
 * @param {number} count
 */
const places = (count) => ({ places: count, half: Math.ceil(count / 2) });
