// Shows the page that the address names.

import { all, h } from "./dom.js";
import { link } from "./links.js";
import { passFor } from "./memory.js";
import { clearNotice, explain } from "./notices.js";
import { homePage } from "./pages/home.js";
import { invitePage } from "./pages/invite.js";
import { messagePage } from "./pages/message.js";
import { ignoreRefusal, Refusal } from "./server/connect.js";
import { acceptToken, cancelSearch } from "./server/seating.js";
import { loadVariants, variants } from "./server/variants.js";
import { openTable } from "./table/sitting.js";
import { language, switchLanguage, t } from "./words/language.js";

/**
 * @typedef {object} Page
 * @property {() => void} draw brings its element up to date with what it knows
 * @property {() => unknown} [reword] asks the server for its texts in another language
 */

const [main] = all(document, "main");
let visit = new AbortController();
/** @type {Page | undefined} */
let page;
/** @type {string | null} */
let lastTable = null;

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  page = undefined;
  drawBar();
  clearNotice();
  all(document, "#tools")[0].replaceChildren();
  document.body.classList.remove("at-table");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const root = h("div", {}, h("p", { class: "loading" }, t("loading")));
  main.replaceChildren(root);
  const opened = await pageFor(root, signal).catch((error) => {
    const retry = error instanceof Refusal && error.passing ? route : undefined;
    return { ...messagePage(root, () => explain(error), retry), reword: route };
  });
  if (signal.aborted) return;
  page = opened;
  page.draw();
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @returns {Promise<Page>}
 */
async function pageFor(root, signal) {
  const address = new URLSearchParams(location.hash.slice(1));
  if (location.pathname.endsWith("/console")) {
    const [{ consolePage }] = await Promise.all([import("./console/page.js"), loadVariants()]);
    return consolePage(root, address, signal);
  }
  const [invite, table, token] = ["invite", "table", "token"].map((name) => address.get(name));
  const left = lastTable !== table && lastTable;
  lastTable = table;
  if (left) await cancelSearch(left).catch(ignoreRefusal);
  await loadVariants();
  if (invite) return invitePage(root, invite);
  if (!table) {
    return variants().length ? homePage(root, signal) : messagePage(root, () => t("noVariants"));
  }
  if (token) {
    await acceptToken(table, token);
    if (!signal.aborted) history.replaceState(null, "", link({ table }));
  }
  const pass = passFor(table);
  return pass ? openTable(root, pass, signal) : messagePage(root, () => t("noPass"));
}

function drawBar() {
  document.documentElement.lang = language();
  document.title = t("brand");
  all(document, "#brand span")[0].textContent = t("brand");
  const [other] = all(document, "#language");
  other.lang = language() === "en" ? "ru" : "en";
  other.textContent = other.lang.toUpperCase();
  other.title = t("otherLanguage");
}

// The page changes at once, and the server's words follow when it can be reached.
all(document, "#language")[0].onclick = () => {
  switchLanguage();
  drawBar();
  page?.draw();
  page?.reword?.();
  translateVariants();
};

async function translateVariants() {
  await loadVariants().catch(ignoreRefusal);
  page?.draw();
}

window.addEventListener("online", translateVariants);
window.addEventListener("hashchange", route);
route();
