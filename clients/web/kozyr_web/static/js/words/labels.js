// Puts a game's facts, moves, events and refusals into words, from its variant's labels.

import { cardWord, isCard, isSuit, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { playerAt } from "../server/messages.js";
import { fill, t, translate } from "./language.js";
import { REFUSALS, TABLE_LABELS } from "./texts.js";

/** @import {Leaf} from "../dom.js" */
/** @import {Refusal} from "../server/connect.js" */
/** @import {Move, State, TableEvent, Variant} from "../server/messages.js" */

const SEAT_NAMES = ["seat", "dealer", "attacker", "defender", "leader", "winner", "caller", "fool"];

/**
 * Facts are all text, so only its name tells that a value is a seat.
 * @param {string} name
 */
export function namesSeat(name) {
  return SEAT_NAMES.includes(name.split("_").at(-1) ?? "");
}

export class Labels {
  /** @param {Pick<Variant, "title" | "labels">} variant */
  constructor(variant) {
    this.variant = variant;
  }

  get title() {
    return this.#own("title") ?? this.variant.title;
  }

  /**
   * A label in the page's language, or else in English.
   * @param {string} key
   */
  find(key) {
    return this.#own(key) ?? this.variant.labels?.en?.texts?.[key];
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
   * The value of a fact, an event or a refusal.
   * @param {string} name
   * @param {string} text
   * @param {State} [state]
   * @returns {Leaf[]}
   */
  value(name, text, state) {
    if (isSuit(text)) return [suitWord(text)];
    const label = this.find(`fact.${name}.${text}`) ?? this.find(`word.${text}`);
    if (label) return [label];
    if (state && namesSeat(name) && /^\d+$/.test(text)) return [nameAt(state, Number(text))];
    if (text.split(" ").every(isCard)) return spaced(text.split(" ").map(cardWord));
    if (text === "true" || text === "false") return [t(text === "true" ? "yes" : "no")];
    return [text === "none" ? t("none") : text];
  }

  /** @param {string} word */
  word(word) {
    return isSuit(word) ? suitWord(word) : this.say(`word.${word}`);
  }

  /** @param {Move} move */
  move({ verb, cards, target, words }) {
    return spaced([
      this.say(`verb.${verb}`),
      ...cards.map(cardWord),
      target && onCard(target),
      ...words.map((word) => this.word(word)),
    ]);
  }

  /**
   * @param {TableEvent} event
   * @param {State} state
   * @returns {Leaf[]}
   */
  event({ kind, seat, cards, count, values }, state) {
    const who = seat === undefined ? "" : nameAt(state, seat);
    const hidden = count > cards.length && `(${t("cardCount", { count: count - cards.length })})`;
    const shown = spaced([...cards.map(cardWord), hidden]);
    const template = this.find(`event.${kind}`);
    if (template === undefined) {
      const details = Object.entries(values).flatMap(([name, text]) => this.value(name, text));
      return spaced([who, this.say(`event.${kind}`), ...shown, ...details]);
    }
    return fill(template, (name) => {
      if (name in values) return this.value(name, values[name], state);
      return { seat: [who], cards: shown, count: [String(count)] }[name] ?? [];
    }).flat();
  }

  /**
   * @param {Refusal} refusal
   * @param {State} [state]
   * @returns {Leaf[]}
   */
  refusal({ reason, values, message, code }, state) {
    const own = reason === "ILLEGAL_MOVE" && this.#own(`rule.${values.rule}`);
    const template = own || values.template || translate(REFUSALS, reason);
    if (!template) return [message || code];
    return fill(template, (name) =>
      name === "message" ? [message] : this.value(name, values[name] ?? "", state),
    ).flat();
  }

  /** @param {string} key */
  #own(key) {
    const texts = this.variant.labels?.[document.documentElement.lang]?.texts;
    return texts?.[key] ?? translate(TABLE_LABELS, key);
  }
}

/**
 * A name is set apart, so that one in a right-to-left script cannot turn its sentence round.
 * @param {State} state
 * @param {number} seat
 */
export function nameAt(state, seat) {
  return h("bdi", {}, playerAt(state, seat)?.name ?? t("seat", { number: seat + 1 }));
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
