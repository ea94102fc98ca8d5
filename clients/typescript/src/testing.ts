/// <reference types="node" />

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Kozyr } from "./client.js";

export interface TestServer {
  /** The HTTP port. */
  url: string;
  /** A client of this server. */
  kozyr: Kozyr;
  /** An application's key, for `kozyr.as(key)`. */
  key: string;
  /** Stops the server before this process ends, and gives its log. */
  stop(): Promise<string>;
}

/**
 * Starts a server that accepts rigs, on free ports and a temporary database, with any more flags of
 * `kozyr serve`. It ends with this process. The program is $KOZYR, or else `kozyr` on the PATH.
 */
export async function startServer(...flags: string[]): Promise<TestServer> {
  const program = process.env.KOZYR || "kozyr";
  const server = spawn(program, ["test-server", ...flags]);
  await once(server, "spawn").catch((cause) => {
    throw new Error(`Cannot run ${program}. Install Kozyr, or set KOZYR to its path.`, { cause });
  });
  let log = "";
  server.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  const closed = once(server, "close");
  const handles = [server, ...(server.stdio as unknown as Socket[])];
  const stop = async () => {
    for (const handle of handles) handle.ref();
    server.stdin.end();
    await closed;
    return log;
  };
  for await (const line of createInterface(server.stdout)) {
    const [, address, key] = /^kozyr listening .*http=(\S+) key=(\S+)/.exec(line) ?? [];
    if (!address || !key) continue;
    for (const handle of handles) handle.unref();
    return { url: `http://${address}`, kozyr: new Kozyr(`http://${address}`), key, stop };
  }
  throw new Error(await stop());
}
