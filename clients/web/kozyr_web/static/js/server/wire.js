// The socket's encoding, and the merging of patches. The rest of the page sees whole states.

import { DESCRIPTORS } from "../../generated/descriptors.js";
import * as protobuf from "../../generated/protobuf.js";

/** @import {DescMessage} from "@bufbuild/protobuf" */

export const SUBPROTOCOL = "proto";

const files = protobuf.fromBinary(
  protobuf.FileDescriptorSetSchema,
  protobuf.base64Decode(DESCRIPTORS),
);
const registry = protobuf.createFileRegistry(files);
const REQUEST = /** @type {DescMessage} */ (registry.getMessage("kozyr.v1.PlayRequest"));
const RESPONSE = /** @type {DescMessage} */ (registry.getMessage("kozyr.v1.PlayResponse"));

/** @param {any} request a PlayRequest in protobuf's JSON, as the other calls have their messages */
export const encode = (request) => protobuf.toBinary(REQUEST, protobuf.fromJson(REQUEST, request));

/**
 * @param {ArrayBuffer} frame
 * @returns {any} a PlayResponse in protobuf's JSON
 */
export const decode = (frame) =>
  protobuf.toJson(RESPONSE, protobuf.fromBinary(RESPONSE, new Uint8Array(frame)));

/**
 * The state after a Patch. Both are in protobuf's JSON, which leaves out what is empty.
 * @param {any} state
 * @param {any} patch
 */
export function merge(state, patch) {
  const { seq, waitingFor, mayAct, legalMoves, barredMoves, clock } = patch;
  const { prompt = state.prompt, notice = state.notice, scores = state.scores } = patch;
  const players = [...(state.players ?? [])];
  for (const player of patch.players ?? [])
    players[players.findIndex(({ seat = 0 }) => seat === (player.seat ?? 0))] = player;
  const facts = { ...state.facts };
  for (const name of patch.droppedFacts ?? []) delete facts[name];
  Object.assign(facts, patch.facts);
  const zones = [...(state.zones ?? [])];
  for (const position of patch.droppedZones ?? []) zones.splice(position, 1);
  for (const [index, zone] of (patch.zones ?? []).entries())
    zones.splice(patch.zonePositions[index], 0, zone);
  const replaced = { seq, waitingFor, mayAct, legalMoves, barredMoves, clock };
  return { ...state, ...replaced, prompt, notice, scores, players, facts, zones };
}
