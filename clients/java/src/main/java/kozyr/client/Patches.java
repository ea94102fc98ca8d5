package kozyr.client;

import kozyr.v1.Patch;
import kozyr.v1.State;

/** The merge rule of docs/building/wire.md. */
final class Patches {
  private Patches() {}

  static State merge(State last, Patch patch) {
    var state = last.toBuilder().setSeq(patch.getSeq()).clearClock();
    state.clearWaitingFor().addAllWaitingFor(patch.getWaitingForList());
    state.clearMayAct().addAllMayAct(patch.getMayActList());
    state.clearLegalMoves().addAllLegalMoves(patch.getLegalMovesList());
    state.clearBarredMoves().addAllBarredMoves(patch.getBarredMovesList());
    if (patch.hasClock()) {
      state.setClock(patch.getClock());
    }
    if (patch.hasPrompt()) {
      state.setPrompt(patch.getPrompt());
    }
    if (patch.hasNotice()) {
      state.setNotice(patch.getNotice());
    }
    if (patch.getScoresCount() > 0) {
      state.clearScores().addAllScores(patch.getScoresList());
    }
    for (var changed : patch.getPlayersList()) {
      for (var i = 0; i < state.getPlayersCount(); i++) {
        if (state.getPlayers(i).getSeat() == changed.getSeat()) {
          state.setPlayers(i, changed);
        }
      }
    }
    patch.getDroppedFactsList().forEach(state::removeFacts);
    state.putAllFacts(patch.getFactsMap());
    patch.getDroppedZonesList().forEach(state::removeZones);
    for (var i = 0; i < patch.getZonesCount(); i++) {
      state.addZones(patch.getZonePositions(i), patch.getZones(i));
    }
    return state.build();
  }
}
