// Steps through a finished game, with every card shown.

import { button, h, icon, signButton } from "../dom.js";
import { tokenOf } from "../memory.js";
import { explain, notify } from "../notices.js";
import { call } from "../server/connect.js";
import { readState } from "../server/messages.js";
import { t } from "../words/language.js";
import { offerFocus } from "./keyboard.js";

/** @import {Sitting} from "./sitting.js" */

/**
 * The entries in which the game moved on.
 * @param {Sitting} sitting
 */
function stepsOf({ events }) {
  const played = events.filter(({ kind }) => !kind.startsWith("table_") || kind === "table_moved");
  return [...new Set(played.map(({ seq }) => seq))];
}

/**
 * @param {Sitting} sitting
 * @param {number} step from 0
 */
export async function replayAt(sitting, step) {
  const { pass, replay } = sitting;
  const seq = stepsOf(sitting)[step];
  if (!seq) return;
  // Quick taps count from the step that was asked for last, and only its answer is drawn.
  if (replay) sitting.set({ replay: { ...replay, seq } });
  try {
    const request = { tableId: pass.tableId, atSeq: seq, reveal: true };
    const { state } = await call("GetState", request, tokenOf(pass));
    if (replay && sitting.replay?.seq !== seq) return;
    sitting.set({ replay: { seq, state: { ...readState(state), deadline: undefined } } });
    if (!replay) offerFocus(sitting.root, false);
  } catch (error) {
    notify(explain(error));
  }
}

/** @param {Sitting} sitting */
export function drawReplay(sitting) {
  const steps = stepsOf(sitting);
  const at = steps.indexOf(sitting.replay?.seq ?? 0);
  /** @param {import("../pages/forms.js").Entry} entry */
  const oninput = ({ target }) => replayAt(sitting, target.valueAsNumber);
  const leave = () => {
    sitting.set({ replay: undefined });
    offerFocus(sitting.root, false);
  };
  return h(
    "div",
    { class: "replay" },
    signButton("back", icon("back"), t("stepBack"), () => replayAt(sitting, at - 1), "repeats"),
    h("input", {
      type: "range",
      max: steps.length - 1,
      value: at,
      oninput,
      "aria-label": t("step"),
    }),
    signButton("on", icon("on"), t("stepOn"), () => replayAt(sitting, at + 1), "repeats"),
    h("span", { class: "step" }, t("outOf", { count: at + 1, all: steps.length })),
    button("leave", t("toResult"), leave, "quiet"),
  );
}
