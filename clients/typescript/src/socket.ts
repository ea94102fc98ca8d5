import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  type Answer,
  type CommandSchema,
  PlayRequestSchema,
  PlayResponseSchema,
  type Update,
} from "./gen/kozyr/v1/game_service_pb.js";

type Command = Pick<MessageInitShape<typeof CommandSchema>, "token" | "action">;

interface Reader {
  replies: (Answer | Update)[];
  wake?(): void;
}

const TOO_LARGE = 1009;

/** One WebSocket of the Play call. It hands each command its replies, until it fails for good. */
export class Socket {
  failure: unknown;
  readonly #timeoutMs: number;
  readonly #silenceMs: number;
  readonly #readers = new Map<number, Reader>();
  #socket: WebSocket | undefined;
  #unsent: Uint8Array<ArrayBuffer>[] | undefined = [];
  #lastId = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #awaitingReply = false;

  constructor(url: URL, timeoutMs: number, silenceMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#silenceMs = silenceMs;
    this.#send({ smallHeartbeats: true });
    this.#connect(url).catch((error) => this.fail(error));
  }

  /** Sends a command, and gives its answer and, for a watch, its updates. A refusal is thrown. */
  async *replies(command: Command, signal?: AbortSignal): AsyncGenerator<Answer | Update, never> {
    const id = ++this.#lastId;
    const reader: Reader = { replies: [] };
    const wake = () => reader.wake?.();
    signal?.throwIfAborted();
    this.#send({ commands: [{ id, token: command.token, action: command.action }] });
    this.#readers.set(id, reader);
    signal?.addEventListener("abort", wake);
    try {
      for (;;) {
        signal?.throwIfAborted();
        const reply = reader.replies.shift();
        if (reply?.error) throw reply.error;
        if (reply) yield reply;
        else if (this.failure) throw this.failure;
        else await new Promise<void>((resolve) => (reader.wake = resolve));
      }
    } finally {
      signal?.removeEventListener("abort", wake);
      this.#readers.delete(id);
      if (command.action?.case === "watch") {
        this.#send({ commands: [{ action: { case: "unwatch", value: id } }] });
      }
    }
  }

  fail(failure: unknown): void {
    this.failure ??= failure;
    clearTimeout(this.#timer);
    this.#socket?.close();
    for (const reader of this.#readers.values()) reader.wake?.();
  }

  async #connect(url: URL): Promise<void> {
    const WebSocket = globalThis.WebSocket ?? (await import("ws")).WebSocket;
    if (this.failure) return;
    const socket = new WebSocket(url, "proto");
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const frame of this.#unsent ?? []) socket.send(frame);
      this.#unsent = undefined;
    };
    socket.onmessage = ({ data }) => {
      try {
        if (!this.failure) this.#receive(new Uint8Array(data));
      } catch (unreadable) {
        this.fail(unreadable);
      }
    };
    socket.onerror = () => {}; // a close follows, and `ws` would throw with no listener here
    socket.onclose = ({ code }) => {
      const status = code === TOO_LARGE ? Code.ResourceExhausted : Code.Unavailable;
      this.fail(new ConnectError(`The WebSocket closed with code ${code}.`, status));
    };
  }

  #send(request: MessageInitShape<typeof PlayRequestSchema>): void {
    if (this.failure) return;
    const frame = toBinary(PlayRequestSchema, create(PlayRequestSchema, request));
    if (this.#unsent) this.#unsent.push(frame);
    else this.#socket?.send(frame);
    if (!this.#awaitingReply) this.#failUnlessHeardIn(this.#timeoutMs);
    this.#awaitingReply = true;
  }

  #receive(frame: Uint8Array): void {
    const { answers, updates, error } = fromBinary(PlayResponseSchema, frame);
    this.#awaitingReply = false;
    this.#failUnlessHeardIn(this.#silenceMs);
    for (const reply of [...answers, ...updates]) {
      const reader = this.#readers.get(reply.id);
      reader?.replies.push(reply);
      reader?.wake?.();
    }
    if (error) this.fail(error);
  }

  #failUnlessHeardIn(ms: number): void {
    const onSilence = () => this.fail(new ConnectError("The stream is silent.", Code.Unavailable));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(onSilence, ms || this.#silenceMs);
  }
}
