package kozyr.client;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A channel for each of a server's addresses, and which one is in use. */
final class Nodes {
  private final List<ManagedChannel> channels;
  private final AtomicInteger turn = new AtomicInteger();

  Nodes(String addresses, ChannelCredentials security) {
    var each = Stream.of(addresses.split(",", -1)).map(String::strip).toList();
    if (each.contains("")) {
      throw new IllegalArgumentException(
          "Give one HOST:PORT, or several with commas between, not \"" + addresses + "\".");
    }
    channels = each.stream().map(address -> channel(address, security)).toList();
  }

  /** How many times a node has failed. */
  int turn() {
    return turn.get();
  }

  ManagedChannel inUse() {
    return channels.get(Math.floorMod(turn(), channels.size()));
  }

  /** Many calls fail together, so only the first that names a turn ends it. */
  void moveOn(int failed) {
    turn.compareAndSet(failed, failed + 1);
  }

  void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  private static ManagedChannel channel(String address, ChannelCredentials security) {
    return Grpc.newChannelBuilder(address, security)
        // Pings end a connection that has gone silent, and its streams then resume on another.
        .keepAliveTime(10, TimeUnit.SECONDS)
        .keepAliveTimeout(10, TimeUnit.SECONDS)
        .maxInboundMessageSize(64 << 20) // a long history is one message
        .build();
  }
}
