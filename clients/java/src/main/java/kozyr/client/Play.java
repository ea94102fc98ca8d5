package kozyr.client;

import io.grpc.Status;
import java.util.function.Supplier;
import kozyr.v1.Answer;
import kozyr.v1.Command;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.MakeMoveRequestOrBuilder;
import kozyr.v1.Update;
import kozyr.v1.WatchTableRequest;
import kozyr.v1.WatchTableRequestOrBuilder;
import kozyr.v1.WatchTableResponse;

/**
 * Watches and moves at any number of tables over one stream, which is opened when needed and again
 * after a break. Threads may share it. An empty token means the client's.
 */
public final class Play implements AutoCloseable {
  private final Kozyr kozyr;
  private PlayStream stream;
  private boolean closed;

  Play(Kozyr kozyr) {
    this.kozyr = kozyr;
  }

  /** As {@link Kozyr#watchTable}, without the heartbeats. */
  public Watch<WatchTableResponse> watchTable(String token, WatchTableRequestOrBuilder request) {
    return Watch.ofTable(kozyr, token, request, this::updates);
  }

  /** Plays a move, and gives its entry's seq. The state that follows comes by a watch. */
  public int makeMove(String token, MakeMoveRequestOrBuilder request) {
    var move = kozyr.<MakeMoveRequest>repeatable(token, request);
    var retries = kozyr.retries();
    while (true) {
      var replies = send(token, Command.newBuilder().setMove(move));
      try {
        return ((Answer) replies.reader().get()).getSeq();
      } catch (KozyrException error) {
        retries.waitAfter(error);
      } finally {
        replies.cancel().run();
      }
    }
  }

  /** Hangs up. Its watches end, and an unanswered move fails with the code CANCELLED. */
  @Override
  public synchronized void close() {
    closed = true;
    if (stream != null) {
      stream.cancel();
    }
  }

  private synchronized Watch.Stream<WatchTableResponse> updates(
      String token, WatchTableRequest request) {
    if (closed) {
      return new Watch.Stream<>(() -> null, () -> {});
    }
    var replies = send(token, Command.newBuilder().setWatch(request));
    var reader =
        new Supplier<WatchTableResponse>() {
          private boolean ended;

          @Override
          public WatchTableResponse get() {
            while (!ended) {
              if (replies.reader().get() instanceof Update update) {
                ended = update.getEnded();
                var response = WatchTableResponse.newBuilder().setToken(update.getToken());
                if (update.hasPatch()) {
                  response.setPatch(update.getPatch());
                }
                return response
                    .setState(update.getState())
                    .addAllEvents(update.getEventsList())
                    .build();
              }
            }
            return null;
          }
        };
    return new Watch.Stream<>(reader, replies.cancel());
  }

  private synchronized Watch.Stream<Object> send(String token, Command.Builder command) {
    if (closed) {
      throw KozyrException.of(Status.CANCELLED, "The stream was closed.");
    }
    if (stream == null || stream.hasFailed()) {
      stream = new PlayStream(kozyr.withHeaders());
    }
    return stream.start(command.setToken(token.strip()));
  }
}
