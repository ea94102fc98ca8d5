// What a table's players agree to, in words: the rules, the options, the clock and the match.

import { cardText, isCard, isSuit, suitWord } from "../cards.js";
import { h } from "../dom.js";
import { variantOf } from "../server/variants.js";
import { Labels } from "../words/labels.js";
import { t } from "../words/language.js";

/** @import {Options, Schema, Terms} from "../server/messages.js" */

/**
 * The options in the order that their author gave them.
 * @param {Schema} [schema]
 */
export function optionsOf({ properties = {} } = {}) {
  // Fields with no order of their own go with the required ones, which have no default, first.
  const order = (/** @type {Schema} */ each) => each["x-order"] ?? Number("default" in each);
  return Object.entries(properties).sort(([, a], [, b]) => order(a) - order(b));
}

/**
 * What a schema allows besides null.
 * @param {Schema} whole
 * @returns {Schema & {nullable: boolean}}
 */
export function kindOf(whole) {
  const kinds = whole.anyOf?.filter(({ type }) => type !== "null") ?? [whole];
  const nullable = kinds.length < (whole.anyOf?.length ?? 0);
  return { ...(kinds.length === 1 ? kinds[0] : {}), nullable };
}

/**
 * The names of a game's options that hold a seat.
 * @param {string} variant
 */
export function seatOptionsOf(variant) {
  return optionsOf(variantOf(variant).optionsSchema)
    .filter(([, schema]) => kindOf(schema).format === "seat")
    .map(([name]) => name);
}

/**
 * One value of an option, in words.
 * @param {Labels} labels
 * @param {string} name
 * @param {Schema} whole
 * @param {any} value
 * @returns {string}
 */
export function optionText(labels, name, whole, value) {
  const { format, items = {}, properties } = kindOf(whole);
  if (value === null) return t("unset");
  if (Array.isArray(value)) {
    const texts = value.map((item) => optionText(labels, name, items, item));
    return texts.join(items.type === "array" ? " | " : ", ") || t("none");
  }
  if (typeof value === "object") {
    if (!properties) return JSON.stringify(value);
    const said = changed({ properties }, value);
    return said.map(([key, schema]) => optionText(labels, key, schema, value[key])).join(" ");
  }
  if (format === "seat") return t("seat", { number: value + 1 });
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  const keys = [`option.${name}.${value}`, `fact.${name}.${value}`, `card.${value}`];
  const label = keys.map((key) => labels.find(key)).find(Boolean);
  if (label) return label;
  if (isSuit(value)) return suitWord(value).textContent ?? "";
  return isCard(value) ? cardText(value) : String(value);
}

/**
 * The options that are not at their defaults.
 * @param {Schema | undefined} schema
 * @param {Options} options
 */
function changed(schema, options) {
  return optionsOf(schema).filter(
    ([name, each]) =>
      name in options && JSON.stringify(options[name]) !== JSON.stringify(each.default),
  );
}

/**
 * The clock, the match, the house rules, and each option that is out of the ordinary.
 * @param {Terms} terms
 */
export function drawTerms(terms) {
  const labels = new Labels(terms);
  const seconds = Number.parseFloat(terms.settings?.moveTime ?? "0");
  /** @type {(schema: Schema | undefined, options?: Options) => string[]} */
  const unusual = (schema, options = {}) =>
    changed(schema, options).map(
      ([name, each]) => `${each.title ?? name}: ${optionText(labels, name, each, options[name])}`,
    );
  const texts = [
    seconds ? t("clockOf", { count: seconds }) : t("noClock"),
    terms.match && t("matchOf", { count: terms.match.games }),
    ...labels.rules.flatMap((rule) => [
      rule.title,
      ...unusual(rule.optionsSchema, terms.houseRules?.[rule.id]),
    ]),
    ...unusual(labels.variant.optionsSchema, terms.options),
  ];
  return h(
    "ul",
    { class: "terms" },
    texts.map((text) => text && h("li", {}, text)),
  );
}

/**
 * @param {Terms} terms
 * @param {string} [asPlayed] the game's rules with these options
 */
export function drawRules(terms, asPlayed) {
  const { variant, rules } = new Labels(terms);
  const paragraphs = (text = "") => text.split(/\n\s*\n/).map((each) => h("p", {}, each));
  return h(
    "div",
    { class: "rules" },
    paragraphs(asPlayed ?? variant.rulesText),
    rules.map(({ title, rulesText }) => [h("h3", {}, title), ...paragraphs(rulesText)]),
  );
}
