// The middle of the felt: the cards in play, the piles beside them, and the table's facts.

import { isSuit, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { nameAt, namesSeat } from "../words/labels.js";
import { areaOf } from "./areas.js";
import { groups } from "./choice.js";
import { drawZone } from "./zones.js";

/** @import {Facts, Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawBoard(sitting) {
  const { state } = sitting;
  const lying = state.zones.filter((zone) => zone.count > 0 || zone.layout === "pile");
  const aside = lying.filter((zone) => areaOf(zone) === "aside");
  const centre = lying.filter((zone) => areaOf(zone) === "centre");
  // A lone card on show, such as a turned trump, lies under the first face-down pile.
  const stock = aside.find((zone) => !zone.mirror);
  const turned = aside.find((zone) => zone.mirror && zone.seat === undefined && zone.count === 1);
  const rest = aside.filter((zone) => zone !== stock && zone !== turned);
  const byName = (/** @type {Zone[]} */ zones) => groups(zones, (zone) => zone.name);

  const facts = Object.entries(state.facts).filter(([name]) => !namesSeat(name));
  const suits = facts.filter(([name, text]) => isSuit(text) || name === "trump");
  return h(
    "div",
    { class: "board" },
    drawFacts(sitting, Object.fromEntries(facts.filter((fact) => !suits.includes(fact)))),
    h(
      "div",
      { class: "aside left" },
      (stock || turned) && drawStock(sitting, stock, turned),
      suits.sort().map(([name, text]) => drawSuit(sitting, name, text)),
    ),
    h(
      "div",
      { class: "centre" },
      byName(centre).map((zones) => drawCentre(sitting, zones)),
    ),
    h(
      "div",
      { class: "aside right" },
      byName(rest).map((zones) => drawGroup(sitting, zones)),
    ),
    h(
      "p",
      { class: "latest", "aria-hidden": "true" },
      sitting.latest && sitting.labels.event(sitting.latest, state),
    ),
  );
}

/**
 * Facts as small tags. One that is simply true is its name alone.
 * @param {Sitting} sitting
 * @param {Facts} facts
 */
export function drawFacts({ labels, state }, facts) {
  const tags = Object.entries(facts)
    .filter(([, text]) => text !== "false")
    .sort()
    .sort(([, a], [, b]) => Number(a === "true") - Number(b === "true"))
    .map(([name, text]) =>
      h(
        "li",
        { class: ["fact", text === "true" && "flag"], "data-key": name },
        labels.say(`fact.${name}`),
        text !== "true" && [" ", h("b", {}, labels.value(name, text, state))],
      ),
    );
  return h("ul", { class: "facts" }, tags);
}

/**
 * @param {Sitting} sitting
 * @param {string} name
 * @param {string} text
 */
function drawSuit({ labels }, name, text) {
  return h(
    "p",
    { class: "badge", "data-key": name },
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
  return h("div", { class: ["stock", stock?.count && turned && "tucked"] }, zones);
}

/**
 * One card from each seat lies towards its seat. Anything else lies in a row.
 * @param {Sitting} sitting
 * @param {Zone[]} zones
 */
function drawCentre(sitting, zones) {
  const seats = new Set(zones.map((zone) => zone.seat));
  const oneEach = !seats.has(undefined) && seats.size === zones.length;
  if (!oneEach || zones.some((zone) => zone.count > 1)) return drawGroup(sitting, zones);
  const { state } = sitting;
  const cards = zones.map((zone) => {
    const angle = (2 * Math.PI * ((zone.seat ?? 0) - (state.seat ?? 0))) / state.seats;
    return drawOwned(sitting, zone, { x: -Math.sin(angle), y: Math.cos(angle) });
  });
  return h(
    "div",
    { class: ["round", state.seats > 4 && "crowded"], "data-key": zones[0].name },
    cards,
  );
}

/**
 * @param {Sitting} sitting
 * @param {Zone[]} zones of one name
 */
function drawGroup(sitting, zones) {
  const [{ name }] = zones;
  const drawn = [...zones]
    .sort((a, b) => a.index - b.index)
    .map((zone) => drawOwned(sitting, zone));
  return h(
    "figure",
    { class: "group", "data-key": name },
    h("div", { class: "zones" }, drawn),
    h("figcaption", {}, sitting.labels.say(`zone.${name}`)),
  );
}

/**
 * A zone, over the name of its seat if it has one.
 * @param {Sitting} sitting
 * @param {Zone} zone
 * @param {Record<string, number>} [vars]
 */
function drawOwned(sitting, zone, vars = {}) {
  const owner =
    zone.seat !== undefined &&
    h("small", { "aria-hidden": "true" }, nameAt(sitting.state, zone.seat));
  return h(
    "div",
    { class: "owned", "data-key": `${zone.seat}/${zone.index}`, vars },
    drawZone(sitting, zone),
    owner,
  );
}
