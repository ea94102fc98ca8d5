// Shows the page that the address names.

import { all, button, h } from "./dom.js";
import { link } from "./links.js";
import { passFor } from "./memory.js";
import { clearNotice, explain } from "./notices.js";
import { homePage } from "./pages/home.js";
import { invitePage } from "./pages/invite.js";
import { messagePage } from "./pages/message.js";
import { call } from "./server/connect.js";
import { acceptToken } from "./server/seating.js";
import { openTable } from "./table/sitting.js";
import { language, switchLanguage, t } from "./words/language.js";

/** @import {Variant} from "./server/messages.js" */

const [main] = all(document, "main");
let visit = new AbortController();
/** @type {Variant[] | undefined} */
let variants;

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  drawBar();
  clearNotice();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.replaceChildren(h("p", { class: "loading" }, t("loading")));
  const page = await pageFor(new URLSearchParams(location.hash.slice(1)), signal).catch((error) =>
    messagePage(explain(error), button("again", t("tryAgain"), route)),
  );
  if (!signal.aborted) main.replaceChildren(page);
}

/**
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal
 */
async function pageFor(address, signal) {
  const [invite, table, token] = ["invite", "table", "token"].map((name) => address.get(name));
  if (invite) return invitePage(invite);
  variants ??= /** @type {Variant[]} */ ((await call("ListVariants", {})).variants ?? []);
  if (!table) return variants.length ? homePage(variants) : messagePage(t("noVariants"));
  if (token) {
    await acceptToken(table, token);
    if (!signal.aborted) history.replaceState(null, "", link({ table }));
  }
  const pass = passFor(table);
  if (!pass) return messagePage(t("noPass"));
  const variant = variants.find(({ id }) => id === pass.variant);
  // A finished table can still be read after its plugin has gone.
  const unknown = { id: pass.variant, title: pass.variant, minSeats: 1, maxSeats: 1 };
  return openTable(pass, variant ?? unknown, signal);
}

function drawBar() {
  document.documentElement.lang = language();
  document.title = t("brand");
  all(document, "#brand span")[0].textContent = t("brand");
  all(document, "#tools")[0].replaceChildren();
  const [other] = all(document, "#language");
  other.lang = language() === "en" ? "ru" : "en";
  other.textContent = other.lang.toUpperCase();
  other.title = t("otherLanguage");
}

all(document, "#language")[0].onclick = () => {
  switchLanguage();
  route();
};
window.addEventListener("hashchange", route);
route();
