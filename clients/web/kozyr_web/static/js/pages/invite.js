// Where an invite link leads: see the table, give a name, and sit down.

import { all, button, h, update } from "../dom.js";
import { link } from "../links.js";
import { passFor } from "../memory.js";
import { explain } from "../notices.js";
import { call } from "../server/connect.js";
import { joinTable } from "../server/seating.js";
import { variantOf } from "../server/variants.js";
import { t } from "../words/language.js";
import { namesOf } from "../words/names.js";
import { fold, form, nameField, ownName, problem } from "./forms.js";
import { drawRules, drawTerms } from "./terms.js";

/**
 * @param {HTMLElement} root
 * @param {string} inviteCode
 */
export async function invitePage(root, inviteCode) {
  /** @type {{table: import("../server/messages.js").OpenTable}} */
  const { table } = await call("GetInvite", { inviteCode });
  const { players = [], seats, full } = table;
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
    if (seated) {
      const back = h("a", { class: "button primary", href }, t("returnToSeat"));
      return [
        h("p", {}, t("alreadySeated")),
        buttons(back, !full && button("another", t("seatAnother"), seatAnother)),
      ];
    }
    if (full) {
      const why = t(table.status === "TABLE_STATUS_WAITING" ? "tableFull" : "tableStarted");
      return [problem(why), buttons(h("a", { class: "button", href: "#" }, t("home")))];
    }
    const submit = h("button", { class: "button primary" }, t("sitDown"));
    return [nameField(), problem(Boolean(refusal) && explain(refusal)), buttons(submit)];
  }

  function draw() {
    update(
      root,
      form(
        "paper narrow",
        sit,
        h("p", {}, t("invited")),
        h("h1", {}, variantOf(table.variant).title),
        h("p", {}, t("seatsTaken", { count: players.length, seats })),
        players.length > 0 &&
          h("p", { class: "company" }, t("atTable", { names: namesOf(players) })),
        drawTerms(table),
        fold("rules", t("rules"), drawRules(table)),
        drawWayIn(),
      ),
    );
  }

  return { draw };
}
