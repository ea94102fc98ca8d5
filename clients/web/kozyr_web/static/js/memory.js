// What the browser remembers: preferences, and the tokens of the tables it has been at.

/**
 * @typedef {object} Pass
 * @property {string} tableId
 * @property {string} variant
 * @property {string} [seatToken]
 * @property {string} [secondSeatToken] of another seat that this browser took there
 * @property {string} [hostToken]
 * @property {{tableId: string, hostToken: string}} [hosted] an earlier table that he was host of
 * @property {string} [watchToken]
 * @property {string} [inviteCode]
 * @property {import("./server/messages.js").Terms} [search] what FindTable was asked
 * @property {boolean} [ended]
 */

const MOST_TABLES = 50;
/** @type {unknown[]} */
const DEAD_FOR_GOOD = ["TOKEN_REVOKED", "TABLE_NOT_FOUND"];

/** Stands in where storage is blocked or full, until the page is closed. */
const unsaved = new Map();

/**
 * @param {string} name
 * @param {"localStorage" | "sessionStorage"} where
 */
export function recall(name, where = "localStorage") {
  if (unsaved.has(where + name)) return unsaved.get(where + name);
  try {
    return JSON.parse(window[where].getItem(`kozyr.${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {"localStorage" | "sessionStorage"} where
 */
export function remember(name, value, where = "localStorage") {
  try {
    window[where].setItem(`kozyr.${name}`, JSON.stringify(value));
    unsaved.delete(where + name);
  } catch {
    unsaved.set(where + name, value);
  }
}

/** @returns {Pass[]} newest first */
export function passes() {
  return recall("tables") ?? [];
}

/**
 * This tab's own pass comes first, so that two tabs can hold two seats at one table.
 * @param {string} tableId
 * @returns {Pass | undefined}
 */
export function passFor(tableId) {
  const own = recall(`table.${tableId}`, "sessionStorage");
  return own ?? passes().find((pass) => pass.tableId === tableId);
}

/** @param {Pass} pass */
export function keepPass(pass) {
  remember(`table.${pass.tableId}`, pass, "sessionStorage");
  const known = passes().find(({ tableId }) => tableId === pass.tableId);
  const others = passes().filter(({ tableId }) => tableId !== pass.tableId);
  // A second seat must not push out the first, but takes its place if that proves to be lost.
  const seatToken = known?.seatToken ?? pass.seatToken;
  const secondSeatToken = pass.seatToken === seatToken ? known?.secondSeatToken : pass.seatToken;
  if (others.length >= MOST_TABLES)
    others.splice(
      others.findLastIndex(({ ended }) => ended),
      1,
    );
  remember("tables", [{ ...known, ...pass, seatToken, secondSeatToken }, ...others]);
}

/**
 * Notes that a game is over, so that its table is listed last and forgotten first.
 * @param {string} tableId
 */
export function markEnded(tableId) {
  remember(
    "tables",
    passes().map((pass) => (pass.tableId === tableId ? { ...pass, ended: true } : pass)),
  );
}

/**
 * Forgets a pass's best token if the refusal shows it to be dead, and says whether it did.
 * @param {Pass} pass
 * @param {unknown} error
 */
export function dropIfDead(pass, error) {
  const dead = error instanceof Error && "reason" in error && DEAD_FOR_GOOD.includes(error.reason);
  if (dead) dropToken(pass.tableId, tokenOf(pass));
  return dead;
}

/**
 * Forgets a token that has died, and its table if no other is left.
 * @param {string} tableId
 * @param {string} token
 */
export function dropToken(tableId, token) {
  /** @param {Pass} pass */
  const without = (pass) => {
    const kept = Object.entries(pass).filter(([, value]) => value !== token);
    const rest = /** @type {Pass} */ (Object.fromEntries(kept));
    if (!rest.seatToken) [rest.seatToken, rest.secondSeatToken] = [rest.secondSeatToken, undefined];
    return tokenOf(rest) ? [rest] : [];
  };
  const own = passFor(tableId);
  remember(`table.${tableId}`, (own && without(own)[0]) ?? null, "sessionStorage");
  remember("tables", passes().flatMap(without));
}

/**
 * The token that sees most.
 * @param {Pass} pass
 */
export function tokenOf(pass) {
  return pass.seatToken ?? pass.hostToken ?? pass.watchToken ?? "";
}

/** @param {Pass} pass */
export const isHost = (pass) => Boolean(pass.hostToken ?? pass.hosted);
