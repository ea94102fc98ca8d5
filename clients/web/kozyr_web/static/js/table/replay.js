// Steps through a finished game with every card shown, and plays on from any point of it.

import { button, h, icon, signButton } from "../dom.js";
import { goToTable } from "../links.js";
import { tokenOf } from "../memory.js";
import { explain, notify, showDialog } from "../notices.js";
import { ownName } from "../pages/forms.js";
import { call } from "../server/connect.js";
import { playerAt, readEvent, readState } from "../server/messages.js";
import { fillWithBots, forkTable, joinOwnTable } from "../server/seating.js";
import { t } from "../words/language.js";
import { nameAt } from "../words/names.js";
import { areaOf } from "./areas.js";
import { frames } from "./frames.js";
import { offerFocus } from "./keyboard.js";
import { drawZone } from "./zones.js";

/** @import {State, TableEvent, Zone} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/**
 * @typedef {object} Replay
 * @property {number} step the one that was asked for last, from 0
 * @property {number} seq the entry that is drawn
 * @property {State} state
 * @property {TableEvent[]} events those of the entry that have happened by this step
 * @property {Zone[]} piles with their cards, though they lie face down on the table
 */

/**
 * The entries in which the game moved on. One whose card ends a trick or a bout comes twice: first
 * with the card in place.
 * @param {Sitting} sitting
 */
export function stepsOf({ events, frame }) {
  const lasting = frame.state.zones.filter((z) => areaOf(z) !== "centre" || z.layout === "pile");
  /** @type {{seq: number, inPlace: boolean}[]} */
  const steps = [];
  /** @type {(string | undefined)[]} */
  let laidIn = [];
  for (const { kind, seq, source, destination } of events) {
    if (kind.startsWith("table_") && kind !== "table_moved") continue;
    if (steps.at(-1)?.seq !== seq) {
      steps.push({ seq, inPlace: false });
      laidIn = [];
    }
    if (source && laidIn.includes(source.name) && steps.at(-2)?.seq !== seq)
      steps.splice(-1, 0, { seq, inPlace: true });
    if (!lasting.some(({ name }) => name === destination?.name)) laidIn.push(destination?.name);
  }
  return steps;
}

/**
 * @param {Sitting} sitting
 * @param {number} atSeq
 * @returns {Promise<{state: State, events: TableEvent[], piles: Zone[]}>}
 */
async function revealedAt({ pass, frame }, atSeq) {
  const request = { tableId: pass.tableId, atSeq, reveal: true };
  const { state: json, events = [] } = await call("GetState", request, tokenOf(pass));
  const state = readState(json);
  const isPile = (/** @type {Zone} */ { layout }) => layout === "pile";
  const faceUp = frame.state.zones.filter((zone) => isPile(zone) && zone.cards.length);
  const zones = state.zones.map((zone) =>
    isPile(zone) && !faceUp.some(({ name }) => name === zone.name) ? { ...zone, cards: [] } : zone,
  );
  const piles = state.zones.filter((zone) => isPile(zone) && zone.count);
  return { state: { ...state, zones, deadline: undefined }, events: events.map(readEvent), piles };
}

/**
 * @param {Sitting} sitting
 * @param {number} step from 0
 */
export async function replayAt(sitting, step) {
  const { replay } = sitting;
  const { seq, inPlace } = stepsOf(sitting)[step] ?? {};
  if (!seq) return;
  // Quick taps count from the step that was asked for last, and only its answer is drawn.
  if (replay) sitting.set({ replay: { ...replay, step } });
  try {
    const [after, before] = await Promise.all([
      revealedAt(sitting, seq),
      inPlace && revealedAt(sitting, seq - 1),
    ]);
    if (replay && sitting.replay?.step !== step) return;
    const { state, events } = before ? frames(before.state, after.state, after.events)[0] : after;
    sitting.set({ replay: { step, seq, state, events, piles: (before || after).piles } });
    if (!replay) offerFocus(sitting.root, false);
  } catch (error) {
    notify(explain(error));
  }
}

/** @param {Sitting} sitting */
export function drawReplay(sitting) {
  const steps = stepsOf(sitting);
  const { step: at = 0, piles = [] } = sitting.replay ?? {};
  /** @param {import("../pages/forms.js").Entry} entry */
  const oninput = ({ target }) => replayAt(sitting, target.valueAsNumber);
  const leave = () => {
    sitting.set({ replay: undefined });
    offerFocus(sitting.root, false);
  };
  const range = { type: "range", max: steps.length - 1, value: at, oninput };
  return h(
    "div",
    { class: "replay" },
    h(
      "div",
      { class: "stepper" },
      signButton("back", icon("back"), t("stepBack"), () => replayAt(sitting, at - 1), "repeats"),
      h("input", { ...range, "aria-label": t("step") }),
      signButton("on", icon("on"), t("stepOn"), () => replayAt(sitting, at + 1), "repeats"),
      h("span", { class: "step" }, t("outOf", { count: at + 1, all: steps.length })),
    ),
    piles.length > 0 && button("piles", t("piles"), () => showPiles(sitting, piles), "quiet"),
    !sitting.state.result && button("fork", t("playOn"), () => playOn(sitting), "quiet"),
    button("leave", t("toResult"), leave, "quiet"),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Zone[]} piles
 */
function showPiles(sitting, piles) {
  const figures = piles.map((pile) => {
    const owner = pile.seat !== undefined && nameAt(sitting.state, pile.seat).textContent;
    const name = [sitting.labels.say(`zone.${pile.name}`), owner].filter(Boolean).join(": ");
    const spread = drawZone(sitting, { ...pile, layout: "row", cards: [...pile.cards].reverse() });
    return h("figure", { class: "spread" }, h("figcaption", {}, name), spread);
  });
  showDialog(t("piles"), h("p", {}, t("topFirst")), figures);
}

/**
 * Forks the game. Against bots it goes on at once, and otherwise its lobby can invite the others.
 * @param {Sitting} sitting
 */
function playOn(sitting) {
  const { seq, seat } = sitting.state;
  const { state } = sitting.frame;
  return sitting.act(async () => {
    const pass = await forkTable(sitting.pass, seq);
    if (seat === undefined) return goToTable(pass.tableId);
    await joinOwnTable(pass, playerAt(state, seat)?.name ?? ownName(), seat);
    const bots = state.players.filter((player) => player.seat !== seat).map(({ bot }) => bot);
    try {
      if (bots.every(Boolean)) await fillWithBots(pass, bots);
    } finally {
      goToTable(pass.tableId);
    }
  });
}
