// The table before the start: who has come, the invitation, and taking and leaving seats.

import { button, h, icon, signButton } from "../dom.js";
import { goToTable, link, revisit } from "../links.js";
import { dropToken, isHost, remember } from "../memory.js";
import { confirmed, notify, showDialog } from "../notices.js";
import { botField, chosenBot, field, form, nameInput, ownName } from "../pages/forms.js";
import { drawTerms } from "../pages/terms.js";
import { callOnce } from "../server/connect.js";
import { isBetweenGames, playerAt } from "../server/messages.js";
import { findTable, hostTokenOf, joinTable } from "../server/seating.js";
import { t } from "../words/language.js";
import { lettersOf } from "../words/names.js";
import { drawNews } from "./news.js";
import { drawAnswers, drawWait } from "./next.js";

/** @import {Player} from "../server/messages.js" */
/** @import {Sitting} from "./sitting.js" */

/** @param {Sitting} sitting */
export function drawLobby(sitting) {
  const { state, table, pass, labels } = sitting;
  const free = state.players.length < state.seats;
  const follows = Boolean(state.match?.previousTableId) && state.seat !== undefined;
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
      sitting.news.lines.length > 0 && drawNews(sitting),
      follows && drawAnswers(sitting, pass, state),
      inviteCode && [
        shareField(t("inviteLink"), link({ invite: inviteCode })),
        h("p", { class: "by-word" }, `${t("code")} `, h("b", { class: "code" }, inviteCode)),
      ],
      isHost(pass) && drawStart(sitting),
    ),
    h(
      "div",
      { class: "company" },
      h("ol", { class: "chairs" }, chairs),
      free && isHost(pass) && botField(labels.variant),
      state.seat !== undefined &&
        button("leave", t(pass.search ? "stopSearch" : "leave"), () => leave(sitting)),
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
function drawStatus({ state, pass }) {
  const { players, seats } = state;
  let text = t("seatsTaken", { count: players.length, seats });
  if (players.length === seats) text = t(isHost(pass) ? "allHere" : "awaitingHost");
  if (players.some((player) => player.expected))
    text = t(isBetweenGames(state) ? "awaitingNextGame" : "awaitingRematch");
  return [h("p", { class: "status", role: "status" }, text), drawWait(state)];
}

/** @param {Sitting} sitting */
function drawStart(sitting) {
  const { players, seats, fork } = sitting.state;
  const count = players.filter((player) => !player.declined).length;
  const full = count === seats;
  const ready = full && !players.some((player) => player.expected);
  const text = full ? t(ready ? "start" : "startNow") : t("startEarly", { count });
  const start = () => sitting.host("StartTable");
  const possible = full || (!fork && sitting.seatCounts.includes(count));
  return possible && button("start", text, start, ready ? "primary" : "");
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
    isHost(pass) && button("bot", t("addBot"), () => addBot(sitting, seat)),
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
  if (player.declined) note = t("declined");
  if (own) note = t("you");
  if (bot) note = labels.variant.botTitles?.[bot] ?? bot;
  const remove = () => unseat(sitting, player);
  return [
    h("span", { class: "token" }, bot ? icon("bot") : lettersOf(name)[0].toUpperCase()),
    h("span", { class: "occupant" }, h("bdi", {}, name), h("small", {}, note)),
    own && signButton("rename", icon("pencil"), t("rename"), () => rename(sitting, player)),
    !own && isHost(pass) && signButton("remove", "×", t("removeName", { name }), remove),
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
async function leave(sitting) {
  const { tableId, seatToken = "" } = sitting.pass;
  if (isBetweenGames(sitting.state) && !(await confirmed(t("confirmForfeit"), t("leave")))) return;
  return sitting.act(async () => {
    const hostToken = await hostTokenOf(sitting.pass);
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
  return sitting.host("AddBot", { seat, bot: chosenBot(sitting.labels.variant) });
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
  const value = /^Player \d+$/.test(player.name) ? "" : player.name;
  const input = nameInput(player.seat, { value, autofocus: true });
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
