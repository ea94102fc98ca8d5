// Draws zones and their cards.

import { cardName, face, sorted } from "../cards.js";
import { h } from "../dom.js";
import { placeKey } from "../server/messages.js";
import { spaced } from "../words/labels.js";
import { t } from "../words/language.js";
import { nameAt } from "../words/names.js";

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
  const counted = layout === "pile" && zone.seat === undefined;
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
        spaced(facts.map(([key, text]) => h("span", {}, labels.value(key, text)))),
      ),
  );
}

/**
 * A zone, over the name of its seat if it has one.
 * @param {Sitting} sitting
 * @param {Zone} zone
 * @param {Record<string, number>} [vars]
 */
export function drawOwned(sitting, zone, vars = {}) {
  const { seat, index } = zone;
  const owner =
    seat !== undefined && h("small", { "aria-hidden": "true" }, nameAt(sitting.state, seat));
  return h(
    "div",
    { class: "owned", "data-key": `${seat}/${index}`, vars },
    drawZone(sitting, zone),
    owner,
  );
}

/**
 * The move that was hinted at, while it is still to be made.
 * @param {Sitting} sitting
 */
export function hinted({ hint, state, choice }) {
  return hint?.seq === state.seq && choice.legal.length ? hint.move : undefined;
}

/**
 * A card is a button if it is in the player's hand or part of a move, but its mirror image is not.
 * @param {Sitting} sitting
 * @param {string} card or "" for one that lies face down
 * @param {Zone} [zone]
 */
export function drawCard(sitting, card, zone) {
  if (!card) return h("span", { class: "card back" });
  const { choice, replay } = sitting;
  const hint = hinted(sitting);
  const wild = sitting.jokers.includes(card);
  const name = wild && card[0] !== "X" ? `${cardName(card)}, ${t("joker")}` : cardName(card);
  const advised = hint && (hint.cards.includes(card) || hint.target === card) && "hinted";
  const common = { "data-key": card, "data-card": card, "aria-label": name };
  const picture = face(card, wild);
  const playable = choice.canPlay(card);
  const target = choice.canAim(card);
  if (zone?.mirror || !(playable || target || isOwnHand(sitting, zone))) {
    return h("span", { class: ["card", advised], role: "img", ...common }, picture);
  }
  // A bid or a trump is chosen by looking at the hand.
  const studied = replay || choice.legal.some((move) => move.words.length && !move.cards.length);
  const attributes = {
    type: "button",
    class: [
      "card",
      playable && "playable",
      target && "target",
      advised,
      !studied && !playable && !target && "dim",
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
