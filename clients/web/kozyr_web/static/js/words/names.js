// Players' names, in places too narrow for them.

import { h } from "../dom.js";
import { playerAt } from "../server/messages.js";
import { t } from "./language.js";

/** @import {State} from "../server/messages.js" */

// A flag, or a letter or emoji with its marks and whatever is joined to it.
const LETTER = /\p{RI}{2}|.(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*/gsu;
// This many letters show in the narrowest place.
const ALWAYS_SHOWN = 4;

/** @param {string} text */
export const lettersOf = (text) => [...(text.match(LETTER) ?? [])];

/**
 * A name that, when it is cut short, keeps the letters that tell it from the most similar one at
 * the table: "Алек…др" and "Алек…дра".
 * @param {State} state
 * @param {number} seat
 */
export function nameAt(state, seat) {
  const name = playerAt(state, seat)?.displayName ?? t("seat", { number: seat + 1 });
  const letters = lettersOf(name);
  const shared = state.players
    .filter((player) => player.seat !== seat)
    .map((player) => lettersOf(player.displayName))
    .map((other) => [...letters, ""].findIndex((letter, index) => letter !== other[index]));
  const differs = Math.max(0, ...shared);
  const cuts = differs < ALWAYS_SHOWN ? [0] : [0, differs - 2, differs + 2];
  const parts = cuts.map((cut, index) => letters.slice(cut, cuts[index + 1]).join(""));
  return h(
    "bdi",
    { class: "name", title: name },
    parts.map((part) => h("span", {}, part)),
  );
}

/** @param {{displayName: string}[]} players */
export function namesOf(players = []) {
  // Isolated, so that a name in a right-to-left script cannot turn the list round.
  return players.map(({ displayName }) => `\u2068${displayName}\u2069`).join(", ");
}
