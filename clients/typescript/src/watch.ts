import { Code, ConnectError } from "@connectrpc/connect";
import { KozyrError } from "./errors.js";
import type { WatchTableResponse } from "./gen/kozyr/v1/game_service_pb.js";
import type { Event, State } from "./gen/kozyr/v1/table_pb.js";
import { Backoff } from "./retry.js";

export interface TableUpdate {
  state: State;
  /** Empty for a heartbeat, or when only who is connected has changed. */
  events: Event[];
}

export interface WatchOptions {
  /** Begin with the events after this entry. 0 gives the whole history. */
  afterSeq?: number;
  /** Stops the watch, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** A stream this long without even a heartbeat is opened again. 60 seconds by default. */
  silenceMs?: number;
}

type Open = (afterSeq: number | undefined, stop: AbortSignal) => AsyncIterable<WatchTableResponse>;

/** One unbroken run of updates, over as many streams as it takes. */
export async function* resuming(
  open: Open,
  patienceMs: number,
  { afterSeq, signal, silenceMs = 60_000 }: WatchOptions,
): AsyncGenerator<TableUpdate, void> {
  let backoff: Backoff | undefined;
  for (;;) {
    const hangUp = new AbortController();
    const stop = signal ? AbortSignal.any([signal, hangUp.signal]) : hangUp.signal;
    const onSilence = () =>
      hangUp.abort(new ConnectError("The stream is silent.", Code.Unavailable));
    let timer = setTimeout(onSilence, silenceMs);
    try {
      for await (const { state, events } of open(afterSeq, stop)) {
        if (!state) continue;
        // The time that the reader takes over an update is not the server's silence.
        clearTimeout(timer);
        afterSeq = state.seq;
        backoff = undefined;
        yield { state, events };
        timer = setTimeout(onSilence, silenceMs);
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
