// Where on the table a zone belongs, judged by its layout, seat and faces, never by its name.

/** @import {Zone} from "../server/messages.js" */

/**
 * @param {Zone} zone
 * @returns {"seat" | "aside" | "centre"}
 */
export function areaOf({ seat, layout, mirror, cards }) {
  if (seat !== undefined && (layout === "fan" || layout === "pile")) return "seat";
  // A seat's mirror, such as the cards that it has set aside to give, needs the centre's room.
  const shared = mirror && seat === undefined;
  return shared || (layout === "pile" && !cards.length) ? "aside" : "centre";
}

/**
 * Whether a zone's cards are in play in front of everyone, as a trick or a bout is.
 * @param {Zone} zone
 */
export function inPlay(zone) {
  return areaOf(zone) === "centre" && zone.layout !== "pile" && !zone.mirror && zone.count > 0;
}
