// Draws zones and their cards.

import { cardName, face, sorted } from "../cards.js";
import { h } from "../dom.js";
import { placeKey } from "../server/messages.js";
import { spaced } from "../words/labels.js";
import { t } from "../words/language.js";
import { nameAt } from "../words/names.js";
import { cardOf, picksOf } from "./choice.js";

/** @import {Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

const PILE_DEPTH = 3;
const MOST_BACKS = 12;
const MOST_FANNED = 10;
const MOST_AT_FULL_SIZE = 16;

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
  const cards = picksOf(lying).map((pick, index) => {
    const element = drawCard(sitting, lying[index] && pick, zone);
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
      class: [
        "zone",
        layout,
        own && "own",
        zone.mirror && "mirror",
        faces.length > 0 && "open",
        count > MOST_AT_FULL_SIZE && "many",
      ],
      role: "group",
      "aria-label": name.filter(Boolean).join(", "),
      "data-key": placeKey(zone),
      "data-zone": zone.name,
      vars: { count: lying.length, half: Math.ceil(lying.length / 2) },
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
    {
      class: ["owned", Object.keys(zone.facts).length > 0 && "called"],
      "data-key": `${seat}/${index}`,
      vars,
    },
    drawZone(sitting, zone),
    owner,
  );
}

/**
 * The move that was hinted at, while it is still to be made.
 * @param {Sitting} sitting
 */
export function hinted({ hint, state, moves }) {
  return hint?.seq === state.seq && moves.length ? hint.move : undefined;
}

/**
 * A card is a button if it is in the player's hand or part of a move, but its mirror image is not.
 * @param {Sitting} sitting
 * @param {string} pick a card as `picksOf` names it, or "" for one that lies face down
 * @param {Zone} [zone]
 */
export function drawCard(sitting, pick, zone) {
  if (!pick) return h("span", { class: "card back" });
  const { choice, replay, state, sideVerb } = sitting;
  const card = cardOf(pick);
  const own = isOwnHand(sitting, zone);
  // With two decks, a card in the hand may have its twin on the table.
  const twinIn = (/** @type {boolean} */ hand) =>
    state.zones.some(
      (each) => !each.mirror && isOwnHand(sitting, each) === hand && each.cards.includes(card),
    );
  const pickable = own ? !(sideVerb && twinIn(false)) : Boolean(sideVerb) || !twinIn(true);
  const playable = pickable && choice.canPlay(card);
  const target = choice.canAim(card) && !(own && twinIn(false));
  const hint = hinted(sitting);
  const advised =
    (hint && (pickable ? hint.cards.includes(card) : false)) || (!own && hint?.target === card);
  const wild = sitting.jokers.includes(card);
  const risky = (playable || target) && choice.risks(card, target);
  const name = [cardName(card), wild && card[0] !== "X" && t("joker"), risky && t("risky")];
  const label = name.filter(Boolean).join(", ");
  const common = { "data-key": pick, "data-card": card, "aria-label": label };
  const picture = face(card, wild);
  if (zone?.mirror || !(playable || target || own)) {
    return h("span", { class: ["card", advised && "hinted"], role: "img", ...common }, picture);
  }
  // A bid or a trump is chosen by looking at the hand.
  const studied = replay || choice.legal.some((move) => move.words.length && !move.cards.length);
  const attributes = {
    type: "button",
    class: [
      "card",
      playable && "playable",
      target && "target",
      advised && "hinted",
      risky && "risky",
      !studied && !playable && !target && "dim",
    ],
    "aria-pressed": playable && String(choice.picks.includes(pick)),
    tabindex: !playable && !target && -1,
    onclick: () => {
      if (target) sitting.choose(sitting.choice.aim(card));
      else if (playable) sitting.choose(sitting.choice.toggle(pick));
      else sitting.askWhyNot(card);
    },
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
