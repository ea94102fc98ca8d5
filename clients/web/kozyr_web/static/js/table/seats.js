// The felt, with the seats round it clockwise, and each player's plate.

import { h, icon } from "../dom.js";
import { playerAt } from "../server/messages.js";
import { t } from "../words/language.js";
import { lettersOf, nameAt } from "../words/names.js";
import { areaOf } from "./areas.js";
import { drawBoard, drawFacts } from "./board.js";
import { drawPrompt } from "./prompt.js";
import { drawReplay } from "./replay.js";
import { takenOfBid } from "./sheet.js";
import { drawZone } from "./zones.js";

/** @import {Player, Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawFelt(sitting) {
  const { seats, seat: nearest = 0 } = sitting.state;
  const others = Array.from({ length: seats - 1 }, (_, step) => (nearest + step + 1) % seats);
  const flank = others.length > 5 ? 2 : others.length > 1 ? 1 : 0;
  const abreast = others.length === 4 || others.length > 6 ? 4 : 3; // in a row, on a phone
  /** @type {(where: string, seats: number[]) => HTMLElement} */
  const side = (where, along) =>
    h(
      "div",
      { class: where },
      along.map((seat) => drawSeat(sitting, seat)),
    );
  return h(
    "div",
    { class: ["felt", seats > 4 && "crowded", seats > 6 && "packed"], vars: { abreast } },
    h(
      "div",
      { class: "others" },
      side("west", others.slice(0, flank)),
      side("north", others.slice(flank, others.length - flank)),
      side("east", others.slice(others.length - flank)),
    ),
    drawBoard(sitting),
    sitting.replay ? drawReplay(sitting) : drawPrompt(sitting),
    side("south", [nearest]),
  );
}

/**
 * A seat in play: who has it, what is known of it, and its cards.
 * @param {Sitting} sitting
 * @param {number} seat
 */
function drawSeat(sitting, seat) {
  const { state } = sitting;
  const player = playerAt(state, seat);
  if (!player) return undefined;
  const zones = state.zones.filter((zone) => zone.seat === seat && areaOf(zone) === "seat");
  const hands = zones.filter((zone) => zone.layout === "fan");
  // The count of tricks says all that a pile of them would.
  const piles = zones.filter(
    (zone) => zone.layout === "pile" && zone.count && !player.facts.tricks,
  );
  const shown = hands.some((zone) => zone.cards.length);
  const long = hands.some((zone) => zone.count > 8);
  const attributes = { "data-key": seat, "aria-label": player.displayName };
  return h(
    "section",
    {
      class: ["seat", seat === state.seat ? "mine" : shown && "shown", long && "long"],
      ...attributes,
    },
    hands.map((zone) => drawZone(sitting, zone)),
    h(
      "div",
      { class: "place" },
      drawPlate(sitting, player, hands[0], piles),
      drawTags(sitting, player),
    ),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 * @param {Zone | undefined} hand
 * @param {Zone[]} piles
 */
function drawPlate(sitting, player, hand, piles) {
  const { state, labels } = sitting;
  const { seat, displayName, bot, connected, facts } = player;
  const { bid, tricks } = facts;
  const awaited = state.waitingFor.includes(seat);
  const score = state.scores[seat];
  const presence = bot ? "botPlays" : connected || sitting.replay ? "online" : "offline";
  const team = state.teams.findIndex(({ seats }) => seats.includes(seat));
  /** @type {(look: string, title: string, text: import("../dom.js").Content) => HTMLElement} */
  const figure = (look, title, text) => h("b", { class: look, title }, text);
  const taken = takenOfBid(tricks ?? (bid && 0), bid);
  return h(
    "div",
    {
      class: ["plate", awaited && "awaited", presence, team >= 0 && "teamed"],
      "data-seat": seat,
      "data-until": awaited && state.deadline,
      vars: { seat, team },
    },
    h(
      "span",
      { class: "avatar", role: "img", "aria-label": t(presence), title: t(presence) },
      bot ? icon("bot") : lettersOf(displayName)[0].toUpperCase(),
    ),
    h(
      "span",
      { class: "who" },
      nameAt(state, seat),
      h(
        "span",
        { class: "figures" },
        taken && figure("tricks", bid ? t("tookOf") : labels.say("fact.tricks"), taken),
        hand &&
          !tricks &&
          figure("held", t("cardCount", { count: hand.count }), String(hand.count)),
        score !== undefined && figure("score", t("score"), String(score)),
      ),
    ),
    piles.map((zone) => drawZone(sitting, zone)),
  );
}

/**
 * A seat's part in the play, and whatever else the plate has no place for.
 * @param {Sitting} sitting
 * @param {Player} player
 */
function drawTags(sitting, { seat, facts }) {
  const { state, labels } = sitting;
  const { bid, tricks, team, ...rest } = facts;
  const roles = (labels.variant.seatFacts ?? []).filter((name) => name in state.facts);
  // Who dealt matters only in a game with no livelier parts.
  const own = roles.filter(
    (name) => state.facts[name] === String(seat) && (name !== "dealer" || roles.length < 2),
  );
  const side = state.teams.find(({ seats }) => seats.includes(seat))?.seats ?? [];
  const partner = seat !== state.seat && side.some((each) => each === state.seat);
  const tags = drawFacts(sitting, {
    ...rest,
    ...Object.fromEntries(own.map((name) => [name, "true"])),
  });
  if (partner) tags.prepend(h("li", { class: "fact partner" }, t("partner")));
  return tags;
}
