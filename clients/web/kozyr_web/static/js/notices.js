// Speaks up over the page: passing notices, refusals and dialogs.

import { all, button, h } from "./dom.js";
import { Refusal } from "./server/connect.js";
import { settle } from "./taps.js";
import { t } from "./words/language.js";

/** @import {Content} from "./dom.js" */

const NOTICE_MS = 6000;
let noticeTimer = 0;

/** @param {...Content} content */
export function notify(...content) {
  all(document, "#notice")[0].replaceChildren(h("p", { onclick: clearNotice }, ...content));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(clearNotice, NOTICE_MS);
}

export function clearNotice() {
  all(document, "#notice")[0].replaceChildren();
}

/**
 * A refusal in the player's words. Anything else is a fault in this page, and is thrown on.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  if (["INVALID_TOKEN", "WRONG_TABLE"].includes(error.reason)) return t("badLink");
  return error.message || t("unreachable");
}

/**
 * @param {string} title
 * @param {...Content} content
 */
export function showDialog(title, ...content) {
  const close = button("close", t("close"), () => dialog.close());
  const dialog = open(title, h("header", {}, h("h2", {}, title), close), ...content);
  return dialog;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {Content} yes
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const dialog = open(
    question,
    h("p", {}, question),
    h(
      "div",
      { class: "buttons" },
      button("no", t("cancel"), () => dialog.close()),
      button("yes", yes, () => dialog.close("yes"), "danger"),
    ),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/**
 * @param {string} name
 * @param {...Content} content
 */
function open(name, ...content) {
  const dialog = h("dialog", { class: "paper", "aria-label": name }, ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  settle();
  return dialog;
}
