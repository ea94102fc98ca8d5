package kozyr.client;

import io.grpc.Context;
import io.grpc.MethodDescriptor;
import io.grpc.Status.Code;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** One run of failures, and when to try again. */
final class Retries {
  private static final long FIRST_PAUSE_MS = 100;
  private static final long LONGEST_PAUSE_MS = 2_000;

  // What a failure with no reason comes as, when a connection breaks or a proxy loses its node.
  private static final Set<Code> NO_ANSWER =
      Set.of(Code.DEADLINE_EXCEEDED, Code.CANCELLED, Code.UNKNOWN, Code.INTERNAL);

  // A repeat of these calls is refused because the first attempt has acted.
  private static final Map<String, Set<Reason>> DONE_IF =
      Map.of(
          "LeaveTable", Set.of(Reason.TOKEN_REVOKED, Reason.USER_NOT_SEATED),
          "DeleteTable", Set.of(Reason.TABLE_NOT_FOUND));

  private final Nodes nodes;
  private final Duration patience;
  private int turn; // of the attempt under way
  private Long firstFailure;
  private long pauseMs = FIRST_PAUSE_MS;
  private boolean mayHaveActed;

  Retries(Nodes nodes, Duration patience) {
    this.nodes = nodes;
    this.turn = nodes.turn();
    this.patience = patience;
  }

  boolean showsSuccess(MethodDescriptor<?, ?> method, KozyrException error) {
    var done = DONE_IF.getOrDefault(method.getBareMethodName(), Set.of());
    return mayHaveActed && done.contains(error.reason());
  }

  /** Pauses before the next attempt, or throws the error if there should be none. */
  void waitAfter(KozyrException error) {
    firstFailure = firstFailure == null ? System.nanoTime() : firstFailure;
    var asked = Long.parseLong(error.values().getOrDefault("retry_after_ms", "0"));
    var pause = asked + (long) (pauseMs * (0.5 + Math.random() / 2));
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);

    var unknown =
        error.code() == Code.UNAVAILABLE
            || error.reason() == Reason.NO_ANSWER && NO_ANSWER.contains(error.code());
    var mayPass = unknown || error.reason() == Reason.RATE_LIMITED;
    var timeLeft = patience.minusNanos(System.nanoTime() - firstFailure);
    var stopped = nodes.inUse().isShutdown() || Context.current().isCancelled();
    if (unknown && !stopped) {
      nodes.moveOn(turn);
    }
    if (!mayPass || stopped || timeLeft.minusMillis(pause).isNegative()) {
      throw error;
    }
    mayHaveActed |= unknown;
    try {
      Thread.sleep(pause);
    } catch (InterruptedException interruption) {
      throw KozyrException.interrupted();
    }
    turn = nodes.turn();
    nodes.inUse().resetConnectBackoff(); // gRPC's own pause grows to two minutes
  }
}
