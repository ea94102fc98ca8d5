// What the forms share.

import { h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { explain } from "../notices.js";
import { t } from "../words/language.js";

/** @import {Content} from "../dom.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 */
export function select(name, choices, chosen) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { name }, options);
}

export function nameInput() {
  const input = h("input", { name: "name", autocomplete: "nickname", value: recall("name") });
  input.oninput = () => remember("name", input.value.trim());
  return input;
}

/**
 * A form that is sent once at a time, and shows a refusal above its buttons.
 * @param {string} look
 * @param {Content} fields
 * @param {Content} buttons
 * @param {(submitter: HTMLElement | null) => Promise<void>} send
 */
export function form(look, fields, buttons, send) {
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h(
    "form",
    { class: look },
    fields,
    problem,
    h("div", { class: "buttons" }, buttons),
  );
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    problem.replaceChildren();
    try {
      await send(event.submitter);
    } catch (error) {
      problem.append(h("span", {}, explain(error)));
    } finally {
      element.ariaBusy = null;
    }
  };
  // A field that is folded away cannot show what is wrong with it.
  const unfold = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.closest("details")?.setAttribute("open", "");
  element.addEventListener("invalid", unfold, { capture: true });
  return element;
}

/** @param {import("../server/messages.js").Variant} variant */
export function rulesText({ rulesText = "" }) {
  const paragraphs = rulesText.split(/\n\s*\n/).map((text) => h("p", { lang: "en" }, text));
  return h("div", { class: "rules" }, t("inEnglish") && h("em", {}, t("inEnglish")), paragraphs);
}
