// A form for a variant's options, made from their JSON Schema.

import { h } from "../dom.js";
import { namesSeat } from "../words/labels.js";
import { language, t } from "../words/language.js";
import { field, select } from "./forms.js";

/** @import {Schema, Variant} from "../server/messages.js" */
/** @import {Labels} from "../words/labels.js" */
/** @typedef {{element: HTMLElement, read: () => unknown}} Control */

/**
 * The options in the order that their author gave them.
 * @param {Variant} variant
 */
export function optionsOf(variant) {
  const entries = Object.entries(variant.optionsSchema?.properties ?? {});
  return entries.sort(([, a], [, b]) => (a["x-order"] ?? 0) - (b["x-order"] ?? 0));
}

/**
 * One value of an option, in words.
 * @param {Labels} labels
 * @param {string} name
 * @param {unknown} value
 * @returns {string}
 */
export function optionText(labels, name, value) {
  const label = labels.find(`option.${name}.${value}`);
  if (label) return label;
  if (value === null) return t("unset");
  if (Array.isArray(value)) {
    return value.map((item) => optionText(labels, name, item)).join(", ") || t("none");
  }
  if (typeof value === "object") return JSON.stringify(value);
  if (typeof value === "number" && namesSeat(name)) return t("seat", { number: value + 1 });
  return h("span", {}, labels.value(name, String(value))).textContent ?? "";
}

/**
 * The fields, and a function that reads the options that were changed.
 * @param {Variant} variant
 * @param {Labels} labels
 */
export function optionsForm(variant, labels) {
  const controls = optionsOf(variant).map(([name, schema]) => {
    const say = (/** @type {unknown} */ value) => optionText(labels, name, value);
    return { name, schema, ...controlFor(name, schema, say, variant.maxSeats) };
  });
  const fields = controls.map(({ name, schema, element }) => {
    const label = labels.say(`option.${name}`);
    // Descriptions come in English only, and are written for programmers.
    const help =
      language() === "en" && schema.description?.replace(/\bnull\b/gi, `“${t("unset")}”`);
    if (!(element instanceof HTMLFieldSetElement)) {
      return h("div", {}, field(label, element), help && h("small", {}, help));
    }
    element.prepend(h("legend", {}, label));
    return h("div", { class: "wide" }, element, help && h("small", {}, help));
  });
  const read = () =>
    Object.fromEntries(
      controls
        .filter(({ schema, read }) => JSON.stringify(read()) !== JSON.stringify(schema.default))
        .map(({ name, read }) => [name, read()]),
    );
  return { fields, read };
}

/**
 * @param {string} name
 * @param {Schema} whole
 * @param {(value: unknown) => string} say
 * @param {number} seats
 * @returns {Control}
 */
function controlFor(name, whole, say, seats) {
  const kinds = whole.anyOf?.filter(({ type }) => type !== "null") ?? [whole];
  const blank = whole.anyOf && kinds.length < whole.anyOf.length ? [null] : [];
  const schema = kinds.length === 1 ? kinds[0] : {};
  const { type, items } = schema;
  const start = whole.default;

  if (schema.enum) return oneOf(name, [...blank, ...schema.enum], start, say);
  if (type === "boolean" && blank.length) return oneOf(name, [null, true, false], start, say);
  if (type === "boolean") {
    const element = h("input", { name, type: "checkbox", checked: start === true });
    return { element, read: () => element.checked };
  }
  if (type === "integer" && namesSeat(name)) {
    return oneOf(name, [...blank, ...Array(seats).keys()], start, say);
  }
  if (type === "integer" || type === "number") {
    const limits = { min: schema.minimum, max: schema.maximum, step: type === "number" && "any" };
    const empty = { required: !blank.length, placeholder: blank.length > 0 && say(null) };
    const element = h("input", { name, type: "number", value: start, ...limits, ...empty });
    return { element, read: () => (element.value === "" ? null : Number(element.value)) };
  }
  if (type === "string") {
    const element = h("input", { name, value: start });
    return { element, read: () => element.value || (blank.length ? null : "") };
  }
  const list = Array.isArray(start) && !blank.length ? start : undefined;
  if (list && items?.enum) return someOf(name, items.enum, list, say);
  if (list && (items?.type === "string" || items?.type === "integer")) {
    const numeric = items.type === "integer";
    const pattern = numeric && "[\\s,]*(-?\\d+([\\s,]+-?\\d+)*)?[\\s,]*";
    const element = h("input", { name, value: list.join(", "), pattern, spellcheck: "false" });
    const words = () => element.value.split(/[\s,]+/).filter(Boolean);
    return { element, read: () => (numeric ? words().map(Number) : words()) };
  }
  return json(name, start);
}

/**
 * @param {string} name
 * @param {unknown[]} values
 * @param {unknown} start
 * @param {(value: unknown) => string} say
 * @returns {Control}
 */
function oneOf(name, values, start, say) {
  const element = select(
    name,
    values.map((value) => [String(value), say(value)]),
    String(start),
  );
  return { element, read: () => values[element.selectedIndex] };
}

/**
 * A list that is in the order in which its boxes were ticked.
 * @param {string} name
 * @param {unknown[]} values
 * @param {unknown[]} start
 * @param {(value: unknown) => string} say
 * @returns {Control}
 */
function someOf(name, values, start, say) {
  const chosen = new Set(start);
  const boxes = values.map((value) => {
    const onchange = () => chosen.delete(value) || chosen.add(value);
    const checked = chosen.has(value);
    return field(say(value), h("input", { name, value, type: "checkbox", checked, onchange }));
  });
  return { element: h("fieldset", { class: "boxes" }, boxes), read: () => [...chosen] };
}

/**
 * @param {string} name
 * @param {unknown} start
 * @returns {Control}
 */
function json(name, start) {
  const text = start === null ? "" : JSON.stringify(start);
  const element = h("textarea", { name, rows: 1, placeholder: "JSON", spellcheck: "false" }, text);
  const read = () => JSON.parse(element.value.trim() || "null");
  element.oninput = () => {
    try {
      read();
      element.setCustomValidity("");
    } catch {
      element.setCustomValidity(t("badOption"));
    }
  };
  return { element, read };
}
