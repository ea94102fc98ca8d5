// The table before the start: seats to take, and the invitation.

import { button, h } from "../dom.js";
import { link } from "../links.js";
import { notify } from "../notices.js";
import { playerAt } from "../server/messages.js";
import { t } from "../words/language.js";
import { drawFelt, drawPlate, removeButton } from "./seats.js";

/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawLobby(sitting) {
  const { state, table, pass, variant } = sitting;
  const { inviteCode } = table;
  const count = state.players.length;
  const everyoneHere = state.players.every((player) => !player.expected);
  const mayStart = pass.hostToken && count >= variant.minSeats && everyoneHere;
  const free = count < state.seats;
  const middle = h(
    "section",
    { class: "paper lobby" },
    h("h2", {}, sitting.labels.title),
    h(
      "p",
      { role: "status" },
      free ? t("seatsTaken", { count, seats: state.seats }) : t("awaitingRematch"),
    ),
    free &&
      inviteCode && [
        h("p", { class: "code", title: t("code") }, inviteCode),
        shareField(t("inviteLink"), link({ invite: inviteCode })),
      ],
    h(
      "div",
      { class: "buttons" },
      mayStart &&
        button("start", t("startEarly", { count }), () => sitting.host("StartTable"), "primary"),
      state.seat !== undefined && button("leave", t("leave"), () => sitting.leave()),
    ),
  );
  return drawFelt(state, 0, (seat) => drawChair(sitting, seat), middle);
}

/**
 * A link, with a button that copies it.
 * @param {string} label
 * @param {string} address
 */
export function shareField(label, address) {
  /** @param {MouseEvent} event */
  const onclick = async ({ currentTarget }) => {
    const pressed = /** @type {HTMLElement} */ (currentTarget);
    pressed.parentElement?.querySelector("input")?.select();
    // Plain HTTP has no `navigator.clipboard`. If neither way works, the link is left selected.
    const written = navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    if ((await written) || document.execCommand("copy")) notify(t("copied"));
  };
  return h(
    "div",
    { class: "share" },
    h(
      "label",
      { class: "field" },
      h("span", {}, label),
      h("input", { readonly: true, value: address }),
    ),
    h("button", { type: "button", class: "button", onclick }, t("copy")),
  );
}

/**
 * @param {Sitting} sitting
 * @param {number} seat
 */
function drawChair(sitting, seat) {
  const { state, pass, table } = sitting;
  const player = playerAt(state, seat);
  const name = t("seat", { number: seat + 1 });
  const chair = { class: "seat", "data-key": seat, "aria-label": name };
  if (player) {
    const removable = pass.hostToken && seat !== state.seat;
    return h(
      "section",
      chair,
      drawPlate(sitting, player, removable && removeButton(sitting, player)),
    );
  }
  const bot = { seat, name: t("botName", { number: seat + 1 }) };
  return h(
    "section",
    chair,
    h(
      "div",
      { class: "vacant" },
      h("span", {}, name),
      table.inviteCode && button("sit", t("sitHere"), () => sitting.sit(seat), "quiet"),
      pass.hostToken && button("bot", t("addBot"), () => sitting.host("AddBot", bot), "quiet"),
    ),
  );
}
