// The form that makes a table for one variant.

import { all, amend, button, h } from "../dom.js";
import { explain } from "../notices.js";
import { Labels } from "../words/labels.js";
import { language, t } from "../words/language.js";
import { BOTS_AFTER_SECONDS, USUAL_MOVE_SECONDS } from "./draft.js";
import { botField, checkbox, field, fold, form, nameField, problem, select } from "./forms.js";
import { optionFields } from "./options.js";
import { drawRules, kindOf, optionsOf } from "./terms.js";

/** @import {HouseRule} from "../server/messages.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Context} from "./options.js" */

const MOVE_SECONDS = [10, 20, 30, 60, 120];
const BOT_SECONDS = [0, 0.4, 0.8, 1.5, 3];
const MATCH_GAMES = [1, 2, 3, 5, 7, 9];

/** @param {Draft} draft */
export function drawSetup(draft) {
  const labels = new Labels(draft);
  const { variant } = labels;
  const { refusal } = draft;
  const { options: blamed, option, rules, field: named } = refusal?.values ?? {};
  const culprit =
    refusal?.reason === "INVALID_SEATS"
      ? "seats"
      : (blamed ?? option ?? rules ?? named)?.split(",")[0];
  let placed = false;
  /** @param {string} name */
  const problemWith = (name) => {
    placed ||= name === culprit;
    return name === culprit && explain(refusal);
  };
  const context = { labels, seats: draft.seats, problemWith };
  const options = optionFields(
    context,
    variant.optionsSchema,
    draft.options,
    (options) => draft.set({ options }),
    "",
    draft.checked.options,
  );
  const houseRules = (variant.houseRules ?? []).map((rule) => drawHouseRule(context, draft, rule));
  /** @type {(key: "options" | "houseRules", fields: HTMLElement[]) => HTMLElement | false} */
  const section = (key, fields) =>
    fields.length > 0 &&
    fold(
      key,
      t(key),
      h("div", { class: "fields" }, fields),
      fields.some((each) => each.querySelector(".problem")),
    );
  /** @param {string} company */
  const play = async (company) => {
    await draft.play(company);
    all(document, ".setup .problem")[0]?.scrollIntoView({ block: "center" });
    all(document, ".setup [aria-invalid]")[0]?.focus();
  };
  /** @type {(company: string, text: string) => HTMLElement} */
  const submit = (company, text) =>
    button(company, text, () => play(company), company === "bots" ? "primary" : "");

  // Enter in a field starts nothing, since it does not say with whom.
  const element = form(
    "paper setup",
    () => {},
    h("h2", {}, variant.title),
    h(
      "div",
      { class: "fields basics" },
      h("div", { "data-key": "name" }, nameField(0), problem(problemWith("name"))),
      h(
        "div",
        { "data-key": "seats" },
        drawSeats(draft, variant.maxSeats),
        problem(problemWith("seats")),
      ),
    ),
    variant.rulesText && fold("rules", t("rules"), drawRules(draft, draft.checked.rulesText)),
    section("options", options),
    section("houseRules", houseRules),
    fold(
      "settings",
      t("settings"),
      h("div", { class: "fields" }, drawSettings(draft), botField(variant)),
    ),
    problem(refusal && !placed && explain(refusal)),
    h(
      "div",
      { class: "buttons" },
      submit("bots", t("playBots")),
      submit("friends", t("inviteFriends")),
      submit("strangers", t("playNow")),
    ),
    h("small", {}, t("playNowHelp", { count: BOTS_AFTER_SECONDS })),
  );
  return amend(element, { "aria-busy": draft.busy && "true" });
}

/**
 * @param {Draft} draft
 * @param {number} most with any options
 */
function drawSeats(draft, most) {
  const { seats, seatCounts } = draft;
  // The chosen number stays in sight when an option rules it out, but cannot be chosen again.
  const counts = [...new Set([...seatCounts, seats])].sort((a, b) => a - b);
  const control = select(
    "seats",
    counts.map((count) => [count, String(count)]),
    seats,
    (seats) => draft.set({ seats }),
  );
  control.options[counts.indexOf(seats)].disabled = !seatCounts.includes(seats);
  return [
    field(t("seats"), control),
    !counts.includes(most) && h("small", {}, t("moreSeats", { count: most })),
  ];
}

/**
 * @param {Context} context
 * @param {Draft} draft
 * @param {HouseRule} rule
 */
function drawHouseRule(context, draft, { id, title, rulesText, optionsSchema, conflicts = [] }) {
  const { [id]: own, ...others } = draft.houseRules;
  /** @param {object | false} options */
  const change = (options) => {
    const houseRules = options ? { ...others, [id]: options } : others;
    const switched = Boolean(options) !== Boolean(own);
    const added = (switched && optionsSchema?.["x-adds-choices"]) || {};
    draft.set({ houseRules, options: withChoices(context, draft.options, added, !own) });
  };
  const disabled = !own && conflicts.some((other) => other in others);
  return h(
    "div",
    { class: "option wide", "data-key": id },
    field(
      title,
      checkbox(`rule-${id}`, Boolean(own), (on) => change(on && {}), { role: "switch", disabled }),
    ),
    problem(context.problemWith(id)),
    h("small", {}, rulesText),
    own && optionFields(context, optionsSchema, own, change, `${id}.`),
  );
}

/**
 * Ticks or unticks a rule's choices in the lists that were changed. The server does so in the rest.
 * @param {Context} context
 * @param {import("../server/messages.js").Options} options
 * @param {Record<string, string[]>} added
 * @param {boolean} on
 */
function withChoices({ labels }, options, added, on) {
  const changed = { ...options };
  for (const [name, schema] of optionsOf(labels.variant.optionsSchema)) {
    const choices = added[kindOf(schema).items?.["x-choices"] ?? ""];
    if (!choices || !options[name]) continue;
    const rest = options[name].filter((/** @type {string} */ each) => !choices.includes(each));
    changed[name] = on ? [...rest, ...choices] : rest;
  }
  return changed;
}

/** @param {Draft} draft */
function drawSettings(draft) {
  /** @type {(seconds: number[]) => [string, string][]} */
  const durations = (seconds) =>
    seconds.map((count) => [
      `${count}s`,
      t("seconds", { count: count.toLocaleString(language()) }),
    ]);
  /** @type {[string, string][]} */
  const clocks = [
    ["", t("usualClock", { count: USUAL_MOVE_SECONDS })],
    ["0s", t("noClock")],
    ...durations(MOVE_SECONDS),
  ];
  /** @type {[number, string][]} */
  const lengths = MATCH_GAMES.map((count) => [
    count,
    count > 1 ? t("matchOf", { count }) : t("oneGame"),
  ]);
  return [
    field(
      t("match"),
      select("games", lengths, draft.games, (games) => draft.set({ games })),
    ),
    field(
      t("moveTime"),
      select("move_time", clocks, draft.moveTime, (moveTime) => draft.set({ moveTime })),
    ),
    field(
      t("hints"),
      checkbox("hints", draft.hints, (hints) => draft.set({ hints })),
    ),
    field(
      t("chatAllowed"),
      checkbox("chat", draft.chat, (chat) => draft.set({ chat })),
    ),
    field(
      t("public"),
      checkbox("public", draft.public, (open) => draft.set({ public: open })),
    ),
    field(
      t("botDelay"),
      select("bot_delay", durations(BOT_SECONDS), draft.botDelay, (botDelay) =>
        draft.set({ botDelay }),
      ),
    ),
  ];
}
