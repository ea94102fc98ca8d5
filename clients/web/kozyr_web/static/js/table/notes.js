// What is kept beside the table: the score sheet, the log and the talk.

import { sentence } from "../cards.js";
import { all, button, h, signButton } from "../dom.js";
import { form } from "../pages/forms.js";
import { hasEnded } from "../server/messages.js";
import { t } from "../words/language.js";
import { isTalk } from "./news.js";
import { drawSheet } from "./sheet.js";

/** @import {TableEvent} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

const RECENT_LINES = 100;
const LONGEST_MESSAGE = 300;
const FACES = ["👍", "😂", "😮", "😢", "🤔"];
const PHRASES = /** @type {const} */ (["wellPlayed", "oneMoment", "thanks"]);

/**
 * The parts that this table has.
 * @param {Sitting} sitting
 */
export function panelsOf({ state, table, sheet }) {
  const scored = state.scores.length > 0 || Boolean(sheet.rows);
  const started = state.status !== "waiting";
  const has = { sheet: started && scored, log: started, talk: table.settings?.chat };
  return /** @type {const} */ (["sheet", "log", "talk"]).filter((name) => has[name]);
}

/**
 * Opens a part of the notes over a small screen, or closes it.
 * @param {Sitting} sitting
 * @param {string} name
 */
export function togglePanel(sitting, name) {
  const panel = sitting.panel === name ? undefined : name;
  sitting.set({ panel, unreadTalk: sitting.unreadTalk && name !== "talk" });
  if (!panel) all(document, `#tools [data-key=${name}]`)[0].focus();
}

/** @param {Sitting} sitting */
export function drawNotes(sitting) {
  const sections = panelsOf(sitting).map((name) => {
    const close = signButton("close", "×", t("close"), () => togglePanel(sitting, name));
    const bid = sitting.sheet.columns?.some((column) => column.name === "bid");
    const key = name === "sheet" && bid && h("small", {}, t("sheetKey"));
    return h(
      "section",
      { class: [name, name === "sheet" && "paper", name === sitting.panel && "open"] },
      h("header", {}, h("h2", {}, t(name)), key, close),
      { sheet: drawSheet, log: drawLog, talk: drawTalk }[name](sitting),
    );
  });
  const look = ["notes", panelsOf(sitting).includes("sheet") && "scored"];
  return sections.length > 0 && h("aside", { class: look }, sections);
}

/**
 * The events of this deal that name cards which another seat has since hidden in its hand.
 * @param {Sitting} sitting
 */
function hiddenAgain({ history, state }) {
  if (hasEnded(state)) return [];
  const deal = history.slice(history.findLastIndex(({ kind }) => kind === "deal_started") + 1);
  const closed = state.zones.filter(({ seat, cards }) => seat !== state.seat && !cards.length);
  return deal.filter(
    ({ kind, cards, destination: to }) =>
      ["dealt", "revealed"].includes(kind) &&
      cards.length > 0 &&
      closed.some(({ name, seat }) => name === to?.name && seat === to.seat),
  );
}

/** @param {Sitting} sitting */
function drawLog(sitting) {
  const hidden = hiddenAgain(sitting);
  const events = sitting.history.filter((event) => !isTalk(event) && !hidden.includes(event));
  const skipped = sitting.wholeLog ? 0 : Math.max(events.length - RECENT_LINES, 0);
  const more =
    skipped > 0 && button("earlier", t("earlier"), () => sitting.set({ wholeLog: true }), "quiet");
  return [drawLines(sitting, t("log"), events.slice(skipped), skipped, more)];
}

/** @param {Sitting} sitting */
function drawTalk(sitting) {
  const { events, next, outbox } = sitting;
  const lines = drawLines(sitting, t("talk"), [...events.filter(isTalk), ...next.talk]);
  if (!sitting.pass.seatToken) return [lines];
  const unsent = outbox.texts.map((text) => h("p", { class: "unsent" }, t("sending", { text })));
  lines.firstElementChild?.append(...unsent);
  /** @param {string} text */
  const react = (text) => {
    if (sitting.panel) togglePanel(sitting, "talk");
    outbox.add(text);
  };
  /** @param {HTMLFormElement} sent */
  const send = async ({ message }) => {
    const text = message.value.trim();
    message.value = "";
    if (text && !(await outbox.add(text))) message.value ||= text;
  };
  const reactions = [...FACES, ...PHRASES.map((key) => t(key))].map((text) =>
    button(text, text, () => react(text), "quiet"),
  );
  const entry = { name: "message", maxlength: LONGEST_MESSAGE, autocomplete: "off" };
  return [
    lines,
    h("div", { class: "reactions" }, reactions),
    form(
      "say",
      send,
      h("input", { ...entry, placeholder: t("message"), "aria-label": t("message") }),
      h("button", { class: "button" }, t("send")),
    ),
  ];
}

/**
 * @param {Sitting} sitting
 * @param {string} name
 * @param {TableEvent[]} events
 * @param {number} first the number of the first, so that each line keeps its element
 * @param {HTMLElement | false} more
 */
function drawLines({ state }, name, events, first = 0, more = false) {
  const lines = events.map(({ seat, text }, index) => {
    const own = seat !== undefined && seat === state.seat;
    return h("p", { class: own && "mine", "data-key": first + index }, sentence(text));
  });
  const attributes = { class: "lines", role: "log", tabindex: 0, "aria-label": name };
  return h("div", attributes, h("div", {}, more, lines));
}
