// The table before the start: who has come, the invitation, and taking and leaving seats.

import { button, h, icon, signButton } from "../dom.js";
import { goToTable, link, revisit } from "../links.js";
import { dropToken, remember } from "../memory.js";
import { confirmed, notify, showDialog } from "../notices.js";
import { botField, chosenBot, field, form, nameInput, ownName } from "../pages/forms.js";
import { drawTerms } from "../pages/terms.js";
import { callOnce } from "../server/connect.js";
import { playerAt } from "../server/messages.js";
import { findTable, joinTable } from "../server/seating.js";
import { t } from "../words/language.js";
import { lettersOf } from "../words/names.js";
import { drawClock } from "./clocks.js";
import { drawNews } from "./news.js";

/** @import {Player} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawLobby(sitting) {
  const { state, table, pass, labels } = sitting;
  const free = state.players.length < state.seats;
  const chairs = Array.from({ length: state.seats }, (_, seat) => drawChair(sitting, seat));
  const inviteCode = free && !pass.search && table.inviteCode;
  return h(
    "section",
    { class: "lobby paper" },
    h(
      "div",
      { class: "about" },
      h("h2", {}, labels.variant.title),
      drawTerms(table),
      drawStatus(sitting),
      sitting.news.length > 0 && drawNews(sitting),
      inviteCode && [
        shareField(t("inviteLink"), link({ invite: inviteCode })),
        h("p", { class: "by-word" }, `${t("code")} `, h("b", { class: "code" }, inviteCode)),
      ],
      pass.hostToken && drawStart(sitting),
    ),
    h(
      "div",
      { class: "company" },
      h("ol", { class: "chairs" }, chairs),
      free && pass.hostToken && botField(labels.variant),
      state.seat !== undefined && button("leave", t("leave"), () => leave(sitting)),
    ),
  );
}

/**
 * What to offer someone whose place among strangers was freed while he was away.
 * @param {Sitting} sitting
 */
export function searchAgain(sitting) {
  const { search } = sitting.pass;
  return search && (() => sitting.act(async () => goToTable((await findTable(search)).tableId)));
}

/**
 * A link, with a button that sends it to another application, or else copies it.
 * @param {string} label
 * @param {string} url
 */
export function shareField(label, url) {
  /** @param {MouseEvent} event */
  const copy = async ({ currentTarget }) => {
    const pressed = /** @type {HTMLElement} */ (currentTarget);
    pressed.parentElement?.querySelector("input")?.select();
    // Plain HTTP has no `navigator.clipboard`. If neither way works, the link is left selected.
    const written = navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    if ((await written) || document.execCommand("copy")) notify(t("copied"));
  };
  // It fails when the player changes his mind, which needs no remark.
  const share = () => navigator.share({ url }).catch(() => {});
  return h(
    "div",
    { class: "share" },
    field(label, h("input", { readonly: true, value: url })),
    h("button", { type: "button", class: "button", onclick: copy }, t("copy")),
    "share" in navigator && button("share", t("share"), share),
  );
}

/** @param {Sitting} sitting */
function drawStatus({ state: { players, seats, startTime }, pass }) {
  const full = players.length === seats;
  let text = t("seatsTaken", { count: players.length, seats });
  if (full) text = t(pass.hostToken ? "allHere" : "awaitingHost");
  if (players.some((player) => player.expected)) text = t("awaitingRematch");
  const countdown = startTime && drawClock(Date.parse(startTime));
  return [
    h("p", { class: "status", role: "status" }, text),
    countdown && h("p", { class: "countdown" }, `${t("botsIn")} `, countdown),
  ];
}

/** @param {Sitting} sitting */
function drawStart(sitting) {
  const { players, seats } = sitting.state;
  const count = players.length;
  const full = count === seats;
  const text = full ? t("start") : t("startEarly", { count });
  const start = () => sitting.host("StartTable");
  const possible = full || sitting.labels.variant.seatCounts?.includes(count);
  return possible && button("start", text, start, full ? "primary" : "");
}

/**
 * @param {Sitting} sitting
 * @param {number} seat
 */
function drawChair(sitting, seat) {
  const { state, pass, table } = sitting;
  const player = playerAt(state, seat);
  const name = t("seat", { number: seat + 1 });
  const maySit = table.inviteCode && !pass.search && (pass.seatToken || pass.hostToken);
  const vacancy = () => [
    h("span", { class: "token" }, String(seat + 1)),
    h("span", { class: "occupant" }, t("vacant")),
    maySit && button("sit", t("sitHere"), () => sit(sitting, seat)),
    pass.hostToken && button("bot", t("addBot"), () => addBot(sitting, seat)),
  ];
  return h(
    "li",
    { class: ["chair", !player && "vacant"], "data-key": seat, "aria-label": name, vars: { seat } },
    player ? drawOccupant(sitting, player) : vacancy(),
  );
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 */
function drawOccupant(sitting, player) {
  const { state, pass, labels } = sitting;
  const { seat, displayName: name, bot, expected, connected } = player;
  const own = seat === state.seat;
  let note = t(expected ? "expected" : connected ? "online" : "offline");
  if (own) note = t("you");
  if (bot) note = labels.variant.botTitles?.[bot] ?? bot;
  const remove = () => unseat(sitting, player);
  return [
    h("span", { class: "token" }, bot ? icon("bot") : lettersOf(name)[0].toUpperCase()),
    h("span", { class: "occupant" }, h("bdi", {}, name), h("small", {}, note)),
    own && signButton("rename", icon("pencil"), t("rename"), () => rename(sitting, player)),
    !own && pass.hostToken && signButton("remove", "×", t("removeName", { name }), remove),
  ];
}

/**
 * @param {Sitting} sitting
 * @param {number} seat
 */
function sit(sitting, seat) {
  const { seatToken, hostToken } = sitting.pass;
  return sitting.act(async () => {
    if (seatToken) return sitting.send("ChangeSeat", { seat });
    await joinTable(sitting.table.inviteCode ?? "", ownName(), { seat, hostToken });
    revisit();
  });
}

/** @param {Sitting} sitting */
function leave(sitting) {
  const { tableId, seatToken = "", hostToken } = sitting.pass;
  return sitting.act(async () => {
    await callOnce("LeaveTable", { tableId }, seatToken);
    dropToken(tableId, seatToken);
    if (hostToken) revisit();
    else location.assign("#");
  });
}

/**
 * @param {Sitting} sitting
 * @param {number} seat
 */
function addBot(sitting, seat) {
  const { players } = sitting.state;
  let number = 1;
  while (players.some(({ name }) => name === t("botName", { number }))) number++;
  const bot = chosenBot(sitting.labels.variant);
  return sitting.host("AddBot", { seat, bot, name: t("botName", { number }) });
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 */
async function unseat(sitting, { seat, displayName: name, bot }) {
  const seenSeq = sitting.state.seq;
  if (bot || (await confirmed(t("confirmUnseat", { name }), t("remove")))) {
    await sitting.host("RemovePlayer", { seat, seenSeq });
  }
}

/**
 * @param {Sitting} sitting
 * @param {Player} player
 */
function rename(sitting, player) {
  const input = nameInput({ value: player.name, autofocus: true });
  const save = () =>
    sitting.act(async () => {
      const name = input.value.trim();
      dialog.close();
      await sitting.send("RenamePlayer", { name });
      remember("name", input.value);
    });
  const submit = h("button", { class: "button primary" }, t("save"));
  const dialog = showDialog(t("rename"), form("share", save, field(t("name"), input), submit));
  input.select();
}
