// Speaks up over the page: passing notices, refusals and dialogs.

import { all, button, h } from "./dom.js";
import { Refusal } from "./server/connect.js";
import { Labels } from "./words/labels.js";
import { t } from "./words/language.js";

/** @import {Content} from "./dom.js" */
/** @import {State} from "./server/messages.js" */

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
 * @param {Labels} [labels]
 * @param {State} [state]
 */
export function explain(error, labels = new Labels({ title: "" }), state = undefined) {
  if (!(error instanceof Refusal)) throw error;
  return labels.refusal(error, state);
}

/**
 * @param {string} title
 * @param {...Content} content
 */
export function showDialog(title, ...content) {
  const close = button("close", t("close"), () => dialog.close());
  const dialog = open(title, h("header", {}, h("h2", {}, title), close), ...content);
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} yes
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
  return dialog;
}
