// The messages of proto/kozyr/v1 as this page uses them. JSON leaves out zeros and empty lists,
// so each reader puts them back.

/** @typedef {Record<string, string>} Facts */
/** @typedef {{name: string, seat?: number, index: number}} Place */
/**
 * @typedef {Place & {count: number, cards: string[], facts: Facts, layout: string,
 *   mirror: boolean}} Zone
 */
/**
 * @typedef {{text: string, verb: string, cards: string[], target: string, words: string[],
 *   label: string, side?: boolean, risky?: boolean}} Move
 */
/**
 * @typedef {{seat: number, name: string, displayName: string, facts: Facts, bot?: string,
 *   connected?: boolean, resigned?: boolean, away?: boolean, expected?: boolean,
 *   declined?: boolean}} Player
 */
/**
 * @typedef {{seat?: number, displayName: string, place: number, forfeited?: boolean, won?: boolean,
 *   lost?: boolean, score?: number, settlement?: number}} Participant
 */
/**
 * @typedef {{participants: Participant[], scores?: number[], settlement?: number[],
 *   losers?: number[], text: string}} Result
 */
/**
 * @typedef {{seat?: number, displayName: string, wins?: number, losses?: number,
 *   score?: number}} Standing
 */
/**
 * @typedef {{game: number, games?: number, standings?: Standing[], over?: boolean,
 *   previousTableId?: string, nextGameTime?: string, deadline?: string, text?: string,
 *   participants?: Participant[]}} Match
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
 * @property {{move: Move, reason: string}[]} barredMoves
 * @property {{seats: number[]}[]} teams
 * @property {string} [prompt]
 * @property {string} [notice]
 * @property {Match} [match]
 * @property {number} [deadline] of the move, by this device's `Date.now()`
 * @property {string} [startTime]
 * @property {string} [abortReason]
 * @property {boolean} [rigged]
 * @property {object} [fork]
 * @property {string} [suspension]
 * @property {string} [rematchTableId]
 */
/**
 * @typedef {{seq: number, kind: string, seat?: number, cards: string[], count: number,
 *   source?: Place, destination?: Place, values: Facts, text: string}} TableEvent
 */
/** @typedef {{bid?: number, tricks?: number, points?: number, total?: number, values?: Facts}} Cell */
/** @typedef {{cells: Cell[], facts?: Facts}} Row */
/** @typedef {{rows?: Row[], columns?: {name: string, title: string}[]}} Sheet */
/**
 * @typedef {{type?: string, format?: string, enum?: unknown[], anyOf?: Schema[], items?: Schema,
 *   properties?: Record<string, Schema>, minimum?: number, maximum?: number, maxItems?: number,
 *   title?: string, description?: string, default?: unknown, "x-order"?: number,
 *   "x-choices"?: string, "x-adds-choices"?: Record<string, string[]>}} Schema
 */
/** @typedef {Record<string, {texts?: Facts}>} Wordings by language */
/**
 * @typedef {{id: string, title: string, rulesText?: string, optionsSchema?: Schema,
 *   labels?: Wordings, conflicts?: string[]}} HouseRule
 */
/**
 * @typedef {{id: string, title: string, minSeats: number, maxSeats: number, rulesText?: string,
 *   optionsSchema?: Schema, bots?: string[], botTitles?: Facts, labels?: Wordings,
 *   houseRules?: HouseRule[], seatCounts?: number[], seatFacts?: string[]}} Variant
 */
/** @typedef {Record<string, any>} Options */
/**
 * @typedef {object} Terms What a table's players have agreed to.
 * @property {string} variant
 * @property {Options} [options]
 * @property {Record<string, Options>} [houseRules]
 * @property {{moveTime?: string, hints?: boolean, chat?: boolean, manualStart?: boolean}} [settings]
 * @property {{games: number, autoAdvance?: string}} [match]
 */
/**
 * @typedef {Terms & {inviteCode?: string, watchToken?: string, seedCommitment?: string,
 *   rulesText?: string}} Table
 */
/**
 * @typedef {Terms & {tableId: string, inviteCode: string, seats: number, players?: Player[],
 *   status: string, full?: boolean}} OpenTable
 */

/**
 * @param {any} json
 * @returns {State}
 */
export function readState(json) {
  const { clock, players = [], legalMoves = [], barredMoves = [], zones = [] } = json;
  const { seq = 0, waitingFor = [], mayAct = [], facts = {}, scores = [], teams = [] } = json;
  return {
    ...json,
    ...{ seq, waitingFor, mayAct, facts, scores, teams },
    status: json.status.replace("TABLE_STATUS_", "").toLowerCase(),
    players: players.map((/** @type {any} */ player) => ({ seat: 0, facts: {}, ...player })),
    legalMoves: legalMoves.map(readMove),
    barredMoves: barredMoves.map((/** @type {any} */ bar) => ({
      ...bar,
      move: readMove(bar.move),
    })),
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
  return { cards: [], count: 0, values: {}, text: "", ...json, source, destination };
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

/** @param {State} state */
export function isOwnTurn({ seat, waitingFor, legalMoves }) {
  return seat !== undefined && waitingFor.includes(seat) && legalMoves.length > 0;
}

/**
 * Whether a match that has begun has a game to come: after this table's, or at it.
 * @param {State} state
 */
export function isBetweenGames({ match, status, result }) {
  if (!match?.games || match.over || status === "playing" || status === "suspended") return false;
  return Boolean(result) || match.game > 1;
}
