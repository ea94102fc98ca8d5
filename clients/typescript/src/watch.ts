import { Code, ConnectError } from "@connectrpc/connect";
import { KozyrError } from "./errors.js";
import type { WatchChangesResponse } from "./gen/kozyr/v1/game_service_pb.js";
import type { Change, Event, State } from "./gen/kozyr/v1/table_pb.js";
import { Backoff } from "./retry.js";

export const SILENCE_MS = 60_000;

export interface TableUpdate {
  state: State;
  /** Empty for a heartbeat, or when only who is connected has changed. */
  events: Event[];
}

export interface StreamOptions {
  /** Stops the stream, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** A stream this long without even a heartbeat is opened again. 60 seconds by default. */
  silenceMs?: number;
}

export interface WatchOptions extends StreamOptions {
  /** Begin with the events after this entry. 0 gives the whole history. */
  afterSeq?: number;
}

type Open<From, Message> = (from: From | undefined, stop: AbortSignal) => AsyncIterable<Message>;

export async function* followTable(
  open: Open<number, Partial<TableUpdate>>,
  remember: (state: State) => void,
  patienceMs: number,
  { afterSeq, ...options }: WatchOptions,
): AsyncGenerator<TableUpdate, void> {
  const messages = resuming((stop) => open(afterSeq, stop), patienceMs, options);
  for await (const { state, events = [] } of messages) {
    if (!state) continue;
    afterSeq = state.seq;
    remember(state);
    yield { state, events };
  }
}

export async function* followChanges(
  open: Open<string, WatchChangesResponse>,
  cursor: string | undefined,
  patienceMs: number,
  options: StreamOptions,
): AsyncGenerator<Change, void> {
  async function* endless(stop: AbortSignal) {
    yield* open(cursor, stop);
    throw new ConnectError("The feed ended.", Code.Unavailable);
  }
  for await (const { changes, nextCursor } of resuming(endless, patienceMs, options)) {
    cursor = nextCursor;
    yield* changes;
  }
}

/** One run of messages, over as many streams as it takes. */
async function* resuming<Message>(
  open: (stop: AbortSignal) => AsyncIterable<Message>,
  patienceMs: number,
  { signal, silenceMs = SILENCE_MS }: StreamOptions,
): AsyncGenerator<Message, void> {
  let backoff: Backoff | undefined;
  for (;;) {
    const hangUp = new AbortController();
    const stop = signal ? AbortSignal.any([signal, hangUp.signal]) : hangUp.signal;
    const onSilence = () =>
      hangUp.abort(new ConnectError("The stream is silent.", Code.Unavailable));
    const startTimer = () => (silenceMs < Infinity ? setTimeout(onSilence, silenceMs) : undefined);
    let timer = startTimer();
    try {
      for await (const message of open(stop)) {
        // The time that the reader takes over a message is not the server's silence.
        clearTimeout(timer);
        backoff = undefined;
        yield message;
        timer = startTimer();
      }
      return;
    } catch (cause) {
      signal?.throwIfAborted();
      backoff ??= new Backoff(patienceMs);
      await backoff.after(new KozyrError(hangUp.signal.reason ?? cause), signal);
    } finally {
      clearTimeout(timer);
      hangUp.abort();
    }
  }
}
