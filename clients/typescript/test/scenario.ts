// Runs a scenario file through the SDK. The format is in docs/reference/scenarios.md.

import assert from "node:assert/strict";
import { inspect } from "node:util";
import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import {
  type Event,
  type Kozyr,
  KozyrError,
  RigSchema,
  type State,
  type TableClient,
} from "kozyr-client";

interface Outcome {
  refused?: string;
  says?: string;
}

export interface Step extends Outcome {
  note?: string;
  seat?: number;
  move?: string;
  missed?: number;
  expect?: Record<string, unknown>;
}

export interface Scenario extends Outcome {
  variant: string;
  seats: number;
  options?: JsonObject;
  house_rules?: JsonObject;
  rig?: JsonObject;
  proof?: { entropy?: string[] };
  steps?: Step[];
}

interface ZoneFilter {
  name: string;
  seat?: number;
  index?: number;
  viewer?: number;
}

const ANY_ORDER = new Set(["waiting_for", "may_act", "legal_moves", "hands", "cards", "losers"]);

export async function runScenario(kozyr: Kozyr, scenario: Scenario): Promise<void> {
  const table = await attempt("the table", scenario, () => SeatedTable.lay(kozyr, scenario));
  if (!table) return;
  for (const [index, step] of (scenario.steps ?? []).entries()) {
    const where = `step ${index + 1}`;
    const { seat, move, missed } = step;
    if (move !== undefined) await attempt(where, step, () => table.move(seat, move, missed));
    for (const [key, want] of Object.entries(step.expect ?? {})) {
      const got = await observe(table, key, want);
      if (holds(want, got, ANY_ORDER.has(key))) continue;
      assert.fail(`${where}, ${key}: expected ${show(want)}, got ${show(got)}`);
    }
  }
}

/** A rigged table with every seat taken. */
export class SeatedTable {
  readonly seats: TableClient[] = [];
  /** Before the start, after it, and after each move. */
  readonly seqs = [0];
  readonly #views = new Map<number | undefined, Promise<State>>();

  constructor(readonly spectator: TableClient) {}

  static async lay(kozyr: Kozyr, scenario: Scenario): Promise<SeatedTable> {
    const { variant, seats, options, house_rules: houseRules, proof } = scenario;
    const rig = fromJson(RigSchema, { seed: "scenario", ...scenario.rig });
    const made = await kozyr.rpc.createTable({ variant, seats, options, houseRules, rig });
    const table = new SeatedTable(kozyr.table(made.tableId, made.watchToken));
    for (let seat = 0; seat < seats; seat++) {
      const entropy = proof?.entropy?.[seat] ?? "";
      table.seats.push(await kozyr.join({ inviteCode: made.inviteCode, seat, entropy }));
    }
    table.seqs.push((await table.view()).seq);
    return table;
  }

  client(seat?: number): TableClient {
    return (seat === undefined ? this.spectator : this.seats[seat]) ?? assert.fail("no such seat");
  }

  view(seat?: number): Promise<State> {
    const view = this.#views.get(seat) ?? this.client(seat).state();
    this.#views.set(seat, view);
    return view;
  }

  async move(seat: number | undefined, move: string, missed = 0): Promise<State> {
    this.#views.clear();
    const { state } = await this.client(seat).move(move, this.seqs.at(-1 - missed));
    this.seqs.push(state.seq);
    this.#views.set(seat, Promise.resolve(state));
    return state;
  }
}

async function attempt<T>(where: string, { refused, says }: Outcome, call: () => Promise<T>) {
  let answer: T;
  try {
    answer = await call();
  } catch (error) {
    if (!(error instanceof KozyrError && error.reason)) throw error;
    const named = refused && [error.reason, error.values.rule].includes(refused);
    const fault = `${where}: refused as ${error.values.rule ?? error.reason}: ${error.message}`;
    assert.ok(named && error.message.includes(says ?? ""), fault);
    return undefined;
  }
  assert.ok(!refused, `${where}: accepted, not refused as ${refused}`);
  return answer;
}

/** What the server shows for one key of `expect`, in the shape that the file gives it. */
async function observe(table: SeatedTable, key: string, want: unknown): Promise<unknown> {
  const { rpc, tableId } = table.spectator;
  const bySeat = async (look: (seat: number) => Promise<unknown>) => {
    const seats = Object.keys(want as object).map(async (seat) => [seat, await look(+seat)]);
    return Object.fromEntries(await Promise.all(seats));
  };
  const zone = async (filter: ZoneFilter) => zonesOf(await table.view(filter.viewer), filter);
  switch (key) {
    case "waiting_for":
      return (await table.view()).waitingFor;
    case "may_act":
      return (await table.view()).mayAct;
    case "facts":
    case "scores":
    case "result":
      return (await table.view())[key];
    case "legal_moves":
      return bySeat(async (seat) => (await table.view(seat)).legalMoves.map(({ text }) => text));
    case "hands":
      return bySeat(async (seat) => (await zone({ name: "hand", seat, viewer: seat })).cards);
    case "players":
      return bySeat(async (seat) => (await table.view()).players[seat]?.facts);
    case "zones":
      return Promise.all((want as ZoneFilter[]).map(zone));
    case "events": {
      const { events } = await rpc.listEvents({ tableId, afterSeq: table.seqs.at(-2) });
      return inOrder(want as unknown[], events);
    }
    case "sheet": {
      const { rows, columns } = await rpc.getScoreSheet({ tableId });
      return rows.map(({ facts, cells }) => ({
        facts,
        bids: cells.map((cell) => cell.bid),
        tricks: cells.map((cell) => cell.tricks),
        points: cells.map((cell) => cell.points),
        totals: cells.map((cell) => cell.total),
        values: Object.fromEntries(
          columns.map(({ name }) => [name, cells.map((cell) => cell.values[name])]),
        ),
      }));
    }
    default:
      throw new Error(`There is no expectation ${key}.`);
  }
}

function zonesOf(state: State, filter: ZoneFilter) {
  const { name, seat, index, viewer } = filter;
  const zones = state.zones.filter(
    (zone) =>
      zone.name === name &&
      zone.seat === (seat ?? zone.seat) &&
      zone.index === (index ?? zone.index),
  );
  return {
    ...{ name, seat, index, viewer },
    count: zones.reduce((count, zone) => count + zone.count, 0),
    cards: zones.flatMap((zone) => zone.cards),
    facts: Object.assign({}, ...zones.map((zone) => zone.facts)),
  };
}

/** The events that match those wanted, as far as they come in that order. */
function inOrder(want: unknown[], events: Event[]): Event[] {
  const found: Event[] = [];
  for (const event of events) {
    if (found.length < want.length && holds(want[found.length], event)) found.push(event);
  }
  return found;
}

/** Whether `got` has all that `want` names. Null means absent. */
function holds(want: unknown, got: unknown, anyOrder = false): boolean {
  if (want === null || got === undefined) return want === null && got === undefined;
  if (typeof want === "object" && !Array.isArray(want)) {
    return Object.entries(want).every(([key, part]) =>
      holds(part, (got as Record<string, unknown>)[key], anyOrder || ANY_ORDER.has(key)),
    );
  }
  if (anyOrder) return sorted(want) === sorted(got);
  if (!Array.isArray(want) || !Array.isArray(got)) return String(want) === String(got);
  return want.length === got.length && want.every((part, index) => holds(part, got[index]));
}

function sorted(items: unknown): string {
  return (Array.isArray(items) ? items : (String(items).match(/\S+/g) ?? [])).toSorted().join();
}

function show(value: unknown): string {
  return inspect(value, { depth: null });
}
