import type { Patch, State } from "./gen/kozyr/v1/table_pb.js";

/** Brings a state up to date, in place. */
export function merge(state: State, patch: Patch): State {
  const { seq, waitingFor, mayAct, legalMoves, barredMoves, clock } = patch;
  Object.assign(state, { seq, waitingFor, mayAct, legalMoves, barredMoves, clock });
  state.prompt = patch.prompt ?? state.prompt;
  state.notice = patch.notice ?? state.notice;
  if (patch.scores.length) state.scores = patch.scores;
  state.players = state.players.map((old) => patch.players.find((p) => p.seat === old.seat) ?? old);
  for (const name of patch.droppedFacts) delete state.facts[name];
  Object.assign(state.facts, patch.facts);
  for (const position of patch.droppedZones) state.zones.splice(position, 1);
  for (const [i, zone] of patch.zones.entries()) {
    state.zones.splice(patch.zonePositions[i] ?? 0, 0, zone);
  }
  return state;
}
