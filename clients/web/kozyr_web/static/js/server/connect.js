// Calls over the Connect protocol, in JSON, with safe retries.

import { language } from "../words/language.js";
import { setServerTime } from "./time.js";

export const SERVICE = "kozyr.v1.GameService";
const ATTEMPTS = 8;
const CALL_TIMEOUT_MS = 15_000;

/** A call that the server refused, or that never reached it. Its message is for the player. */
export class Refusal extends Error {
  /**
   * @param {{reason?: string, message?: string, values?: Record<string, string>,
   *   passing?: boolean}} parts `passing` if the same request may succeed later
   */
  constructor({ reason = "UNREACHABLE", message = "", values = {}, passing = true } = {}) {
    super(message);
    this.reason = reason;
    this.values = values;
    this.passing = passing;
  }

  /** @param {number} failures how many came before this one */
  delay(failures) {
    const backoff = Math.min(250 * 2 ** failures, 4000) * (0.75 + Math.random() / 2);
    return Math.max(backoff, Number(this.values.retry_after_ms ?? 0));
  }
}

/** 128 random bits in hex. `crypto.randomUUID` is missing on plain HTTP. */
export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Makes a call that is harmless to repeat, and repeats it while the trouble may pass.
 * @param {string} method
 * @param {object} request
 * @param {string} [token]
 * @returns {Promise<any>}
 */
export async function call(method, request, token) {
  for (let failures = 0; ; failures++) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), CALL_TIMEOUT_MS);
    try {
      const response = await fetch(`${SERVICE}/${method}`, {
        method: "POST",
        headers: headers(token),
        body: JSON.stringify(request),
        signal: patience.signal,
      });
      // The header is rounded down to a second.
      setServerTime(Date.parse(response.headers.get("date") ?? "") + 500);
      if (!response.ok) throw await refusalIn(response);
      return await response.json();
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal();
      const delay = refusal.delay(failures);
      if (!refusal.passing || failures + 1 === ATTEMPTS || delay > CALL_TIMEOUT_MS) throw refusal;
      await new Promise((resolve) => setTimeout(resolve, delay));
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Makes a call that changes something. Its retries share a request id, so it acts once.
 * @param {string} method
 * @param {object} request
 * @param {string} [token]
 */
export function callOnce(method, request, token) {
  return call(method, { ...request, requestId: randomText() }, token);
}

/**
 * For a read that the page can do without: `call(...).catch(ignoreRefusal)`.
 * @param {unknown} error
 * @returns {undefined}
 */
export function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}

/** @param {string} [token] */
function headers(token) {
  // A header cannot hold other characters, and a mangled link should be refused, not retried.
  const credential = token && { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` };
  return {
    "content-type": "application/json",
    "connect-protocol-version": "1",
    "accept-language": language(),
    ...credential,
  };
}

/** @param {Response} response */
async function refusalIn(response) {
  const passing = [429, 502, 503, 504].includes(response.status);
  // A proxy's error page is not JSON.
  const { message, details = [] } = await response.json().catch(() => ({}));
  /** @param {string} type */
  const detail = (type) =>
    details.find((/** @type {any} */ each) => each.type === `google.rpc.${type}`)?.debug ?? {};
  const { reason, metadata: values } = detail("ErrorInfo");
  return new Refusal({
    reason,
    values,
    passing,
    message: detail("LocalizedMessage").message ?? message,
  });
}
