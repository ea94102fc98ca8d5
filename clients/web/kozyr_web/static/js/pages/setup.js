// The form that makes a table for one variant.

import { h } from "../dom.js";
import { goToTable } from "../links.js";
import { callOnce } from "../server/connect.js";
import { createTable, joinTable } from "../server/seating.js";
import { Labels } from "../words/labels.js";
import { t } from "../words/language.js";
import { field, form, nameInput, rulesText, select } from "./forms.js";
import { optionsForm } from "./options.js";

/** @import {Variant} from "../server/messages.js" */

const USUAL_SEATS = 4;
const MOVE_SECONDS = [10, 20, 30, 60, 120];
const BOT_SECONDS = [0, 0.4, 0.8, 1.5, 3];

/** @param {Variant} variant */
export function setupForm(variant) {
  const labels = new Labels(variant);
  const { minSeats, maxSeats, bots = [] } = variant;
  const counts = [...Array(maxSeats + 1).keys()].slice(minSeats).map(String);

  const name = nameInput();
  const seats = select(
    "seats",
    counts.map((count) => [count, count]),
    String(Math.min(Math.max(USUAL_SEATS, minSeats), maxSeats)),
  );
  const options = optionsForm(variant, labels);
  const moveTime = select("move_time", [["0s", t("noClock")], ...durations(MOVE_SECONDS)], "0s");
  const botDelay = select("bot_delay", durations(BOT_SECONDS), "0.8s");
  const bot = select(
    "bot",
    bots.map((id) => [id, labels.say(`bot.${id}`)]),
    "basic",
  );
  const hints = h("input", { name: "hints", type: "checkbox", checked: true });
  const withBots = h("button", { class: "button primary" }, t("playBots"));

  const fields = [
    h("h2", {}, labels.title),
    h("div", { class: "fields" }, field(t("name"), name), field(t("seats"), seats)),
    variant.rulesText && fold(t("rules"), rulesText(variant)),
    fold(t("options"), h("div", { class: "fields" }, options.fields)),
    fold(
      t("settings"),
      h(
        "div",
        { class: "fields" },
        field(t("moveTime"), moveTime),
        field(t("bot"), bot),
        field(t("botDelay"), botDelay),
        field(t("hints"), hints),
      ),
    ),
  ];
  const buttons = [withBots, h("button", { class: "button" }, t("inviteFriends"))];

  /** The table of an attempt that failed at the join, so that a second one does not litter. */
  let made = { request: "", tableId: "", inviteCode: "", hostToken: "" };
  return form("paper setup", fields, buttons, async (submitter) => {
    const request = {
      variant: variant.id,
      seats: Number(seats.value),
      options: options.read(),
      settings: { moveTime: moveTime.value, botDelay: botDelay.value, hints: hints.checked },
    };
    if (made.request !== JSON.stringify(request)) {
      made = { ...made, ...(await createTable(request)), request: JSON.stringify(request) };
    }
    const { tableId, inviteCode, hostToken } = made;
    await joinTable(inviteCode, name.value.trim(), { hostToken });
    try {
      for (let number = 1; submitter === withBots && number < request.seats; number++) {
        const seated = { tableId, bot: bot.value, name: t("botName", { number }) };
        await callOnce("AddBot", seated, hostToken);
      }
    } finally {
      goToTable(tableId);
    }
  });
}

/**
 * @param {number[]} seconds
 * @returns {[string, string][]}
 */
function durations(seconds) {
  const language = document.documentElement.lang;
  return seconds.map((count) => [
    `${count}s`,
    t("seconds", { count: count.toLocaleString(language) }),
  ]);
}

/**
 * @param {string} title
 * @param {Node} content
 */
function fold(title, content) {
  return h("details", {}, h("summary", {}, title), content);
}
