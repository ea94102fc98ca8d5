// What the player is asked: whose turn it is, the clock, and buttons for the rest of a move.

import { cardWord, isSuit, sentence } from "../cards.js";
import { button, h } from "../dom.js";
import { notify } from "../notices.js";
import { playerAt } from "../server/messages.js";
import { onCard, spaced } from "../words/labels.js";
import { t } from "../words/language.js";
import { Choice, groups } from "./choice.js";
import { drawClock } from "./clocks.js";
import { drawCard, hinted } from "./zones.js";

/** @import {Part} from "./choice.js" */
/** @import {Sitting} from "./sitting.js" */

// More whole sentences than this do not fit a phone.
const MOST_LABELS = 2;

/** @param {Sitting} sitting */
export function drawPrompt(sitting) {
  const { state, choice, sideVerb } = sitting;
  const begun = choice.begun || Boolean(sideVerb);
  // A move may name a card that lies nowhere in sight, as when asking another player for it.
  const inSight = state.zones.flatMap((zone) => zone.cards);
  const named = [...new Set(choice.legal.flatMap((move) => move.cards))];
  const unseen = named.filter((card) => !inSight.includes(card));
  const mayHint = sitting.table.settings?.hints && choice.legal.length > 0 && !begun;
  const comeBack = () => sitting.act(() => sitting.send("ReclaimSeat"));
  return h(
    "div",
    { class: ["prompt", choice.legal.length > 0 && "active"] },
    h(
      "p",
      { class: "turn" },
      h("span", { role: "status" }, sentence(status(sitting))),
      state.deadline !== undefined && drawClock(state.deadline),
    ),
    h(
      "div",
      { class: "moves", role: "group", "aria-label": t("yourMoves") },
      unseen.map((card) => drawCard(sitting, card)),
      choice.questions.flatMap((question) => drawQuestion(sitting, question)),
      !begun && drawSideMoves(sitting),
      playerAt(state, state.seat)?.away && button("back", t("comeBack"), comeBack),
      begun && button("cancel", t("cancel"), () => sitting.putBack(), "quiet"),
      mayHint && button("hint", t("hint"), () => sitting.askHint(), "quiet"),
    ),
  );
}

/**
 * A named button for each verb that takes no turn. Its cards can be picked only after it.
 * @param {Sitting} sitting
 */
function drawSideMoves(sitting) {
  const sides = sitting.moves.filter((move) => move.side);
  return groups(sides, (move) => move.verb).map(([move, ...more]) => {
    const look = `side ${move.verb === hinted(sitting)?.verb ? "hinted" : ""}`;
    if (!more.length && !move.cards.length)
      return button(move.verb, move.label, () => sitting.play(move), look);
    const name = sitting.labels.say(`verb.${move.verb}`);
    return button(move.verb, `${name}…`, () => sitting.beginSideMove(move.verb), look);
  });
}

/** @param {Sitting} sitting */
function status(sitting) {
  const { state, choice, sideVerb, labels } = sitting;
  if (!choice.begun) {
    const hint = hinted(sitting);
    if (!sideVerb) return hint ? `${t("hint")}: ${hint.label}` : (state.prompt ?? "");
    const name = labels.say(`verb.${sideVerb}`);
    return choice.ready.length ? name : `${name}: ${t("whichCard")}`;
  }
  if (!choice.ready.length) return t("chooseMore");
  if (choice.ready.every((move) => move.target)) return t("chooseTarget");
  const asked = choice.questions.flatMap(({ ways }) => ways.map(({ parts }) => parts[0]?.value));
  if (choice.open.length === 1) return state.prompt ?? "";
  if (asked.every(isSuit)) return t("chooseSuit");
  return t(choice.open.length > choice.ready.length ? "addOrPlay" : "chooseHow");
}

/**
 * The buttons for the ways in which one verb can go on.
 * @param {Sitting} sitting
 * @param {Choice["questions"][number]} question
 */
function drawQuestion(sitting, { verb, ways }) {
  const { labels, choice, state } = sitting;
  /** @param {Part[]} parts */
  const say = (parts) =>
    spaced(
      parts.map(({ kind, value }) => (kind === "target" ? onCard(value) : labels.word(value))),
    );
  const barred = state.barredMoves.filter(
    ({ move }) => move.verb === verb && !move.cards.length && !choice.begun,
  );
  // Numbers and suits are quicker to read than sentences that differ only in them.
  const bare = ways.length > MOST_LABELS || ways.some(({ parts }) => /^\d+$/.test(parts[0]?.value));
  const buttons = ways.map(({ parts, next }) => {
    const key = [verb, ...[...choice.parts.slice(1), ...parts].map(({ value }) => value)].join(" ");
    const cards = parts.length ? [] : choice.cards.map(cardWord);
    if (next instanceof Choice)
      return button(key, [...say(parts), ...cards], () => sitting.choose(next), "move");
    const marks = [next.text === hinted(sitting)?.text && "hinted", next.risky && "risky"];
    const look = ["move", ...marks].filter(Boolean).join(" ");
    const words = bare && parts.length ? say(parts) : sentence(next.label);
    const made = button(key, h("span", {}, words), () => sitting.play(next), look);
    return Object.assign(made, { title: next.label });
  });
  for (const { move, reason } of barred) {
    const words = move.words.length
      ? spaced(move.words.map((word) => labels.word(word)))
      : move.label;
    const made = button(move.text, words, () => notify(sentence(reason)), "barred");
    const later = buttons.findIndex(({ dataset }) => numerically(dataset.key ?? "", move.text) > 0);
    buttons.splice(later < 0 ? buttons.length : later, 0, Object.assign(made, { title: reason }));
  }
  const several = choice.questions.length > 1 && ways.length > 1;
  return [
    several && h("span", { class: "verb", "data-key": verb }, labels.say(`verb.${verb}`)),
    ...buttons,
  ];
}

const numerically = new Intl.Collator("en", { numeric: true }).compare;
