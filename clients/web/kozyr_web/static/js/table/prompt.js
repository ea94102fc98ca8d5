// What the player is asked: whose turn it is, the clock, and buttons for the rest of a move.

import { cardWord } from "../cards.js";
import { all, button, h } from "../dom.js";
import { playerAt } from "../server/messages.js";
import { nameAt, onCard, spaced } from "../words/labels.js";
import { t } from "../words/language.js";
import { Choice } from "./choice.js";
import { drawCard } from "./zones.js";

/** @import {Part} from "./choice.js" */
/** @import {Sitting} from "./sitting.js" */

const HURRY_SECONDS = 5;

/** @param {Sitting} sitting */
export function drawPrompt(sitting) {
  const { state, choice, labels, hint } = sitting;
  // A move may name a card that lies nowhere in sight, as when asking another player for it.
  const inSight = state.zones.flatMap((zone) => zone.cards);
  const named = [...new Set(choice.legal.flatMap((move) => move.cards))];
  const unseen = named.filter((card) => !inSight.includes(card));
  const mayHint = sitting.table.settings?.hints && choice.legal.length > 0;
  return h(
    "div",
    { class: ["prompt", choice.legal.length > 0 && "active"] },
    h(
      "p",
      { class: "turn" },
      h("span", { role: "status" }, status(sitting)),
      state.deadline !== undefined &&
        h("span", { class: "clock", role: "timer", title: t("timeLeft") }),
    ),
    h(
      "div",
      { class: "moves", role: "group", "aria-label": t("yourMoves") },
      unseen.map((card) => drawCard(sitting, card)),
      choice.questions.map((question) => drawQuestion(sitting, question)),
      playerAt(state, state.seat)?.away && button("back", t("comeBack"), () => sitting.comeBack()),
      choice.begun && button("cancel", t("cancel"), () => sitting.drop(), "quiet"),
      mayHint && !hint && button("hint", t("hint"), () => sitting.askHint(), "quiet"),
      hint &&
        button(
          "hint",
          [`${t("hint")}: `, labels.move(hint)],
          () => sitting.play(hint.text),
          "hinted",
        ),
    ),
  );
}

/**
 * Brings every clock face up to date, between redraws.
 * @param {HTMLElement} root
 * @param {Sitting} sitting
 */
export function tickClock(root, { state, table }) {
  if (state.deadline === undefined) return;
  const left = Math.max(0, (state.deadline - Date.now()) / 1000);
  const share = left / Number.parseFloat(table.settings?.moveTime ?? "1");
  for (const ring of all(root, ".timed")) ring.style.setProperty("--left", String(share));
  for (const clock of all(root, ".clock")) {
    const whole = Math.ceil(left);
    clock.textContent = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
    clock.classList.toggle("hurry", whole <= HURRY_SECONDS);
  }
}

/** @param {Sitting} sitting */
function status({ state, choice }) {
  if (state.status === "suspended") return t("suspended", { why: state.suspension ?? "" });
  if (choice.cards.length && !choice.ready.length) return t("chooseMore");
  if (choice.cards.length && choice.ready.every((move) => move.target)) return t("chooseTarget");
  const awaited = state.waitingFor.some((seat) => seat === state.seat);
  if (choice.legal.length) return t(awaited ? "yourTurn" : "youMay");
  const names = state.waitingFor
    .filter((seat) => seat !== state.seat)
    .map((seat) => nameAt(state, seat));
  return names.length > 0 && [`${t("waitingFor")} `, spaced(names, ", ")];
}

/**
 * A verb with one way to go on is a button. With more, it heads a row of them.
 * @param {Sitting} sitting
 * @param {Choice["questions"][number]} question
 */
function drawQuestion(sitting, { verb, ways }) {
  const { labels, choice } = sitting;
  /** @param {Part[]} parts */
  const say = (parts) =>
    parts.map(({ kind, value }) => (kind === "target" ? onCard(value) : labels.word(value)));
  const head = () => [
    labels.say(`verb.${verb}`),
    ...choice.cards.map(cardWord),
    ...say(choice.parts.slice(1)),
  ];
  const buttons = ways.map(({ parts, next }) => {
    const key = [verb, ...choice.parts.slice(1), ...parts].map((part) =>
      typeof part === "string" ? part : part.value,
    );
    const words = ways.length > 1 && parts.length ? say(parts) : [...head(), ...say(parts)];
    const go = () => (next instanceof Choice ? sitting.choose(next) : sitting.play(next.text));
    return button(key.join(" "), spaced(words), go, "move");
  });
  const heading = h("span", { class: "verb" }, spaced(head()));
  const group = { class: "question", role: "group", "aria-label": heading.textContent };
  return h("div", { ...group, "data-key": verb }, ways.length > 1 && heading, buttons);
}
