package kozyr.tests;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kozyr.client.Kozyr;
import kozyr.v1.CreateTableRequest;
import kozyr.v1.GetScoreSheetRequest;
import kozyr.v1.GetScoreSheetResponse;
import kozyr.v1.GetStateRequest;
import kozyr.v1.JoinTableRequest;
import kozyr.v1.ListEventsRequest;
import kozyr.v1.ListEventsResponse;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.Result;
import kozyr.v1.State;

/** A table with every seat taken by the test. */
final class SeatedTable {
  static final int SPECTATOR = -1;

  private final String id;
  private final Map<Integer, Kozyr> viewers = new HashMap<>();
  private final Map<Integer, State> views = new HashMap<>();
  // The latest first: after each move, after the start, and before it.
  private final List<Integer> seqs = new ArrayList<>();

  SeatedTable(Kozyr kozyr, CreateTableRequest request, List<String> entropy) {
    var made = kozyr.createTable(request);
    id = made.getTableId();
    viewers.put(SPECTATOR, kozyr.as(made.getWatchToken()));
    for (int seat = 0; seat < request.getSeats(); seat++) {
      var join =
          JoinTableRequest.newBuilder()
              .setInviteCode(made.getInviteCode())
              .setEntropy(seat < entropy.size() ? entropy.get(seat) : "");
      viewers.put(seat, kozyr.as(kozyr.joinTable(join).getSeatToken()));
    }
    seqs.addAll(List.of(view(SPECTATOR).getSeq(), 0));
  }

  State view(int viewer) {
    var request = GetStateRequest.newBuilder().setTableId(id).build();
    return views.computeIfAbsent(viewer, key -> viewers.get(key).getState(request).getState());
  }

  /** Plays a move that was chosen before the last {@code missed} moves. */
  State move(int seat, String text, int missed) {
    var request = MakeMoveRequest.newBuilder().setTableId(id).setMove(text);
    request.setSeenSeq(seqs.get(missed));
    views.clear();
    var state = viewers.get(seat).makeMove(request).getState();
    views.put(seat, state);
    seqs.add(0, state.getSeq());
    return state;
  }

  /** Plays to the end. The choice of move varies, and is the same on every run. */
  Result playOut() {
    var state = view(SPECTATOR);
    while (!state.hasResult()) {
      var own = view(state.getWaitingFor(0));
      var move = own.getLegalMoves(own.getSeq() % own.getLegalMovesCount());
      state = move(own.getSeat(), move.getText(), 0);
    }
    return state.getResult();
  }

  ListEventsResponse lastEvents() {
    var request = ListEventsRequest.newBuilder().setTableId(id).setAfterSeq(seqs.get(1));
    return viewers.get(SPECTATOR).listEvents(request);
  }

  GetScoreSheetResponse sheet() {
    return viewers.get(SPECTATOR).getScoreSheet(GetScoreSheetRequest.newBuilder().setTableId(id));
  }
}
