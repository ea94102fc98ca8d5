// What the forms share. A control shows a value and reports a change, and keeps nothing itself.

import { h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { t } from "../words/language.js";

/** @import {Content} from "../dom.js" */
/** @import {Variant} from "../server/messages.js" */
/** @typedef {{target: HTMLInputElement}} Entry */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  const tick = control.matches("[type=checkbox]") && "tick";
  return h("label", { class: ["field", tick] }, h("span", {}, label), control);
}

/** @param {string | false | undefined} text */
export function problem(text) {
  return text && h("p", { class: "problem", role: "alert" }, text);
}

/**
 * @template T
 * @param {string} name
 * @param {[value: T, label: string][]} choices
 * @param {T} chosen
 * @param {(value: T) => unknown} change
 */
export function select(name, choices, chosen, change) {
  const options = choices.map(([value, label]) =>
    h("option", { value: String(value), selected: value === chosen }, label),
  );
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    change(choices[target.selectedIndex][0]);
  return h("select", { name, onchange }, options);
}

/**
 * @param {string} name
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 * @param {import("../dom.js").Attributes} more
 */
export function checkbox(name, checked, change, more = {}) {
  const onchange = (/** @type {Entry} */ { target }) => change(target.checked);
  return h("input", { name, type: "checkbox", checked, onchange, ...more });
}

/** @returns {string} */
export const ownName = () => (recall("name") ?? "").trim();

/** @param {number} seat the one that he would get */
export function nameField(seat) {
  const oninput = (/** @type {Entry} */ { target }) => remember("name", target.value);
  return field(t("name"), nameInput(seat, { value: ownName(), oninput }));
}

/**
 * While it is empty, it shows the name that the server gives to whoever has that seat.
 * @param {number} seat
 * @param {import("../dom.js").Attributes} more
 */
export function nameInput(seat, more) {
  const placeholder = t("playerNumber", { number: seat + 1 });
  return h("input", { name: "name", autocomplete: "nickname", placeholder, ...more });
}

/**
 * The level of bot that was chosen last, if this game has it.
 * @param {Variant} variant
 */
export function chosenBot({ bots = [] }) {
  return [recall("bot"), "basic"].find((id) => bots.includes(id)) ?? bots[0];
}

/** @param {Variant} variant */
export function botField(variant) {
  const { bots = [], botTitles = {} } = variant;
  const choices = bots.map((id) => /** @type {[string, string]} */ ([id, botTitles[id] ?? id]));
  return field(
    t("bot"),
    select("bot", choices, chosenBot(variant), (id) => remember("bot", id)),
  );
}

/**
 * @param {string} look
 * @param {(form: HTMLFormElement) => unknown} send
 * @param {...Content} content
 */
export function form(look, send, ...content) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(event.target);
  };
  return h("form", { class: look, onsubmit, novalidate: true }, ...content);
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Content} content
 * @param {boolean} open whether to unfold it, whatever the reader did
 */
export function fold(key, title, content, open = false) {
  return h("details", { "data-key": key, open }, h("summary", {}, title), content);
}
