// Times that count down.

import { all, h } from "../dom.js";
import { onThisDevice } from "../server/time.js";
import { t } from "../words/language.js";

const HURRY_SECONDS = 5;
const FAR_OFF_MS = 3_600_000;

/** @param {number} until by this device's `Date.now()` */
export function drawClock(until) {
  return h("b", { class: "clock", role: "timer", title: t("timeLeft"), "data-until": until });
}

/**
 * A sentence that ends in a countdown to one of the server's times, once that is near.
 * @param {string} text
 * @param {string | undefined} time
 */
export function drawCountdown(text, time) {
  const until = onThisDevice(time ?? "");
  return (
    until - Date.now() < FAR_OFF_MS && h("p", { class: "countdown" }, `${text} `, drawClock(until))
  );
}

/**
 * Brings every clock face up to date, between redraws.
 * @param {HTMLElement} root
 * @param {import("../server/messages.js").Table} table
 */
export function tickClocks(root, { settings }) {
  for (const face of all(root, "[data-until]")) {
    const left = Math.max(0, (Number(face.dataset.until) - Date.now()) / 1000);
    const whole = Math.ceil(left);
    if (face.matches(".clock")) {
      face.textContent = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
      face.classList.toggle("hurry", whole <= HURRY_SECONDS);
    } else {
      face.style.setProperty("--left", String(left / Number.parseFloat(settings?.moveTime ?? "1")));
    }
  }
}
