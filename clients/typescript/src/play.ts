import { create, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { randomText } from "./defaults.js";
import { GameService, MakeMoveRequestSchema } from "./gen/kozyr/v1/game_service_pb.js";
import type { Move } from "./gen/kozyr/v1/table_pb.js";
import { type RetryPolicy, repeating } from "./retry.js";
import type { SeenStates } from "./seen.js";
import { Socket } from "./socket.js";
import { followTable, type TableUpdate, type WatchFrom, type WatchOptions } from "./watch.js";

/** A table, and who is calling. A `TableClient` will do. */
export interface Who {
  tableId: string;
  /** In place of the client's token or key. */
  token?: string;
  /** With an application's key: the user to act for. */
  userId?: string;
  /** In place of the client's language. */
  language?: string;
}

export interface PlayMoveOptions {
  requestId?: string;
  signal?: AbortSignal;
}

interface Settings extends RetryPolicy {
  token?: string;
  language?: string;
  timeoutMs: number;
  silenceMs: number;
  seen: SeenStates;
}

/** Watches and moves over one WebSocket, which is opened when needed and again after a break. */
export class Play {
  readonly #settings: Settings;
  #socket: Socket | undefined;
  #closed: ConnectError | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** The state now, then every change until the game ends, with no gap or repeat. */
  watch(
    who: Who,
    options: Omit<WatchOptions, "silenceMs"> = {},
  ): AsyncGenerator<TableUpdate, void> {
    const open = (from: WatchFrom, stop: AbortSignal) => this.#updates(from, stop);
    // A quiet table says nothing here: the heartbeats are the socket's.
    return followTable(open, this.#caller(who), this.#settings, {
      ...options,
      silenceMs: Infinity,
    });
  }

  /** Plays a move, and gives its entry's `seq`. The state that follows comes by a watch. */
  async move(
    who: Who,
    move: Move | string,
    seenSeq?: number,
    { requestId, signal }: PlayMoveOptions = {},
  ): Promise<number> {
    const { token, ...caller } = this.#caller(who);
    const text = typeof move === "string" ? move : move.text;
    if (!requestId) seenSeq ??= this.#settings.seen.seqFor({ token, ...caller }, text);
    const value = create(MakeMoveRequestSchema, {
      ...caller,
      move: text,
      seenSeq,
      requestId: requestId || randomText(),
    });
    toBinary(MakeMoveRequestSchema, value); // a malformed request throws here and is not retried
    const attempt = async () => {
      const replies = this.#open().replies({ token, action: { case: "move", value } }, signal);
      for await (const reply of replies) if ("seq" in reply) return reply.seq;
      throw new TypeError("The move has no answer.");
    };
    return repeating(attempt, this.#settings, signal);
  }

  /** Hangs up. Watches and unanswered moves throw a `KozyrError` whose code is Canceled. */
  close(): void {
    this.#closed = new ConnectError("The stream was closed.", Code.Canceled);
    this.#socket?.fail(this.#closed);
  }

  async *#updates({ token, ...value }: WatchFrom, stop: AbortSignal) {
    const action = { case: "watch", value } as const;
    for await (const reply of this.#open().replies({ token, action }, stop)) {
      if (!("ended" in reply)) continue;
      yield reply;
      if (reply.ended) return;
    }
  }

  #caller({ tableId, userId, token, language }: Who) {
    token = (token ?? this.#settings.token)?.trim();
    return { tableId, userId, token, language: language ?? this.#settings.language };
  }

  #open(): Socket {
    if (this.#closed) throw this.#closed;
    if (!this.#socket || this.#socket.failure) {
      const { nodes, timeoutMs, silenceMs } = this.#settings;
      const url = new URL(nodes.url(`/${GameService.typeName}/Play`), globalThis.location?.href);
      url.protocol = url.protocol.replace("http", "ws");
      this.#socket = new Socket(url, timeoutMs, silenceMs);
    }
    return this.#socket;
  }
}
