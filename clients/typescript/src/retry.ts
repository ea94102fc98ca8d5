import { create } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { KozyrError } from "./errors.js";
import type { Nodes } from "./nodes.js";
import type { Reason } from "./reasons.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2_000;

// A repeat of these calls is refused because the first attempt has acted.
const DONE_IF: Record<string, Reason[]> = {
  LeaveTable: ["TOKEN_REVOKED", "USER_NOT_SEATED"],
  DeleteTable: ["TABLE_NOT_FOUND"],
};

export interface RetryPolicy {
  nodes: Nodes;
  patienceMs: number;
}

/** Paces the attempts at one call, and gives up when they have failed for too long. */
export class Backoff {
  #pauseMs = FIRST_PAUSE_MS;
  readonly #giveUpAt: number;
  readonly #nodes: Nodes;

  constructor({ nodes, patienceMs }: RetryPolicy) {
    this.#nodes = nodes;
    this.#giveUpAt = performance.now() + patienceMs;
  }

  /** Waits for the next attempt, or throws if there should be none. `turn` is the last one's. */
  async after(error: KozyrError, turn: number, signal?: AbortSignal): Promise<void> {
    if (mayPass(error) && error.reason !== "RATE_LIMITED") this.#nodes.moveOn(turn);
    const asked = Number(error.values.retry_after_ms ?? 0);
    const pauseMs = asked + this.#pauseMs * (0.5 + Math.random() / 2);
    if (!mayPass(error) || performance.now() + pauseMs > this.#giveUpAt) throw error;
    this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_PAUSE_MS);
    await sleep(pauseMs, signal);
  }
}

/** Repeats an attempt whose outcome is unknown. `doneIf` may take a repeat's refusal for success. */
export async function repeating<T>(
  attempt: () => Promise<T>,
  policy: RetryPolicy,
  signal?: AbortSignal,
  doneIf?: (error: KozyrError) => T | undefined,
): Promise<T> {
  let backoff: Backoff | undefined;
  let mayHaveActed = false;
  for (;;) {
    const { turn } = policy.nodes;
    try {
      return await attempt();
    } catch (cause) {
      signal?.throwIfAborted();
      const error = new KozyrError(cause);
      const done = mayHaveActed && doneIf?.(error);
      if (done) return done;
      mayHaveActed ||= error.reason !== "RATE_LIMITED";
      backoff ??= new Backoff(policy);
      await backoff.after(error, turn, signal);
    }
  }
}

/** Repeats unary calls. Each must have its request id already. */
export function retrying(transport: Transport, policy: () => RetryPolicy): Transport {
  return {
    stream: transport.stream,
    async unary(method, signal, timeoutMs, headers, input, context) {
      const attempt = () => transport.unary(method, signal, timeoutMs, headers, input, context);
      return repeating(attempt, policy(), signal, ({ reason }) => {
        if (!reason || !DONE_IF[method.name]?.includes(reason)) return undefined;
        const [header, trailer] = [new Headers(), new Headers()];
        const message = create(method.output);
        return { stream: false as const, service: method.parent, method, message, header, trailer };
      });
    },
  };
}

function mayPass({ code, reason, message }: KozyrError): boolean {
  if (reason) return code === Code.Unavailable || reason === "RATE_LIMITED";
  // A broken connection is Unknown. A stream that ends inside a message has no code of its own.
  const unanswered = [Code.Unknown, Code.Unavailable, Code.DeadlineExceeded].includes(code);
  return unanswered || message.includes("incomplete envelope");
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}
