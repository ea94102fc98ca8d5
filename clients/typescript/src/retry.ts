import { create, type DescMethod } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { KozyrError } from "./errors.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5_000;

/** Paces the attempts at one call, and gives up when they have failed for too long. */
export class Backoff {
  #pauseMs = FIRST_PAUSE_MS;
  readonly #giveUpAt: number;

  constructor(patienceMs: number) {
    this.#giveUpAt = performance.now() + patienceMs;
  }

  /** Waits for the next attempt, or throws if there should be none. */
  async after(error: KozyrError, signal?: AbortSignal): Promise<void> {
    const asked = Number(error.values.retry_after_ms ?? 0);
    const pauseMs = asked + this.#pauseMs * (0.5 + Math.random() / 2);
    if (!mayPass(error) || performance.now() + pauseMs > this.#giveUpAt) throw error;
    this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_PAUSE_MS);
    await sleep(pauseMs, signal);
  }
}

/** Repeats unary calls whose outcome is unknown. One request id makes them all act once. */
export function retrying(transport: Transport, patienceMs: number): Transport {
  return {
    stream: transport.stream,
    async unary(method, signal, timeoutMs, headers, input, context) {
      // Built once, so that a malformed request throws here and is not retried.
      const request = create(method.input, withRequestId(method, input));
      let backoff: Backoff | undefined;
      for (;;) {
        try {
          return await transport.unary(method, signal, timeoutMs, headers, request, context);
        } catch (cause) {
          signal?.throwIfAborted();
          backoff ??= new Backoff(patienceMs);
          await backoff.after(new KozyrError(cause), signal);
        }
      }
    },
  };
}

function randomHex(): string {
  // Not randomUUID, which a page served over plain HTTP does not have.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The calls that take no request id are those that are safe to repeat as they are. */
function withRequestId<Request extends object>(method: DescMethod, request: Request): Request {
  const given = "requestId" in request && request.requestId;
  return given || !method.input.field.requestId ? request : { ...request, requestId: randomHex() };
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
