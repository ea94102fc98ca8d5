import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, mock, test } from "node:test";
import { Code, Kozyr, KozyrError, type TableClient, TableStatus } from "kozyr-client";
import { startServer } from "kozyr-client/testing";
import { runScenario, type Scenario, SeatedTable, type Step } from "./scenario.js";

const TESTS = new URL("../../../tests/", import.meta.url);
const FAULTS = ["cut", "truncated", "silent"] as const;
const DURAK = { variant: "durak", seats: 2 };

const server = await startServer();
const { kozyr } = server;
const { variants } = await kozyr.rpc.listVariants({});

describe("scenarios", { concurrency: 4 }, () => {
  const files = readdirSync(new URL("scenarios", TESTS), { recursive: true, encoding: "utf8" });
  const names = files.filter((name) => name.endsWith(".json"));
  test("there are some", () => assert.notEqual(names.length, 0));
  for (const name of names) test(name, () => runScenario(kozyr, read(`scenarios/${name}`)));

  test("every kind of mistake is noticed", async () => {
    const mistakes = read("testing/mistakes.json");
    const steps: Step[] = [];
    for (const step of mistakes.steps ?? []) {
      const run = () => runScenario(kozyr, { ...mistakes, steps: [...steps, step] });
      if (step.note) await assert.rejects(run, RegExp(`step ${steps.length + 1}\\b`), step.note);
      else steps.push(step);
    }
    await runScenario(kozyr, { ...mistakes, steps });
  });
});

describe("a whole game from legal moves alone", { concurrency: 4 }, () => {
  for (const { id, minSeats } of variants) {
    test(id, async () => {
      const table = await SeatedTable.lay(kozyr, { variant: id, seats: minSeats });
      assert.equal((await playOut(table)).result?.places.length, minSeats);
    });
  }
});

test("the test server gives an application's key", async () => {
  const { rpc } = kozyr.as(server.key);
  const { tableId } = await rpc.createTable(DURAK);
  const { changes } = await rpc.listChanges({});
  assert.ok(changes.some((change) => change.table?.tableId === tableId));
});

describe("errors", () => {
  test("a refusal has a code, a reason, values and a sentence", async () => {
    await assert.rejects(kozyr.rpc.createTable({ variant: "durac" }), (error) => {
      assert.ok(error instanceof KozyrError);
      assert.equal(error.code, Code.NotFound);
      assert.equal(error.reason, "UNKNOWN_VARIANT");
      assert.equal(error.values.variant, "durac");
      assert.match(error.message, /^There is no variant/);
      return true;
    });
  });

  test("a refusal is not retried, from a call or a stream", async () => {
    const network = mock.fn((request: Request) => fetch(request));
    const table = through(network).table("none", "forged");
    await assert.rejects(table.state(), { reason: "INVALID_TOKEN" });
    await assert.rejects(table.watch().next(), { reason: "INVALID_TOKEN" });
    assert.equal(network.mock.callCount(), 2);
  });

  test("a server that never answers ends in an error with no reason", async () => {
    const lost = new Kozyr(server.url, { patienceMs: 200, fetch: unplugged });
    await assert.rejects(lost.rpc.listVariants({}), { name: "KozyrError", reason: undefined });
  });

  test("a signal stops the retries", async () => {
    const signal = AbortSignal.timeout(50);
    const call = through(unplugged).rpc.listVariants({}, { signal });
    await assert.rejects(call, { name: "TimeoutError" });
  });

  test("a move too large for the WebSocket is not retried", async () => {
    const move = kozyr.play().move({ tableId: "none" }, "x".repeat(1 << 20));
    await assert.rejects(move, { code: Code.ResourceExhausted });
  });

  test("a server that cannot start says why", async () => {
    await assert.rejects(startServer("--no-such-flag"), /--no-such-flag/);
  });

  test("an address that is not a URL is refused at once", () => {
    assert.throws(() => new Kozyr("localhost:8080"), /not an http or https URL/);
  });
});

