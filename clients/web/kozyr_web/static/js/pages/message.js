// A page that only says what went wrong.

import { h } from "../dom.js";
import { t } from "../words/language.js";

/**
 * @param {import("../dom.js").Content} message
 * @param {Node} [remedy]
 */
export function messagePage(message, remedy) {
  return h(
    "section",
    { class: "paper narrow" },
    h("p", { role: "alert" }, message),
    h("div", { class: "buttons" }, remedy, h("a", { class: "button", href: "#" }, t("home"))),
  );
}
