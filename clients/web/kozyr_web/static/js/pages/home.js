// The first page: go back to a table, choose a game, or join someone else's.

import { face } from "../cards.js";
import { h, update } from "../dom.js";
import { link } from "../links.js";
import { recall, remember } from "../memory.js";
import { variants } from "../server/variants.js";
import { t } from "../words/language.js";
import { Draft } from "./draft.js";
import { field, form } from "./forms.js";
import { drawList, drawOpenTable, drawOwnTable, openTables, ownTables } from "./lists.js";
import { drawSetup } from "./setup.js";

/** @import {Variant} from "../server/messages.js" */

const EMBLEM = ["6S", "JD", "QC", "KH", "AS"];
const REFRESH_MS = 15_000;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function homePage(root, signal) {
  /** @type {Map<string, Draft>} Each game keeps what was chosen for it. */
  const drafts = new Map();
  let chosen = (variants().find(({ id }) => id === recall("variant")) ?? variants()[0]).id;
  // Read before the first drawing, so that the form does not jump down when they come.
  let [own, open] = await Promise.all([ownTables(), openTables()]);

  function draft() {
    const found = drafts.get(chosen) ?? new Draft(chosen, draw);
    drafts.set(chosen, found);
    return found;
  }

  /** @param {string} id */
  function choose(id) {
    chosen = id;
    remember("variant", id);
    draw();
  }

  async function refresh() {
    if (document.hidden || !navigator.onLine) return;
    [own, open] = await Promise.all([ownTables(), openTables()]);
    draw();
  }

  function draw() {
    const emblem = EMBLEM.map((card, index) =>
      h("span", { class: "card", vars: { turn: index - 2 } }, face(card)),
    );
    const games = variants().map((variant) => drawGame(variant, variant.id === chosen, choose));
    update(
      root,
      h(
        "div",
        { class: "home" },
        h("header", {}, h("div", { class: "emblem" }, emblem), h("h1", {}, t("tagline"))),
        drawList("yourTables", own.live.map(drawOwnTable)),
        h("fieldset", { class: "games" }, h("legend", { class: "unseen" }, t("game")), games),
        h("div", { class: "draft", "data-key": chosen }, drawSetup(draft())),
        h(
          "div",
          { class: "ways" },
          drawList("openTables", open.map(drawOpenTable)),
          codeForm(),
          drawList("pastTables", own.over.map(drawOwnTable)),
        ),
      ),
    );
  }

  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), REFRESH_MS);
  return { draw, reword: () => Promise.all([refresh(), draft().check()]) };
}

/**
 * @param {Variant} variant
 * @param {boolean} checked
 * @param {(id: string) => void} choose
 */
function drawGame({ id, title, minSeats, maxSeats }, checked, choose) {
  const range = [...new Set([minSeats, maxSeats])].join("–");
  return h(
    "label",
    { class: ["game", checked && "chosen"] },
    h("input", { type: "radio", name: "variant", value: id, checked, onchange: () => choose(id) }),
    h("strong", {}, title),
    h("small", {}, t("seatRange", { range })),
  );
}

function codeForm() {
  /** @param {HTMLFormElement} sent */
  const follow = (sent) => {
    // The server finds the code in a link or a whole message.
    if (sent.reportValidity()) location.assign(link({ invite: sent.code.value }));
  };
  const code = h("input", {
    name: "code",
    required: true,
    autocomplete: "off",
    spellcheck: "false",
  });
  return form(
    "by-code",
    follow,
    field(t("haveCode"), code),
    h("button", { class: "button" }, t("join")),
  );
}
