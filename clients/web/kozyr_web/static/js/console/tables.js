// The application's tables, by the filters in the address. With a user it is his page.

import { h, update } from "../dom.js";
import { checkbox, field, form, select } from "../pages/forms.js";
import { variantOf, variants } from "../server/variants.js";
import { language } from "../words/language.js";
import { drawPerson, LiveList, linkTo } from "./parts.js";
import { drawRatingsOf, ratingsOf } from "./ratings.js";
import { say } from "./texts.js";

const STATUSES = /** @type {const} */ (["waiting", "playing", "finished", "aborted"]);

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").Key} key
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal
 */
export async function tablesPage(root, key, address, signal) {
  const filters = Object.fromEntries(address);
  const [heading, search, found] = [h("header"), h("div"), h("div", { class: "found" })];
  const headings = () =>
    /** @type {const} */ (["made", "variant", "status", "players", "notes"]).map((name) =>
      say(name),
    );
  const drawFound = () =>
    update(found, tables.drawPage(headings(), (tables.answer?.tables ?? []).map(cellsOf)));
  /** @type {LiveList} */
  const tables = new LiveList("ListTables", requestFor(filters), key, drawFound, signal);
  const [ratings] = await Promise.all([
    filters.user && ratingsOf(filters.user, key),
    tables.read(),
  ]);
  root.append(heading, search, found);
  return {
    draw() {
      const title = h("h1", {}, h("bdi", {}, filters.user || say("tables")));
      update(heading, title, ratings && drawRatingsOf(ratings));
      update(search, drawFilters(filters));
      drawFound();
    },
  };
}

/** @param {Record<string, string>} filters */
function requestFor({ user, other, awaited, variant, status, free, from, to, note }) {
  const [name, ...value] = note?.split("=") ?? [];
  return {
    ...{ userId: user, otherUserId: other, waitingForUser: awaited, variant },
    status: status && `TABLE_STATUS_${status.toUpperCase()}`,
    hasFreeSeat: Boolean(free),
    startTime: from ? new Date(from) : undefined,
    endTime: to ? new Date(to) : undefined,
    metadata: name ? { [name]: value.join("=") } : undefined,
  };
}

/** @param {Record<string, string>} filters */
function drawFilters(filters) {
  /** @type {(name: Parameters<typeof say>[0], more?: object) => HTMLElement} */
  const entry = (name, more) =>
    field(say(name), h("input", { name, value: filters[name], ...more }));
  /** @type {(name: "variant" | "status", choices: [string, string][]) => HTMLElement} */
  const choice = (name, choices) =>
    field(
      say(name),
      select(name, [["", say("any")], ...choices], filters[name] ?? "", () => {}),
    );
  /** @param {HTMLFormElement} sent */
  const search = (sent) => {
    const given = [...new FormData(sent)].map(([name, value]) => [name, String(value).trim()]);
    location.hash = String(new URLSearchParams(given.filter(([, value]) => value)));
  };
  return form(
    "filters",
    search,
    entry("user"),
    entry("other"),
    entry("from", { type: "datetime-local" }),
    entry("to", { type: "datetime-local" }),
    choice(
      "status",
      STATUSES.map((status) => [status, say(status)]),
    ),
    choice(
      "variant",
      variants().map(({ id, title }) => [id, title]),
    ),
    entry("awaited"),
    entry("note", { placeholder: "room=7" }),
    entry("table"),
    field(
      say("free"),
      checkbox("free", Boolean(filters.free), () => {}),
    ),
    h("button", { class: "button primary" }, say("find")),
  );
}

/** @param {any} summary a TableSummary */
function cellsOf({ tableId, createTime, variant, status, players = [], result, ...more }) {
  const { abortReason, match, stake, settings, metadata = {} } = more;
  const notes = [
    match?.games && say("gameOf", match),
    stake && say("stake", stake),
    settings?.rated && say("rated"),
    ...Object.entries(metadata).map((pair) => pair.join("=")),
  ];
  const stage = say(status.replace("TABLE_STATUS_", "").toLowerCase());
  return [
    new Date(createTime).toLocaleString(language()),
    [linkTo({ table: tableId }, variantOf(variant).title), h("small", {}, tableId)],
    [stage, h("small", {}, abortReason)],
    (result?.participants ?? players).map(drawPerson),
    notes.filter(Boolean).join(", "),
  ];
}
