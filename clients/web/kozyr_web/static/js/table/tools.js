// The table's buttons in the top bar, and the dialog about the table.

import { button, h } from "../dom.js";
import { link } from "../links.js";
import { showDialog } from "../notices.js";
import { rulesText } from "../pages/forms.js";
import { optionsOf, optionText } from "../pages/options.js";
import { hasEnded, playerAt } from "../server/messages.js";
import { t } from "../words/language.js";
import { shareField } from "./lobby.js";

/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawTools(sitting) {
  const { state, pass, labels, online } = sitting;
  const me = playerAt(state, state.seat);
  const mayResign = me && !me.resigned && state.status === "playing";
  return [
    h("h1", {}, labels.title),
    h(
      "span",
      { class: "flags", role: "status" },
      !online && h("span", { class: "warning" }, t("reconnecting")),
      state.rigged && h("span", {}, t("rigged")),
      !me && h("span", {}, t("watching")),
    ),
    state.status !== "waiting" &&
      button("notes", t("notes"), () => sitting.notes.scrollIntoView(), "quiet to-notes"),
    button("about", t("rules"), () => showAbout(sitting), "quiet"),
    mayResign && button("resign", t("resign"), () => sitting.resign(), "quiet"),
    pass.hostToken &&
      !hasEnded(state) &&
      button("abort", t("abort"), () => sitting.abort(), "quiet"),
  ];
}

/** @param {Sitting} sitting */
function showAbout({ variant, labels, table, pass }) {
  const { options = {}, watchToken, seedCommitment } = table;
  const chosen = optionsOf(variant)
    .filter(([name]) => name in options)
    .map(([name]) => [
      h("dt", {}, labels.say(`option.${name}`)),
      h("dd", {}, optionText(labels, name, options[name])),
    ]);
  showDialog(
    labels.title,
    rulesText(variant),
    h("h3", {}, t("options")),
    h("dl", {}, chosen),
    watchToken && shareField(t("watchLink"), link({ table: pass.tableId, token: watchToken })),
    seedCommitment && h("p", { class: "commitment" }, `${t("commitment")}: ${seedCommitment}`),
  );
}
