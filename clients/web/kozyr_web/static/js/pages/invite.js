// Where an invite link leads: give a name, and sit down.

import { h } from "../dom.js";
import { link } from "../links.js";
import { passes } from "../memory.js";
import { joinTable } from "../server/seating.js";
import { t } from "../words/language.js";
import { field, form, nameInput } from "./forms.js";

/** @param {string} code */
const plain = (code) => code.replace(/[\s-]/g, "").toUpperCase();

/** @param {string} code */
export function invitePage(code) {
  const name = nameInput();
  const known = passes().find((pass) => plain(pass.inviteCode ?? "") === plain(code));
  const seated = known?.seatToken && link({ table: known.tableId });
  return form(
    "paper narrow",
    [h("h1", {}, t("invited")), h("p", { class: "code" }, code), field(t("name"), name)],
    [
      seated && h("a", { class: "button primary", href: seated }, t("returnToSeat")),
      h("button", { class: ["button", !seated && "primary"] }, t("sitDown")),
    ],
    async () => {
      const hostToken = seated ? undefined : known?.hostToken;
      const { tableId } = await joinTable(code, name.value.trim(), { hostToken });
      location.replace(link({ table: tableId }));
    },
  );
}
