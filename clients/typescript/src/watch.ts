import { clone } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { KozyrError } from "./errors.js";
import type {
  Update,
  WatchChangesResponse,
  WatchTableResponse,
} from "./gen/kozyr/v1/game_service_pb.js";
import { type Change, type Event, type State, StateSchema } from "./gen/kozyr/v1/table_pb.js";
import { merge } from "./patch.js";
import { Backoff, type RetryPolicy } from "./retry.js";
import type { SeenStates } from "./seen.js";

export const SILENCE_MS = 60_000;

export interface TableUpdate {
  state: State;
  /** Empty for a heartbeat, or when only who is connected has changed. */
  events: Event[];
  /** In the first update from another table: the caller's token there. */
  token?: string;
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
  /** Stay open after the game, and go on to the rematch or the match's next game. */
  follow?: boolean;
}

interface Watcher {
  tableId: string;
  token?: string;
  userId?: string;
}

/** A watch's request, and its credential. */
export type WatchFrom = Watcher & { afterSeq?: number; follow?: boolean; patches: true };

type Open<From, Message> = (from: From, stop: AbortSignal) => AsyncIterable<Message>;

export async function* followTable(
  open: Open<WatchFrom, WatchTableResponse | Update>,
  who: Watcher,
  policy: RetryPolicy & { seen: SeenStates },
  { afterSeq, follow, ...options }: WatchOptions,
): AsyncGenerator<TableUpdate, void> {
  const from: WatchFrom = { ...who, afterSeq, follow, patches: true };
  let last: State | undefined; // never handed out, since a caller may change what he is given
  const messages = resuming((stop) => open(from, stop), policy, options);
  for await (const { state, patch, events, token } of messages) {
    last = patch && last ? merge(last, patch) : state;
    if (!last) continue;
    from.tableId = last.tableId;
    from.afterSeq = last.seq;
    if (token && !who.userId) from.token = token; // a key goes on acting for its user
    // A regrouped player may move with either token.
    for (const player of [who, from]) policy.seen.remember(player, last);
    yield { state: clone(StateSchema, last), events, ...(token && { token }) };
  }
}

export async function* followChanges(
  open: Open<string | undefined, WatchChangesResponse>,
  cursor: string | undefined,
  policy: RetryPolicy,
  options: StreamOptions,
): AsyncGenerator<Change, void> {
  async function* endless(stop: AbortSignal) {
    yield* open(cursor, stop);
    throw new ConnectError("The feed ended.", Code.Unavailable);
  }
  for await (const { changes, nextCursor } of resuming(endless, policy, options)) {
    cursor = nextCursor;
    yield* changes;
  }
}

/** One run of messages, over as many streams as it takes. */
async function* resuming<Message>(
  open: (stop: AbortSignal) => AsyncIterable<Message>,
  policy: RetryPolicy,
  { signal, silenceMs = SILENCE_MS }: StreamOptions,
): AsyncGenerator<Message, void> {
  let backoff: Backoff | undefined;
  for (;;) {
    const { turn } = policy.nodes;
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
      backoff ??= new Backoff(policy);
      await backoff.after(new KozyrError(hangUp.signal.reason ?? cause), turn, signal);
    } finally {
      clearTimeout(timer);
      hangUp.abort();
    }
  }
}
