import { isMessage } from "@bufbuild/protobuf";
import { type Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema, LocalizedMessageSchema } from "./gen/google/rpc/error_details_pb.js";
import { ErrorSchema } from "./gen/kozyr/v1/game_service_pb.js";
import type { Reason } from "./reasons.js";

/** A call that failed. Its `message` is a sentence in English. */
export class KozyrError extends Error {
  override readonly name = "KozyrError";
  readonly code: Code;
  /** Why the server refused. Undefined if no answer came from it. */
  readonly reason: Reason | undefined;
  /** The reason's values, such as the `rule` that an illegal move breaks. */
  readonly values: Readonly<Record<string, string>>;
  /** For players: in the language asked for, or else the same as `message`. */
  readonly localizedMessage: string;

  constructor(cause: unknown) {
    const error = isMessage(cause, ErrorSchema) ? cause : readFailure(cause);
    super(error.message, { cause });
    this.code = error.code;
    this.reason = error.reason as Reason | undefined;
    this.values = error.values;
    this.localizedMessage = error.localizedMessage || error.message;
  }
}

function readFailure(cause: unknown) {
  const error = ConnectError.from(cause);
  const info = error.findDetails(ErrorInfoSchema).find(({ domain }) => domain === "kozyr");
  return {
    code: error.code,
    message: info ? error.rawMessage : `The call to the server failed: ${error.rawMessage}`,
    reason: info?.reason,
    values: info?.metadata ?? {},
    localizedMessage: error.findDetails(LocalizedMessageSchema)[0]?.message,
  };
}
