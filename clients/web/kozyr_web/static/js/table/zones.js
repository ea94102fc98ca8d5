// Draws zones and their cards.

import { cardName, face, smallFace, sorted } from "../cards.js";
import { h } from "../dom.js";
import { placeKey } from "../server/messages.js";
import { nameAt, spaced } from "../words/labels.js";
import { t } from "../words/language.js";

/** @import {Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

const PILE_DEPTH = 3;
const MOST_BACKS = 12;
const MOST_FANNED = 10;

/**
 * @param {Sitting} sitting
 * @param {Zone} zone
 */
export function drawZone(sitting, zone) {
  const { labels, state } = sitting;
  const { layout, count } = zone;
  const own = isOwnHand(sitting, zone);
  const faces =
    layout === "fan" ? sorted(zone.cards, state.facts.trump, sitting.jokers) : zone.cards;
  const backs = Math.min(count - faces.length, own ? count : MOST_BACKS);
  const all = [...Array(backs).fill(""), ...faces];
  const lying = layout === "pile" ? all.slice(-PILE_DEPTH) : all;
  const cards = lying.map((card, index) => {
    const element = drawCard(sitting, card, zone);
    const turn = faces.length > MOST_FANNED ? 0 : index - (lying.length - 1) / 2;
    element.style.setProperty("--turn", String(turn));
    element.style.setProperty("--nth", String(index));
    return element;
  });

  const facts = Object.entries(zone.facts).sort();
  const name = [
    labels.say(`zone.${zone.name}`),
    zone.seat !== undefined && nameAt(state, zone.seat).textContent,
    t("cardCount", { count }),
  ];
  const counted =
    layout === "fan" ? backs > 0 && !own : layout === "pile" && zone.seat === undefined;
  return h(
    "div",
    {
      class: ["zone", layout, own && "own", zone.mirror && "mirror", faces.length > 0 && "open"],
      role: "group",
      "aria-label": name.filter(Boolean).join(", "),
      "data-key": placeKey(zone),
      "data-zone": zone.name,
      vars: { count: lying.length },
    },
    cards,
    counted && count > 0 && h("span", { class: "count", "aria-hidden": "true" }, String(count)),
    facts.length > 0 &&
      h(
        "span",
        { class: "call" },
        spaced(facts.map(([key, text]) => h("span", {}, labels.value(key, text, state)))),
      ),
  );
}

/**
 * A card is a button if it is in the player's hand or part of a move, but its mirror image is not.
 * @param {Sitting} sitting
 * @param {string} card or "" for one that lies face down
 * @param {Zone} [zone]
 */
export function drawCard(sitting, card, zone) {
  if (!card) return h("span", { class: "card back" });
  const { choice, hint } = sitting;
  const wild = sitting.jokers.includes(card);
  const name = wild && card[0] !== "X" ? `${cardName(card)}, ${t("joker")}` : cardName(card);
  const hinted = hint && (hint.cards.includes(card) || hint.target === card) && "hinted";
  const common = { "data-key": card, "data-card": card, "aria-label": name };
  const picture = (zone?.mirror && zone.seat !== undefined ? smallFace : face)(card, wild);
  const playable = choice.canPlay(card);
  const target = choice.canAim(card);
  if (zone?.mirror || !(playable || target || isOwnHand(sitting, zone))) {
    return h("span", { class: ["card", hinted], role: "img", ...common }, picture);
  }
  const choosing = choice.legal.some((move) => move.cards.length);
  const attributes = {
    type: "button",
    class: [
      "card",
      playable && "playable",
      target && "target",
      hinted,
      choosing && !playable && !target && "dim",
    ],
    "aria-pressed": playable && String(choice.cards.includes(card)),
    tabindex: !playable && !target && -1,
    onclick: () => sitting.tap(card),
  };
  return h("button", { ...attributes, ...common }, picture);
}

/**
 * @param {Sitting} sitting
 * @param {Zone} [zone]
 */
function isOwnHand({ state }, zone) {
  return zone?.layout === "fan" && zone.seat !== undefined && zone.seat === state.seat;
}
