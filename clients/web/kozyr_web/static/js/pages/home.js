// The first page: choose a game, type an invite code, or go back to a table.

import { face } from "../cards.js";
import { h } from "../dom.js";
import { link } from "../links.js";
import { passes, recall, remember } from "../memory.js";
import { Labels } from "../words/labels.js";
import { t } from "../words/language.js";
import { field, form } from "./forms.js";
import { setupForm } from "./setup.js";

/** @import {Variant} from "../server/messages.js" */

const EMBLEM = ["6S", "JD", "QC", "KH", "AS"];
const RECENT_TABLES = 5;

/** @param {Variant[]} variants */
export function homePage(variants) {
  const first = variants.find(({ id }) => id === recall("variant")) ?? variants[0];
  const setup = h("div", {}, setupForm(first));
  const games = variants.map((variant) =>
    game(variant, variant === first, () => {
      remember("variant", variant.id);
      setup.replaceChildren(setupForm(variant));
    }),
  );
  const emblem = EMBLEM.map((card, index) =>
    h("span", { class: "card", vars: { turn: index - 2 } }, face(card)),
  );
  return h(
    "div",
    { class: "home" },
    h("header", {}, h("div", { class: "emblem" }, emblem), h("h1", {}, t("tagline"))),
    h("fieldset", { class: "games" }, h("legend", { class: "unseen" }, t("game")), games),
    setup,
    h("div", { class: "ways" }, codeForm(), recentTables(variants)),
  );
}

/**
 * @param {Variant} variant
 * @param {boolean} checked
 * @param {() => void} onchange
 */
function game(variant, checked, onchange) {
  const range = [...new Set([variant.minSeats, variant.maxSeats])].join("–");
  return h(
    "label",
    { class: "game" },
    h("input", { type: "radio", name: "variant", value: variant.id, checked, onchange }),
    h("strong", {}, new Labels(variant).title),
    h("small", {}, t("seatRange", { range })),
  );
}

function codeForm() {
  const code = h("input", {
    name: "code",
    required: true,
    autocomplete: "off",
    spellcheck: "false",
  });
  const join = h("button", { class: "button" }, t("join"));
  return form("by-code", field(t("haveCode"), code), join, async () => {
    // People paste the whole link as often as the code.
    location.assign(link({ invite: code.value.split("#invite=").at(-1)?.trim() ?? "" }));
  });
}

/** @param {Variant[]} variants */
function recentTables(variants) {
  const links = passes()
    .slice(0, RECENT_TABLES)
    .map(({ tableId, variant, inviteCode }) => {
      const { title } = new Labels(variants.find(({ id }) => id === variant) ?? { title: variant });
      const href = link({ table: tableId });
      return h("a", { class: "button", href }, title, inviteCode && h("small", {}, inviteCode));
    });
  const heading = h("h2", {}, t("yourTables"));
  return links.length > 0 && h("nav", {}, heading, h("div", { class: "buttons" }, links));
}
