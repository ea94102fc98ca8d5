// Where an invite link leads: see the table, give a name, and sit down.

import { all, button, h, update } from "../dom.js";
import { link } from "../links.js";
import { dropIfDead, passFor } from "../memory.js";
import { explain } from "../notices.js";
import { checkOptions } from "../server/checking.js";
import { call, ignoreRefusal } from "../server/connect.js";
import { joinTable } from "../server/seating.js";
import { variantOf } from "../server/variants.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";
import { fold, form, nameField, ownName, problem } from "./forms.js";
import { drawRules, drawTerms } from "./terms.js";

/**
 * @param {HTMLElement} root
 * @param {string} typed the code, or any text that holds it
 */
export async function invitePage(root, typed) {
  /** @type {{table: import("../server/messages.js").OpenTable}} */
  const { table } = await call("GetInvite", { inviteCode: typed });
  const { players = [], seats, full, inviteCode } = table;
  const ended = ["TABLE_STATUS_FINISHED", "TABLE_STATUS_ABORTED"].includes(table.status);
  const readRules = async () => (await checkOptions(table).catch(ignoreRefusal))?.rulesText;
  let [loss, rulesText] = await Promise.all([lossOfSeat(table.tableId), readRules()]);
  const known = passFor(table.tableId);
  const href = link({ table: table.tableId });
  // Someone who has a seat is not asked for a name, unless he says that it is for another player.
  let seated = Boolean(known?.seatToken);
  let busy = false;
  /** @type {unknown} */
  let refusal;

  async function sit() {
    if (busy) return;
    busy = true;
    try {
      await joinTable(inviteCode, ownName(), {
        hostToken: known?.seatToken ? undefined : known?.hostToken,
      });
      location.replace(href);
    } catch (error) {
      [busy, refusal] = [false, error];
      draw();
    }
  }

  function seatAnother() {
    seated = false;
    draw();
    all(root, "input")[0].focus();
  }

  function drawWayIn() {
    /** @param {import("../dom.js").Content[]} content */
    const buttons = (...content) => h("div", { class: "buttons" }, ...content);
    const home = h("a", { class: "button", href: "#" }, t("home"));
    if (ended) {
      const result = known && h("a", { class: "button primary", href }, t("seeResult"));
      return [problem(t("tableEnded")), buttons(result, home)];
    }
    if (seated) {
      const back = h("a", { class: "button primary", href }, t("returnToSeat"));
      return [
        h("p", {}, t("alreadySeated")),
        buttons(back, !full && button("another", t("seatAnother"), seatAnother)),
      ];
    }
    if (full) {
      const why = t(table.status === "TABLE_STATUS_WAITING" ? "tableFull" : "tableStarted");
      return [problem(why), buttons(home)];
    }
    const submit = h("button", { class: "button primary" }, t("sitDown"));
    const free = [...Array(seats).keys()].find((n) => !players.some(({ seat = 0 }) => seat === n));
    return [nameField(free ?? 0), problem(Boolean(refusal) && explain(refusal)), buttons(submit)];
  }

  function draw() {
    update(
      root,
      form(
        "paper narrow",
        sit,
        !ended && h("p", {}, t("invited")),
        h("h1", {}, variantOf(table.variant).title),
        !ended && h("p", {}, t("seatsTaken", { count: players.length, seats })),
        players.length > 0 &&
          h("p", { class: "company" }, t("atTable", { names: namesOf(players) })),
        drawTerms(table),
        fold("rules", t("rules"), drawRules(table, rulesText)),
        !ended && !seated && problem(Boolean(loss) && explain(loss)),
        drawWayIn(),
      ),
    );
  }

  async function reword() {
    rulesText = await readRules();
    draw();
  }

  return { draw, reword };
}

/**
 * Forgets the seats that this browser has lost at a table, and gives the last one's refusal.
 * @param {string} tableId
 * @returns {Promise<unknown>}
 */
async function lossOfSeat(tableId) {
  const pass = passFor(tableId);
  if (!pass?.seatToken) return;
  try {
    await call("GetState", { tableId }, pass.seatToken);
  } catch (error) {
    if (dropIfDead(pass, error)) return (await lossOfSeat(tableId)) ?? error;
    ignoreRefusal(error);
  }
}
