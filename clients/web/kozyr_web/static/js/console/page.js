// The console: it asks for a key, and then shows the page that the address names.

import { button, h, update } from "../dom.js";
import { revisit } from "../links.js";
import { recall, remember } from "../memory.js";
import { field, form, problem } from "../pages/forms.js";
import { call, Refusal } from "../server/connect.js";
import { inspectionPage } from "./inspection.js";
import { leaderboardPage } from "./ratings.js";
import { tablesPage } from "./tables.js";
import { say } from "./texts.js";

/** @typedef {{text: string, application: string, keyId: string, readOnly?: boolean}} Key */

const BAD_KEY = ["MISSING_TOKEN", "INVALID_TOKEN", "TOKEN_REVOKED", "NOT_ALLOWED"];

/** @param {string | null} text */
function keepKey(text) {
  remember("key", text, "sessionStorage");
  revisit();
}

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Page>}
 */
export async function consolePage(root, address, signal) {
  document.body.classList.add("console");
  const text = recall("key", "sessionStorage");
  if (!text) return { draw: () => update(root, drawSignIn(false)) };
  /** @type {Key} */
  let key;
  try {
    key = { text, ...(await call("GetKey", {}, text)) };
  } catch (error) {
    if (!(error instanceof Refusal && BAD_KEY.includes(error.reason))) throw error;
    remember("key", null, "sessionStorage");
    return { draw: () => update(root, drawSignIn(true)) };
  }
  const tableId = address.get("table");
  if (tableId) return inspectionPage(root, key, tableId, signal);

  const [nav, sheet] = [h("nav"), h("section", { class: "paper listing" })];
  const open = address.has("ratings") ? leaderboardPage : tablesPage;
  const page = await open(sheet, key, address, signal);
  root.replaceChildren(nav, sheet);
  return {
    draw() {
      update(nav, drawNav(key));
      page.draw();
    },
  };
}

/** @param {boolean} refused */
function drawSignIn(refused) {
  const input = h("input", { name: "key", type: "password", autocomplete: "off" });
  return form(
    "paper narrow",
    ({ key }) => keepKey(key.value.trim()),
    h("h1", {}, say("console")),
    field(say("key"), input),
    problem(refused && say("badKey")),
    h("p", {}, say("keptForTab")),
    h("button", { class: "button primary" }, say("open")),
  );
}

/** @param {Key} key */
function drawNav({ application, keyId, readOnly }) {
  return [
    h("a", { class: "button quiet", href: "#" }, say("tables")),
    h("a", { class: "button quiet", href: "#ratings=" }, say("leaderboard")),
    h("p", {}, `${application} · ${keyId} · ${say(readOnly ? "readOnly" : "fullKey")}`),
    button("forget", say("forgetKey"), () => keepKey(null), "quiet"),
  ];
}
