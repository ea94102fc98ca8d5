// The felt, with the seats round it clockwise, and each player's plate.

import { button, h, svg } from "../dom.js";
import { playerAt } from "../server/messages.js";
import { nameAt, namesSeat } from "../words/labels.js";
import { t } from "../words/language.js";
import { areaOf } from "./areas.js";
import { drawFacts } from "./board.js";
import { drawZone } from "./zones.js";

/** @import {Content} from "../dom.js" */
/** @import {Player, State} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

const graphemes = new Intl.Segmenter();

/**
 * @param {State} state
 * @param {number} nearest the seat at the bottom
 * @param {(seat: number) => Content} draw
 * @param {Content} middle
 */
export function drawFelt({ seats }, nearest, draw, middle) {
  const others = Array.from({ length: seats - 1 }, (_, step) => (nearest + step + 1) % seats);
  const flank = others.length > 5 ? 2 : others.length > 1 ? 1 : 0;
  const abreast = others.length === 4 || others.length > 6 ? 4 : 3; // in a row, on a phone
  /** @type {(where: string, seats: number[]) => HTMLElement} */
  const side = (where, along) =>
    h(
      "div",
      { class: where },
      along.flatMap((seat) => [draw(seat)].flat(2)),
    );
  return h(
    "div",
    { class: ["felt", seats > 4 && "crowded"], vars: { abreast } },
    h(
      "div",
      { class: "others" },
      side("west", others.slice(0, flank)),
      side("north", others.slice(flank, others.length - flank)),
      side("east", others.slice(others.length - flank)),
    ),
    middle,
    side("south", [nearest]),
  );
}

/**
 * A seat in play: who has it, what is known of it, and its cards.
 * @param {Sitting} sitting
 * @param {number} seat
 */
export function drawSeat(sitting, seat) {
  const { state } = sitting;
  const player = playerAt(state, seat);
  if (!player) return undefined;
  const roles = Object.entries(state.facts)
    .filter(([name, text]) => namesSeat(name) && text === String(seat))
    .map(([name]) => [name, "true"]);
  const zones = state.zones.filter((zone) => zone.seat === seat && areaOf(zone) === "seat");
  /** @param {string} layout */
  const lying = (layout) =>
    zones
      .filter((zone) => zone.layout === layout && (zone.count > 0 || layout === "fan"))
      .map((zone) => drawZone(sitting, zone));
  return h(
    "section",
    { class: ["seat", seat === state.seat && "mine"], "data-key": seat, "aria-label": player.name },
    lying("fan"),
    h(
      "div",
      { class: "place" },
      drawPlate(sitting, player, lying("pile")),
      drawFacts(sitting, { ...player.facts, ...Object.fromEntries(roles) }),
    ),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 * @param {Content} [beside]
 */
export function drawPlate(sitting, player, beside) {
  const { state } = sitting;
  const { seat, name, bot, connected } = player;
  const awaited = state.waitingFor.includes(seat);
  const [initial] = graphemes.segment(name);
  const score = state.scores[seat];
  const own = seat === state.seat;
  const present = player.expected ? "expected" : connected ? "online" : "offline";
  const presence = bot ? "botPlays" : present;
  const note = own && !bot ? t("you") : presence !== "online" && t(presence);
  // Once the game is on, the host may hand the seat of someone who has gone to a bot.
  const removable =
    sitting.pass.hostToken && state.status === "playing" && !own && presence === "offline";
  return h(
    "div",
    { class: ["plate", awaited && "awaited", presence], "data-seat": seat, vars: { seat } },
    h(
      "span",
      {
        class: ["avatar", awaited && state.deadline && "timed"],
        role: "img",
        "aria-label": t(presence),
      },
      bot
        ? svg("svg", { viewBox: "0 0 24 24" }, svg("use", { href: "#bot" }))
        : initial?.segment.toUpperCase(),
    ),
    h(
      "span",
      { class: "who" },
      h("span", { class: "name", title: name }, nameAt(state, seat)),
      score !== undefined && h("b", { class: "score", title: t("score") }, String(score)),
      note && h("small", {}, note),
    ),
    beside,
    removable && removeButton(sitting, player),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 */
export function removeButton(sitting, player) {
  const remove = button("remove", "×", () => sitting.remove(player), "remove");
  remove.title = t("removeName", { name: player.name });
  remove.ariaLabel = remove.title;
  return remove;
}
