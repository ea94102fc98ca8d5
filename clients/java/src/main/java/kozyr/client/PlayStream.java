package kozyr.client;

import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import kozyr.v1.Command;
import kozyr.v1.Error;
import kozyr.v1.GameServiceGrpc;
import kozyr.v1.PlayRequest;
import kozyr.v1.PlayResponse;

/** One Play call. It hands each command its replies, until it fails for good. */
final class PlayStream implements StreamObserver<PlayResponse> {
  // Each holds answers and updates, and at last a KozyrException.
  private final Map<Integer, BlockingQueue<Object>> inboxes = new HashMap<>();
  private final ClientCallStreamObserver<PlayRequest> requests;
  private int lastId;
  private KozyrException failure;

  PlayStream(Channel channel) {
    requests = (ClientCallStreamObserver<PlayRequest>) GameServiceGrpc.newStub(channel).play(this);
  }

  /** Sends a command, and gives its answer and, for a watch, its updates. A refusal is thrown. */
  synchronized Watch.Stream<Object> start(Command.Builder command) {
    var id = ++lastId;
    var inbox = new LinkedBlockingQueue<>();
    inboxes.put(id, inbox);
    if (failure != null) {
      inbox.add(failure);
    }
    send(command.setId(id));
    return new Watch.Stream<>(() -> take(inbox), () -> forget(id, command.hasWatch()));
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized void cancel() {
    onError(Status.CANCELLED.withDescription("The stream was closed.").asException());
    requests.cancel(failure.getMessage(), null);
  }

  @Override
  public synchronized void onNext(PlayResponse response) {
    for (var answer : response.getAnswersList()) {
      deliver(answer.getId(), answer.hasError() ? answer.getError() : answer);
    }
    for (var update : response.getUpdatesList()) {
      deliver(update.getId(), update.hasError() ? update.getError() : update);
    }
  }

  @Override
  public synchronized void onError(Throwable cause) {
    failure = KozyrException.of(cause);
    inboxes.values().forEach(inbox -> inbox.add(failure));
  }

  @Override
  public void onCompleted() {
    onError(Status.UNAVAILABLE.withDescription("The stream ended.").asException());
  }

  private void deliver(int id, Object reply) {
    if (inboxes.containsKey(id)) {
      inboxes.get(id).add(reply instanceof Error error ? new KozyrException(error, null) : reply);
    }
  }

  private synchronized void forget(int id, boolean isWatch) {
    var inbox = inboxes.remove(id);
    if (isWatch) {
      inbox.add(KozyrException.of(Status.CANCELLED, "The watch was closed."));
      send(Command.newBuilder().setUnwatch(id));
    }
  }

  private void send(Command.Builder command) {
    if (failure == null) {
      requests.onNext(
          PlayRequest.newBuilder().addCommands(command).setSmallHeartbeats(true).build());
    }
  }

  private static Object take(BlockingQueue<Object> inbox) {
    try {
      var reply = inbox.take();
      if (reply instanceof KozyrException error) {
        throw error;
      }
      return reply;
    } catch (InterruptedException interruption) {
      throw KozyrException.interrupted();
    }
  }
}
