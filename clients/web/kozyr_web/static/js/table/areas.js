// Where on the table a zone belongs, judged by its layout, seat and faces, never by its name.

/** @import {Zone} from "../server/messages.js" */

/**
 * @param {Zone} zone
 * @returns {"seat" | "aside" | "centre"}
 */
export function areaOf({ seat, layout, mirror, cards }) {
  if (seat !== undefined && (layout === "fan" || layout === "pile")) return "seat";
  return mirror || (layout === "pile" && !cards.length) ? "aside" : "centre";
}

/**
 * Whether a zone's cards are in play in front of everyone, as a trick or a bout is.
 * @param {Zone} zone
 */
export function inPlay(zone) {
  return areaOf(zone) === "centre" && zone.layout !== "pile" && zone.count > 0;
}