describe("a bad network", () => {
  for (const fault of FAULTS) {
    test(`a stream that is ${fault} again and again has no gap or repeat`, async () => {
      const table = await SeatedTable.lay(kozyr, DURAK);
      const { tableId, token } = table.client(0);
      const network = mock.fn(async (request: Request) => failing(await fetch(request), fault));
      const flaky = through(network).table(tableId, token);
      const seen = [];
      for await (const update of flaky.watch({ afterSeq: 0, silenceMs: 300 })) {
        seen.push(...update.events);
        if (update.state.result) break;
        await playOut(table, 15);
      }
      assert.ok(network.mock.callCount() > 2);
      assert.deepEqual(seen, await history(table.client(0)));
    });
  }

  test("a silent stream is given up after a garbage collection too", async () => {
    const { tableId, hostToken } = await kozyr.rpc.createTable(DURAK);
    let opened = 0;
    const counting: typeof fetch = (url, init) => {
      opened++;
      return fetch(url, init);
    };
    const host = new Kozyr(server.url, { fetch: counting }).table(tableId, hostToken);
    const updates = host.watch({ silenceMs: 300, signal: new AbortController().signal });
    await updates.next();
    assert.ok(gc);
    gc();
    await updates.next();
    await updates.return();
    assert.ok(opened > 1);
  });
});

describe("watching", () => {
  test("a stream ends with the result", async () => {
    const { tableId, hostToken } = await kozyr.rpc.createTable(DURAK);
    const host = kozyr.table(tableId, hostToken);
    const statuses = new Set<TableStatus>();
    for await (const { state } of host.watch()) {
      if (!statuses.size) for (const seat of [0, 1]) await host.rpc.addBot({ tableId, seat });
      statuses.add(state.status);
    }
    assert.equal([...statuses].at(-1), TableStatus.FINISHED);
  });

  test("a signal stops one watch on Play, and closing stops the rest", async () => {
    const { spectator } = await SeatedTable.lay(kozyr, DURAK);
    const [play, stop] = [kozyr.play(), new AbortController()];
    const watches = [play.watch(spectator, { signal: stop.signal }), play.watch(spectator)];
    for (const updates of watches) await updates.next();
    const [first, second] = watches.map((updates) => updates.next());
    stop.abort();
    await assert.rejects(async () => first, { name: "AbortError" });
    play.close();
    await assert.rejects(async () => second, { name: "KozyrError", code: Code.Canceled });
  });

  test("a signal stops it", async () => {
    const { spectator } = await SeatedTable.lay(kozyr, DURAK);
    const stop = new AbortController();
    const updates = spectator.watch({ signal: stop.signal });
    await updates.next();
    const next = updates.next();
    stop.abort();
    await assert.rejects(next, { name: "AbortError" });
  });
});

function read(path: string): Scenario {
  return JSON.parse(readFileSync(new URL(path, TESTS), "utf8"));
}

/** Plays to the end, or for so many moves. The choice varies, and is the same on every run. */
async function playOut(table: SeatedTable, moves = Infinity) {
  let state = await table.view();
  for (let made = 0; made < moves && !state.result; made++) {
    const { seat, seq, legalMoves } = await table.view(state.waitingFor[0]);
    state = await table.move(seat, legalMoves[seq % legalMoves.length]?.text ?? "");
  }
  return state;
}

async function history({ rpc, tableId }: TableClient) {
  return (await rpc.listEvents({ tableId, pageSize: 2000 })).events;
}

function through(network: (request: Request) => Promise<Response>): Kozyr {
  return new Kozyr(server.url, {
    fetch: async (url, init) => {
      const response = await network(new Request(url, init));
      // As a real response does, the body fails when its request is aborted.
      const signal = init?.signal ?? undefined;
      return new Response(response.body?.pipeThrough(new TransformStream(), { signal }), response);
    },
  });
}

function unplugged(): Promise<never> {
  return Promise.reject(new TypeError("fetch failed"));
}

/** The response up to the end of its first message, and then the fault. */
function failing(response: Response, fault: (typeof FAULTS)[number]): Response {
  let received = Buffer.alloc(0);
  let passed = false;
  const truncate = (controller: TransformStreamDefaultController<Uint8Array>) => {
    controller.enqueue(received.subarray(0, 7));
    controller.terminate();
  };
  const body = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (passed && fault === "cut") throw new TypeError("terminated");
      if (passed && fault === "truncated") truncate(controller);
      received = Buffer.concat([received, chunk]);
      const end = received.length < 5 ? Infinity : 5 + received.readUInt32BE(1);
      if (passed || received.length < end) return;
      controller.enqueue(received.subarray(0, end));
      passed = true;
    },
    async flush(controller) {
      if (fault === "truncated") truncate(controller);
      else await (fault === "cut" ? unplugged() : new Promise(() => {}));
    },
  });
  return new Response(response.body?.pipeThrough(body), response);
}
