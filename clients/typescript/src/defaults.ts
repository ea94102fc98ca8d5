import { clone, create, isMessage, type Message } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import {
  FindTableRequestSchema,
  JoinTableRequestSchema,
  MakeMoveRequestSchema,
  RematchRequestSchema,
} from "./gen/kozyr/v1/game_service_pb.js";
import type { State } from "./gen/kozyr/v1/table_pb.js";
import type { SeenStates } from "./seen.js";

type Request = Message & { requestId?: string; userId?: string; atSeq?: number };
type Answer = Message & { state?: State; seatToken?: string };

/** Gives unary calls a request id, `seenSeq` and entropy, and remembers the states in answers. */
export function withDefaults(transport: Transport, seen: () => SeenStates, token = ""): Transport {
  return {
    stream: transport.stream,
    async unary(method, signal, timeoutMs, headers, input, context) {
      // Built once, so that a malformed request throws here and is not retried.
      const message = clone(method.input, create(method.input, input));
      const request: Request = message;
      const { userId, atSeq } = request;
      // A move with the caller's own id gains no `seenSeq`, since a repeat must be the same.
      if (!request.requestId) {
        if (method.input.field.requestId) request.requestId = randomText();
        if (isMessage(request, MakeMoveRequestSchema)) {
          request.seenSeq ??= seen().seqFor({ ...request, token }, request.move);
        }
      }
      if (
        isMessage(request, JoinTableRequestSchema) ||
        isMessage(request, FindTableRequestSchema)
      ) {
        request.defaultEntropy ||= randomText();
      }
      if (isMessage(request, RematchRequestSchema)) request.entropy ||= randomText();
      const response = await transport.unary(method, signal, timeoutMs, headers, message, context);
      const { state, seatToken = token }: Answer = response.message;
      if (state && atSeq === undefined) {
        seen().remember({ token: seatToken, userId }, state);
      }
      return response;
    },
  };
}

export function randomText(): string {
  // Not randomUUID, which a page served over plain HTTP does not have.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
