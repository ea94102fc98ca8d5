import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Client, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { withDefaults } from "./defaults.js";
import {
  type FindTableRequestSchema,
  GameService,
  type JoinTableRequestSchema,
} from "./gen/kozyr/v1/game_service_pb.js";
import type { Change, Move, State } from "./gen/kozyr/v1/table_pb.js";
import { Nodes } from "./nodes.js";
import { Play } from "./play.js";
import { retrying } from "./retry.js";
import { SeenStates } from "./seen.js";
import {
  followChanges,
  followTable,
  SILENCE_MS,
  type StreamOptions,
  type TableUpdate,
  type WatchFrom,
  type WatchOptions,
} from "./watch.js";

export interface KozyrOptions {
  /** An application's key, or a seat, host or watch token. Never give a browser a key. */
  token?: string;
  /** The language for text, such as `ru`. A browser asks for its own by default. */
  language?: string;
  /** The time for one attempt at a call. 10 seconds by default. */
  timeoutMs?: number;
  /** How long a call or a stream is retried after it first fails. 30 seconds by default. */
  patienceMs?: number;
  fetch?: typeof globalThis.fetch;
}

/** Every unary call of the service. Each is retried safely, and throws `KozyrError`. */
export type Rpc = Omit<Client<typeof GameService>, "play" | "watchTable" | "watchChanges">;

/** A server, as seen with one credential or none. */
export class Kozyr {
  readonly rpc: Rpc;
  readonly #options: KozyrOptions & { timeoutMs: number; patienceMs: number };
  readonly #client: Client<typeof GameService>;
  #shared: { nodes: Nodes; seen: SeenStates }; // with its copies

  /** `url` is the HTTP port, such as `http://127.0.0.1:8080`. Several nodes' are tried in turn. */
  constructor(url: string | readonly string[], options: KozyrOptions = {}) {
    this.#shared = { nodes: new Nodes(url), seen: new SeenStates() };
    const { token, language, timeoutMs = 10_000, patienceMs = 30_000, fetch: send } = options;
    const transport = createConnectTransport({
      baseUrl: "/",
      useBinaryFormat: true,
      defaultTimeoutMs: timeoutMs,
      interceptors: [withHeaders(token, language)],
      // With Connect's `redirect: "error"`, Node ignores an abort after a garbage collection.
      fetch: (path, init) =>
        (send ?? fetch)(this.#shared.nodes.url(`${path}`), { ...init, redirect: "manual" }),
    });
    const calls = withDefaults(
      retrying(transport, () => this.#policy),
      () => this.#shared.seen,
      token,
    );
    this.rpc = this.#client = createClient(GameService, calls);
    this.#options = { ...options, timeoutMs, patienceMs };
  }

  /** The same server, with another credential. */
  as(token: string): Kozyr {
    return this.#copy({ token });
  }

  /** The same server and credential, in another language. */
  withLanguage(language: string): Kozyr {
    return this.#copy({ language });
  }

  /** Takes a seat. To check the shuffle afterwards, give random `entropy` and keep it. */
  async join(request: MessageInitShape<typeof JoinTableRequestSchema>): Promise<TableClient> {
    const { tableId, seatToken } = await this.rpc.joinTable(request);
    return this.table(tableId, seatToken);
  }

  /** Takes a seat at a waiting table of this kind, or at a new one. */
  async find(request: MessageInitShape<typeof FindTableRequestSchema>): Promise<TableClient> {
    const { tableId, seatToken } = await this.rpc.findTable(request);
    return this.table(tableId, seatToken);
  }

  /** A table by a token that was kept: a seat's after a reload, the host's or a spectator's. */
  table(tableId: string, token: string): TableClient {
    return new TableClient(this.as(token), tableId, token);
  }

  /** The state now, then every change until the game ends, with no gap or repeat. */
  watch(
    request: { tableId: string; userId?: string },
    options: WatchOptions = {},
  ): AsyncGenerator<TableUpdate, void> {
    const open = ({ token, ...from }: WatchFrom, signal: AbortSignal) =>
      this.#copy({ token }).#client.watchTable(from, { signal, timeoutMs: 0 });
    return followTable(open, { ...request, token: this.#options.token }, this.#policy, options);
  }

  /** The application's changes after `cursor`, each once, for as long as they are read. */
  watchChanges(
    request: { cursor?: string; kinds?: string[] } = {},
    options: StreamOptions = {},
  ): AsyncGenerator<Change, void> {
    const open = (cursor: string | undefined, signal: AbortSignal) =>
      this.#client.watchChanges({ ...request, cursor }, { signal, timeoutMs: 0 });
    return followChanges(open, request.cursor, this.#policy, options);
  }

  /** Watches and moves at any number of tables over one WebSocket. Close it when done. */
  play({ silenceMs = SILENCE_MS }: { silenceMs?: number } = {}): Play {
    return new Play({ ...this.#policy, silenceMs });
  }

  get #policy() {
    return { ...this.#options, ...this.#shared };
  }

  #copy(changes: KozyrOptions): Kozyr {
    const copy = new Kozyr("/", { ...this.#options, ...changes });
    copy.#shared = this.#shared;
    return copy;
  }
}

/** One table, as seen with one token. Keep `tableId` and `token` to come back to it. */
export class TableClient {
  readonly rpc: Rpc;
  readonly #server: Kozyr;

  constructor(
    server: Kozyr,
    readonly tableId: string,
    readonly token: string,
  ) {
    this.#server = server;
    this.rpc = server.rpc;
  }

  async state(): Promise<State> {
    return present((await this.rpc.getState({ tableId: this.tableId })).state);
  }

  /** A late move is STALE_MOVE. `seenSeq` is by default that of his last state, if it lists it. */
  async move(move: Move | string, seenSeq?: number): Promise<TableUpdate> {
    const text = typeof move === "string" ? move : move.text;
    const answer = await this.rpc.makeMove({ tableId: this.tableId, move: text, seenSeq });
    return { state: present(answer.state), events: answer.events };
  }

  watch(options?: WatchOptions): AsyncGenerator<TableUpdate, void> {
    return this.#server.watch({ tableId: this.tableId }, options);
  }

  /** The caller at the table of a watch's update: `me = me.after(update)`. */
  after({ state, token }: TableUpdate): TableClient {
    return token ? this.#server.table(state.tableId, token) : this;
  }
}

function withHeaders(token?: string, language?: string): Interceptor {
  // Made now, so that a text that cannot be a header fails at once and is not retried.
  const headers = new Headers();
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (language) headers.set("accept-language", language);
  return (next) => (request) => {
    for (const [name, value] of headers) request.header.set(name, value);
    return next(request);
  };
}

function present(state: State | undefined): State {
  if (!state) throw new TypeError("The server's answer has no state.");
  return state;
}
