// A page that only says what went wrong.

import { button, h, update } from "../dom.js";
import { t } from "../words/language.js";

/**
 * @param {HTMLElement} root
 * @param {() => string} message
 * @param {() => unknown} [retry]
 */
export function messagePage(root, message, retry) {
  return { draw: () => update(root, drawMessage(message(), retry)) };
}

/**
 * @param {string} message
 * @param {() => unknown} [retry]
 */
export function drawMessage(message, retry) {
  const home = h("a", { class: "button", href: "#" }, t("home"));
  return h(
    "section",
    { class: "paper narrow" },
    h("h1", { class: "unseen" }, t("brand")),
    h("p", { role: "alert" }, message),
    h("div", { class: "buttons" }, retry && button("again", t("tryAgain"), retry), home),
  );
}
