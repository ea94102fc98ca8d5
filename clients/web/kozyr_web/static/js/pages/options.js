// Controls for options, made from their JSON Schema.

import { EVERY_CARD } from "../cards.js";
import { amend, button, h, signButton } from "../dom.js";
import { t } from "../words/language.js";
import { checkbox, field, problem, select } from "./forms.js";
import { kindOf, optionsOf, optionText } from "./terms.js";

/** @import {Options, Schema} from "../server/messages.js" */
/** @import {Labels} from "../words/labels.js" */
/** @import {Entry} from "./forms.js" */
/** @typedef {{labels: Labels, seats: number, problemWith: (name: string) => string | false}} Context */
/** @typedef {(value: any) => unknown} Change */

/**
 * A field for each option, with what it means and what is wrong with it.
 * @param {Context} context
 * @param {Schema | undefined} schema
 * @param {Options} options those that were changed
 * @param {(options: Options) => unknown} change
 * @param {string} prefix of their names, in a refusal
 * @param {Options} [defaults] where house rules have changed the schema's
 */
export function optionFields(context, schema, options, change, prefix = "", defaults = {}) {
  return optionsOf(schema).map(([name, each]) => {
    const value = name in options ? options[name] : (defaults[name] ?? each.default);
    const element = control(context, name, each, value, (next) =>
      change({ ...options, [name]: next }),
    );
    const title = each.title ?? context.labels.say(`option.${name}`);
    const wrong = context.problemWith(prefix + name);
    const group = element instanceof HTMLFieldSetElement;
    if (group) element.prepend(h("legend", {}, title));
    if (wrong) amend(element, { "aria-invalid": "true" });
    return h(
      "div",
      { class: ["option", group && "wide"], "data-key": name },
      group ? element : field(title, element),
      problem(wrong),
      each.description && h("small", {}, each.description),
    );
  });
}

/**
 * @param {Context} context
 * @param {string} name
 * @param {Schema} whole
 * @param {any} value
 * @param {Change} change
 * @returns {HTMLElement}
 */
function control(context, name, whole, value, change) {
  const schema = kindOf(whole);
  const { type, nullable, items } = schema;
  const say = (/** @type {unknown} */ each) => optionText(context.labels, name, whole, each);
  /** @param {unknown[]} values */
  const oneOf = (values) =>
    select(
      name,
      [...(nullable ? [null] : []), ...values].map((each) => [each, say(each)]),
      value,
      change,
    );

  const choices = choicesOf(context, schema);
  if (choices) return oneOf(choices);
  if (type === "boolean") return nullable ? oneOf([true, false]) : checkbox(name, value, change);
  if (items?.enum && !nullable)
    return someOf(name, choicesOf(context, items) ?? [], value, say, change);
  if (items) return list(context, name, schema, value ?? [], change);
  if (schema.properties && !nullable) {
    const parts = optionsOf(schema).map(([key, each]) => {
      const part = control(context, key, each, value?.[key] ?? each.default, (next) =>
        change({ ...value, [key]: next }),
      );
      return amend(part, { "aria-label": each.title ?? context.labels.say(`fact.${key}`) });
    });
    return h("fieldset", { class: "parts" }, parts);
  }

  const numeric = type === "integer" || type === "number";
  const plain = numeric || type === "string";
  /** @param {Entry} entry */
  const oninput = ({ target: { value: text } }) => {
    if (!text && (nullable || numeric)) change(null);
    else change(numeric ? Number(text) : plain ? text : parsed(text));
  };
  return h("input", {
    name,
    oninput,
    value: String(
      plain || value === null || typeof value === "string" ? (value ?? "") : JSON.stringify(value),
    ),
    placeholder: plain ? nullable && t("unset") : "JSON",
    ...(numeric && { type: "number", min: schema.minimum, max: schema.maximum }),
  });
}

/**
 * Text that is not JSON goes to the server as it is, to be refused beside its field.
 * @param {string} text
 */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Every value that a schema allows, if they are few.
 * @param {Context} context
 * @param {Schema} schema
 * @returns {unknown[] | undefined}
 */
function choicesOf({ labels, seats }, schema) {
  if (schema.format === "seat") return [...Array(seats).keys()];
  if (schema.format === "card") return EVERY_CARD;
  const added = labels.rules.flatMap(
    (rule) => rule.optionsSchema?.["x-adds-choices"]?.[schema["x-choices"] ?? ""] ?? [],
  );
  return schema.enum && [...schema.enum, ...added];
}

/**
 * A list that is in the order in which its boxes were ticked.
 * @param {string} name
 * @param {unknown[]} values
 * @param {unknown[]} chosen
 * @param {(value: unknown) => string} say
 * @param {Change} change
 */
function someOf(name, values, chosen, say, change) {
  const boxes = values.map((value) => {
    const toggle = (/** @type {boolean} */ on) =>
      change(on ? [...chosen, value] : chosen.filter((each) => each !== value));
    return field(say([value]), checkbox(name, chosen.includes(value), toggle, { value }));
  });
  return h("fieldset", { class: "boxes" }, boxes);
}

/**
 * A row for each item, and buttons to add and remove them.
 * @param {Context} context
 * @param {string} name
 * @param {ReturnType<typeof kindOf>} schema
 * @param {unknown[]} values
 * @param {Change} change
 */
function list(context, name, { items = {}, maxItems, nullable }, values, change) {
  const rows = values.map((value, index) => {
    const remove = () =>
      change(values.length === 1 && nullable ? null : values.filter((_, at) => at !== index));
    const item = control(context, name, items, value, (next) =>
      change(values.map((each, at) => (at === index ? next : each))),
    );
    amend(item, { "aria-label": `${context.labels.say(`option.${name}`)} ${index + 1}` });
    return h("div", { class: "item" }, item, signButton("remove", "×", t("remove"), remove));
  });
  const add = () => change([...values, another(context, items, values)]);
  const more =
    values.length !== maxItems && button("add", t(items.items ? "addGroup" : "add"), add);
  return h("fieldset", { class: "list" }, rows, more);
}

/**
 * A likely next item for a list.
 * @param {Context} context
 * @param {Schema} schema
 * @param {unknown[]} others
 * @returns {unknown}
 */
function another(context, schema, others = []) {
  const choices = choicesOf(context, schema);
  if (schema.items) return [another(context, schema.items)];
  if (others.length && !choices) return others.at(-1);
  if ("default" in schema) return schema.default;
  if (choices) return choices.find((choice) => !others.includes(choice)) ?? choices[0];
  if (!schema.properties) return schema.type === "string" ? "" : (schema.minimum ?? 0);
  return Object.fromEntries(optionsOf(schema).map(([key, each]) => [key, another(context, each)]));
}
