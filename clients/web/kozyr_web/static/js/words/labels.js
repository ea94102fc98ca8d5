// The names of a game's facts, zones and words. Whole sentences come from the server.

import { cardWord, isCard, isSuit, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { variantOf } from "../server/variants.js";
import { language, t } from "./language.js";

/** @import {Leaf} from "../dom.js" */
/** @import {Terms} from "../server/messages.js" */

export class Labels {
  /** @param {Terms} terms */
  constructor({ variant, houseRules = {} }) {
    this.variant = variantOf(variant);
    this.rules = (this.variant.houseRules ?? []).filter(({ id }) => id in houseRules);
  }

  /**
   * A label in the page's language, or else in English. A later house rule's comes first.
   * @param {string} key
   */
  find(key) {
    const sources = [this.variant, ...this.rules].reverse();
    return [language(), "en"]
      .flatMap((code) => sources.map(({ labels }) => labels?.[code]?.texts?.[key]))
      .find(Boolean);
  }

  /**
   * A label, or failing that the end of its key made readable.
   * @param {string} key
   */
  say(key) {
    const bare = key.slice(key.lastIndexOf(".") + 1).replace(/[_-]/g, " ");
    return this.find(key) ?? bare.charAt(0).toUpperCase() + bare.slice(1);
  }

  /**
   * The value of a fact.
   * @param {string} name
   * @param {string} text
   * @returns {Leaf[]}
   */
  value(name, text) {
    if (isSuit(text)) return [suitWord(text)];
    const keys = [`fact.${name}.${text}`, `word.${text}`, `rank.${text}`];
    const label = keys.map((key) => this.find(key)).find(Boolean);
    if (label) return [label];
    if (text.split(" ").every(isCard)) return spaced(text.split(" ").map(cardWord));
    if (text === "true" || text === "false") return [t(text === "true" ? "yes" : "no")];
    return [text === "none" ? t("none") : text];
  }

  /** @param {string} word */
  word(word) {
    return isSuit(word) ? suitWord(word) : (this.find(`word.${word}`) ?? word);
  }
}

/** @param {string} card */
export function onCard(card) {
  return h("span", {}, `${t("on")} `, cardWord(card));
}

/**
 * @param {Leaf[]} parts
 * @returns {Leaf[]}
 */
export function spaced(parts, gap = " ") {
  return parts.filter(Boolean).flatMap((part, index) => (index ? [gap, part] : [part]));
}
