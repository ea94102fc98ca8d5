// The messages of proto/kozyr/v1 as this page uses them. JSON leaves out zeros and empty lists,
// so each reader puts them back.

/** @typedef {Record<string, string>} Facts */
/** @typedef {{name: string, seat?: number, index: number}} Place */
/**
 * @typedef {Place & {count: number, cards: string[], facts: Facts, layout: string,
 *   mirror: boolean}} Zone
 */
/** @typedef {{text: string, verb: string, cards: string[], target: string, words: string[]}} Move */
/**
 * @typedef {{seat: number, name: string, facts: Facts, bot?: string, connected?: boolean,
 *   resigned?: boolean, away?: boolean, expected?: boolean}} Player
 */
/**
 * @typedef {{places: number[], scores?: number[], settlement?: number[], losers?: number[],
 *   reason: string, facts?: Facts}} Result
 */
/**
 * @typedef {object} State
 * @property {string} tableId
 * @property {string} variant
 * @property {number} seq
 * @property {"waiting" | "playing" | "finished" | "aborted" | "suspended"} status
 * @property {number} seats
 * @property {number} [seat]
 * @property {Player[]} players
 * @property {number[]} waitingFor
 * @property {number[]} mayAct
 * @property {Move[]} legalMoves
 * @property {Zone[]} zones
 * @property {Facts} facts
 * @property {number[]} scores
 * @property {Result} [result]
 * @property {number} [deadline] by this device's `Date.now()`
 * @property {boolean} [rigged]
 * @property {string} [suspension]
 * @property {string} [rematchTableId]
 */
/**
 * @typedef {{seq: number, kind: string, seat?: number, cards: string[], count: number,
 *   source?: Place, destination?: Place, values: Facts}} TableEvent
 */
/** @typedef {{bid?: number, tricks?: number, points?: number, total?: number}} Cell */
/** @typedef {{cells: Cell[], facts?: Facts}} Row */
/**
 * @typedef {{type?: string, enum?: unknown[], anyOf?: Schema[], items?: Schema, minimum?: number,
 *   maximum?: number, description?: string, default?: unknown, "x-order"?: number}} Schema
 */
/**
 * @typedef {{id: string, title: string, minSeats: number, maxSeats: number, rulesText?: string,
 *   optionsSchema?: {properties?: Record<string, Schema>}, bots?: string[],
 *   labels?: Record<string, {texts?: Facts}>}} Variant
 */
/**
 * @typedef {{variant: string, options?: Record<string, unknown>, inviteCode?: string,
 *   watchToken?: string, settings?: {moveTime?: string, hints?: boolean},
 *   seedCommitment?: string}} Table
 */

/**
 * @param {any} json
 * @returns {State}
 */
export function readState(json) {
  const { clock, players = [], legalMoves = [], zones = [] } = json;
  return {
    ...{ seq: 0, waitingFor: [], mayAct: [], facts: {}, scores: [] },
    ...json,
    status: json.status.replace("TABLE_STATUS_", "").toLowerCase(),
    players: players.map((/** @type {any} */ player) => ({ seat: 0, facts: {}, ...player })),
    legalMoves: legalMoves.map(readMove),
    zones: zones.map(readZone),
    deadline: clock && Date.now() + Date.parse(clock.deadline) - Date.parse(clock.serverTime),
  };
}

/**
 * @param {any} json
 * @returns {Move}
 */
export function readMove(json) {
  return { cards: [], target: "", words: [], ...json };
}

/**
 * @param {any} json
 * @returns {TableEvent}
 */
export function readEvent(json) {
  const source = json.source && { index: 0, ...json.source };
  const destination = json.destination && { index: 0, ...json.destination };
  return { cards: [], count: 0, values: {}, ...json, source, destination };
}

/**
 * @param {any} json
 * @returns {Zone}
 */
export function readZone(json) {
  const layout = (json.layout ?? "LAYOUT_ROW").replace("LAYOUT_", "").toLowerCase();
  return { index: 0, count: 0, cards: [], facts: {}, mirror: false, ...json, layout };
}

/** @param {Place} place */
export function placeKey({ name, seat, index }) {
  return `${name}/${seat ?? ""}/${index}`;
}

/** @param {State} state */
export function hasEnded(state) {
  return state.status === "finished" || state.status === "aborted";
}

/**
 * @param {State} state
 * @param {number | undefined} seat
 */
export function playerAt(state, seat) {
  return state.players.find((player) => player.seat === seat);
}
