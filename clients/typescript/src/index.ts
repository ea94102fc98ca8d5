export { Code } from "@connectrpc/connect";
export { Kozyr, type KozyrOptions, type Rpc, TableClient } from "./client.js";
export { KozyrError } from "./errors.js";
export * from "./gen/kozyr/v1/game_service_pb.js";
export * from "./gen/kozyr/v1/table_pb.js";
export type { Play, PlayMoveOptions, Who } from "./play.js";
export type { Reason } from "./reasons.js";
export type { StreamOptions, TableUpdate, WatchOptions } from "./watch.js";
