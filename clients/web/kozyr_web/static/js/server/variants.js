// The server's games, described in the page's language.

import { language } from "../words/language.js";
import { call } from "./connect.js";

/** @import {Variant} from "./messages.js" */

/** @type {Map<string, Variant[]>} */
const byLanguage = new Map();

export async function loadVariants() {
  const wanted = language();
  if (byLanguage.has(wanted)) return;
  byLanguage.set(wanted, (await call("ListVariants", {})).variants ?? []);
}

/** In another language, until those in the page's own have come. */
export function variants() {
  return byLanguage.get(language()) ?? [...byLanguage.values()][0] ?? [];
}

/**
 * A finished table can still be read after its plugin has gone.
 * @param {string} id
 * @returns {Variant}
 */
export function variantOf(id) {
  return variants().find((each) => each.id === id) ?? { id, title: id, minSeats: 1, maxSeats: 1 };
}
