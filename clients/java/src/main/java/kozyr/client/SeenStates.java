package kozyr.client;

import com.google.protobuf.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kozyr.v1.GetStateRequest;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.Move;
import kozyr.v1.State;

/** The last state that each player was handed, so that his move can name it in seen_seq. */
final class SeenStates {
  private static final int MOST_PLAYERS = 10_000; // deserted tables are never forgotten otherwise

  private record Offer(int seq, List<String> moves) {}

  private final Map<String, Offer> offered = new LinkedHashMap<>();

  synchronized void remember(String token, String userId, State state) {
    var player = player(token, state.getTableId(), userId);
    offered.remove(player);
    if (state.getLegalMovesCount() > 0) {
      var moves = state.getLegalMovesList().stream().map(Move::getText).toList();
      offered.put(player, new Offer(state.getSeq(), moves));
    }
    if (offered.size() > MOST_PLAYERS) {
      offered.remove(offered.keySet().iterator().next());
    }
  }

  /** Takes the state from a unary call's answer, unless it is a past one. */
  void rememberAnswer(String token, Message request, Message answer) {
    var isPast = request instanceof GetStateRequest get && get.hasAtSeq();
    if (!isPast && field(answer, "state", null) instanceof State state) {
      var userId = (String) field(request, "user_id", "");
      remember((String) field(answer, "seat_token", token), userId, state);
    }
  }

  /** A move that the state did not list was not chosen from it, and gets no seen_seq. */
  synchronized void addSeq(String token, MakeMoveRequest.Builder move) {
    var offer = offered.get(player(token, move.getTableId(), move.getUserId()));
    if (offer != null && !move.hasSeenSeq() && offer.moves().contains(move.getMove())) {
      move.setSeenSeq(offer.seq());
    }
  }

  private static Object field(Message message, String name, Object otherwise) {
    var field = message.getDescriptorForType().findFieldByName(name);
    return field == null ? otherwise : message.getField(field);
  }

  private static String player(String token, String tableId, String userId) {
    return userId.isEmpty() ? token : tableId + " " + userId;
  }
}
