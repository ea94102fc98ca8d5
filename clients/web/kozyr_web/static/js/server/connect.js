// The Connect protocol, in JSON: calls with safe retries, and server streams.

const SERVICE = "kozyr.v1.GameService";
const ATTEMPTS = 8;
const CALL_TIMEOUT_MS = 15_000;
const ENVELOPE_HEADER = 5;
const END_OF_STREAM = 0b10;

/** A call that the server refused, or that never reached it. */
export class Refusal extends Error {
  /** @param {{code?: string, message?: string, details?: any[]}} error as Connect writes it */
  constructor({ code = "unavailable", message = "", details = [] }) {
    super(message);
    const info = details.find((detail) => detail.type === "google.rpc.ErrorInfo")?.debug;
    this.code = code;
    /** @type {string} */
    this.reason = info?.reason ?? (code === "unavailable" ? "UNREACHABLE" : "");
    /** @type {Record<string, string>} */
    this.values = info?.metadata ?? {};
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return this.code === "unavailable" || this.code === "resource_exhausted";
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
    try {
      const response = await fetch(`${SERVICE}/${method}`, {
        method: "POST",
        headers: headers("application/json", token),
        body: JSON.stringify(request),
        signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
      });
      if (!response.ok) throw await refusalIn(response);
      return await response.json();
    } catch (error) {
      const refusal = asRefusal(error);
      const delay = refusal.delay(failures);
      if (!refusal.passing || failures + 1 === ATTEMPTS || delay > CALL_TIMEOUT_MS) throw refusal;
      await new Promise((resolve) => setTimeout(resolve, delay));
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
 * The messages of a server stream. It returns only if the server ended the stream in good order.
 * @param {string} method
 * @param {object} request
 * @param {string} token
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(method, request, token, signal) {
  try {
    const response = await fetch(`${SERVICE}/${method}`, {
      method: "POST",
      headers: headers("application/connect+json", token),
      body: envelope(request),
      signal,
    });
    if (!response.ok || !response.body) throw await refusalIn(response);
    let end;
    for await (const { flags, message } of envelopes(response.body)) {
      if (flags & END_OF_STREAM) end = message;
      else yield message;
    }
    if (!end || end.error) throw new Refusal(end?.error ?? {});
  } catch (error) {
    throw asRefusal(error);
  }
}

/**
 * @param {string} type
 * @param {string} [token]
 */
function headers(type, token) {
  // A header cannot hold other characters, and a mangled link should be refused, not retried.
  const credential = token && { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` };
  return { "content-type": type, "connect-protocol-version": "1", ...credential };
}

/** @param {object} message */
function envelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(ENVELOPE_HEADER + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, ENVELOPE_HEADER);
  return bytes;
}

/** @param {ReadableStream<Uint8Array>} body */
async function* envelopes(body) {
  const reader = body.getReader();
  let bytes = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const joined = new Uint8Array(bytes.length + chunk.value.length);
    joined.set(bytes);
    joined.set(chunk.value, bytes.length);
    bytes = joined;
    while (bytes.length >= ENVELOPE_HEADER) {
      const end = ENVELOPE_HEADER + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (bytes.length < end) break;
      const json = new TextDecoder().decode(bytes.subarray(ENVELOPE_HEADER, end));
      yield { flags: bytes[0], message: JSON.parse(json) };
      bytes = bytes.subarray(end);
    }
  }
}

/** @param {Response} response */
async function refusalIn(response) {
  // A proxy's error page is not JSON.
  const code = response.status >= 500 || response.status === 429 ? "unavailable" : "unknown";
  const error = await response.json().catch(() => ({ code, message: `HTTP ${response.status}` }));
  return new Refusal(error);
}

/** @param {unknown} error */
function asRefusal(error) {
  return error instanceof Refusal ? error : new Refusal({});
}
