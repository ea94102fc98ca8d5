import { type Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./gen/google/rpc/error_details_pb.js";
import type { Reason } from "./reasons.js";

/** A call that failed. Its `message` is a sentence that a player can read. */
export class KozyrError extends Error {
  override readonly name = "KozyrError";
  readonly code: Code;
  /** Why the server refused. Undefined if no answer came from it. */
  readonly reason: Reason | undefined;
  /** The reason's values, such as the `rule` that an illegal move breaks. */
  readonly values: Readonly<Record<string, string>>;

  constructor(cause: unknown) {
    const error = ConnectError.from(cause);
    const info = error.findDetails(ErrorInfoSchema).find(({ domain }) => domain === "kozyr");
    super(info ? error.rawMessage : `The call to the server failed: ${error.rawMessage}`, {
      cause,
    });
    this.code = error.code;
    this.reason = info?.reason as Reason | undefined;
    this.values = info?.metadata ?? {};
  }
}
