package kozyr.example;

import com.google.protobuf.TextFormat;
import io.grpc.StatusRuntimeException;
import java.util.UUID;
import java.util.function.Consumer;
import kozyr.v1.AddBotRequest;
import kozyr.v1.CreateTableRequest;
import kozyr.v1.Event;
import kozyr.v1.JoinTableRequest;
import kozyr.v1.JoinTableResponse;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.Result;
import kozyr.v1.State;
import kozyr.v1.WatchTableRequest;

/** Plays any Kozyr game against the server's bots, knowing none of its rules. */
public final class Play {
  private Play() {}

  /** Takes the variant's id and the server's gRPC address, both optional. */
  public static void main(String[] args) {
    var variant = args.length > 0 ? args[0] : "durak";
    var address = args.length > 1 ? args[1] : "127.0.0.1:50051";
    var printer = TextFormat.printer().emittingSingleLine(true).escapingNonAscii(false);
    try (var kozyr = new Connection(address)) {
      var result = play(kozyr, variant, event -> System.out.println(printer.printToString(event)));
      System.out.println("places by seat: " + result.getPlacesList());
    } catch (StatusRuntimeException error) {
      System.err.println(error.getMessage());
      System.exit(1);
    }
  }

  static Result play(Connection kozyr, String variant, Consumer<Event> show) {
    var me = sitWithBots(kozyr, variant);
    var seat = kozyr.as(me.getSeatToken());
    var updates =
        seat.watchTable(
            WatchTableRequest.newBuilder().setTableId(me.getTableId()).setAfterSeq(0).build());

    var state = State.getDefaultInstance();
    int moved = 0; // the entry of our last move: any state before it is out of date
    while (updates.hasNext()) {
      var update = updates.next();
      update.getEventsList().forEach(show);
      state = update.getState();
      if (state.getSeq() < moved || !state.getWaitingForList().contains(me.getSeat())) {
        continue;
      }
      var move =
          MakeMoveRequest.newBuilder()
              .setTableId(me.getTableId())
              .setMove(state.getLegalMoves(0).getText()) // a frontend asks its player here
              .setSeenSeq(state.getSeq())
              .setRequestId(random());
      try {
        moved = seat.makeMove(move.build()).getState().getSeq();
      } catch (StatusRuntimeException error) {
        // After a stale move, a newer state is on its way.
        if (!Connection.refusal(error).getReason().equals("STALE_MOVE")) {
          throw error;
        }
      }
    }
    return state.getResult();
  }

  private static JoinTableResponse sitWithBots(Connection kozyr, String variant) {
    var create = CreateTableRequest.newBuilder().setVariant(variant).setRequestId(random());
    var table = kozyr.anonymous().createTable(create.build());
    var join =
        JoinTableRequest.newBuilder()
            .setInviteCode(table.getInviteCode())
            .setName("Duke")
            .setEntropy(random())
            .setRequestId(random());
    var me = kozyr.anonymous().joinTable(join.build());
    for (int taken = 1; taken < me.getState().getSeats(); taken++) {
      var bot = AddBotRequest.newBuilder().setTableId(table.getTableId()).setRequestId(random());
      kozyr.as(table.getHostToken()).addBot(bot.build());
    }
    return me;
  }

  private static String random() {
    return UUID.randomUUID().toString();
  }
}
