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
  const own = layout === "fan" && zone.seat === state.seat;
  const faces =
    layout === "fan" ? sorted(zone.cards, state.facts.trump, sitting.jokers) : zone.cards;
  const backs = Math.min(count - faces.length, own ? count : MOST_BACKS);
  const all = [...Array(backs).fill(""), ...faces];
  const lying = layout === "pile" ? all.slice(-PILE_DEPTH) : all;
  const cards = lying.map((card, index) => {
    const element = drawCard(sitting, card, own, zone.mirror && zone.seat !== undefined);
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
 * A card is a button if it is in the player's hand or part of a move.
 * @param {Sitting} sitting
 * @param {string} card or "" for one that lies face down
 * @param {boolean} own
 * @param {boolean} [small]
 */
export function drawCard(sitting, card, own, small = false) {
  if (!card) return h("span", { class: "card back" });
  const { choice, hint } = sitting;
  const wild = sitting.jokers.includes(card);
  const name = wild && card[0] !== "X" ? `${cardName(card)}, ${t("joker")}` : cardName(card);
  const hinted = hint && (hint.cards.includes(card) || hint.target === card) && "hinted";
  const common = { "data-key": card, "data-card": card, "aria-label": name };
  const picture = (small ? smallFace : face)(card, wild);
  const playable = choice.canPlay(card);
  const target = choice.canAim(card);
  if (!own && !playable && !target) {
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
