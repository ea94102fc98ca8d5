// Lets tests/clients/test_behaviours.py work the library. tests/clients/drivers.py has the protocol.

import { createInterface } from "node:readline";
import { create, type DescService, fromJson, type JsonObject, toJson } from "@bufbuild/protobuf";
import * as pb from "kozyr-client";

interface Order {
  id: number;
  do: string;
  url: string;
  token: string;
  language: string;
  request: JsonObject;
}

const servers = new Map<string, pb.Kozyr>();
const plays = new Map<string, pb.Play>();

async function* carryOut({ url, token, language, request, ...order }: Order) {
  const server = servers.get(url) ?? new pb.Kozyr(url, { timeoutMs: 5_000, patienceMs: 120_000 });
  servers.set(url, server);
  const kozyr = server.as(token).withLanguage(language);
  const play = plays.get(url + language) ?? kozyr.as("").play({ silenceMs: 10_000 });
  plays.set(url + language, play);
  if (order.do === "WatchChanges") {
    const changes = kozyr.watchChanges(fromJson(pb.WatchChangesRequestSchema, request));
    for await (const change of changes) yield toJson(pb.ChangeSchema, change);
  } else if (order.do === "WatchTable" || order.do === "Play.watch") {
    const { tableId, userId, afterSeq, follow } = fromJson(pb.WatchTableRequestSchema, request);
    const updates =
      order.do === "WatchTable"
        ? kozyr.watch({ tableId, userId }, { afterSeq, follow, silenceMs: 10_000 })
        : play.watch({ tableId, userId, token }, { afterSeq, follow });
    for await (const update of updates) {
      yield toJson(pb.WatchTableResponseSchema, create(pb.WatchTableResponseSchema, update));
      for (const zone of update.state.zones) zone.cards.length = 0;
    }
  } else if (order.do === "Play.move") {
    const { move, seenSeq, requestId, ...who } = fromJson(pb.MakeMoveRequestSchema, request);
    yield { seq: await play.move({ ...who, token, language }, move, seenSeq, { requestId }) };
  } else {
    const method = (pb.GameService as DescService).methods.find(({ name }) => name === order.do);
    if (!method) throw new Error(`There is no call ${order.do}.`);
    const call = Reflect.get(kozyr.rpc, method.localName);
    yield toJson(method.output, await call(fromJson(method.input, request)));
  }
}

async function report(order: Order) {
  const say = (report: object) => console.log(JSON.stringify({ id: order.id, ...report }));
  try {
    for await (const value of carryOut(order)) say({ value });
    say({});
  } catch (error) {
    if (!(error instanceof pb.KozyrError)) throw error;
    const { code, reason = "", values, message, localizedMessage } = error;
    say({ error: { code, reason, values, message, localizedMessage } });
  }
}

for await (const line of createInterface(process.stdin)) void report(JSON.parse(line));
process.exit();
