import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Starts `kozyr serve --testing` on free ports and a database of its own. */
export async function startServer(
  ...more: string[]
): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "kozyr-"));
  const flags = ["--testing", "--port", "0", "--http-port", "0", "--db", join(folder, "kozyr.db")];
  const server = spawn(process.env.KOZYR || "kozyr", ["serve", ...flags, ...more]);
  let log = "";
  server.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  await once(server, "spawn");
  const closed = once(server, "close");
  const stop = async () => {
    server.kill();
    await closed;
    await rm(folder, { recursive: true });
  };
  for await (const line of createInterface(server.stdout)) {
    const address = /^kozyr listening .*http=(\S+)/.exec(line)?.[1];
    if (address) return { url: `http://${address}`, stop };
  }
  await stop();
  throw new Error(`kozyr serve did not start:\n${log}`);
}
