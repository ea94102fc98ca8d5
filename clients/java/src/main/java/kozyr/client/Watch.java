package kozyr.client;

import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import kozyr.v1.Change;
import kozyr.v1.State;
import kozyr.v1.WatchChangesRequest;
import kozyr.v1.WatchChangesRequestOrBuilder;
import kozyr.v1.WatchChangesResponse;
import kozyr.v1.WatchTableRequest;
import kozyr.v1.WatchTableRequestOrBuilder;
import kozyr.v1.WatchTableResponse;

/**
 * One run of items, over as many streams as it takes. Reading it blocks, and throws {@link
 * KozyrException}. One thread reads it, and any thread may close it, which ends the loop.
 */
public final class Watch<T> implements Iterable<T>, AutoCloseable {
  /** One stream, whose reader gives null at its end. */
  record Stream<M>(Supplier<M> reader, Runnable cancel) {
    <R> Stream<R> map(Function<M, R> change) {
      return new Stream<>(() -> change.apply(reader.get()), cancel);
    }
  }

  private final Kozyr kozyr;
  private final Supplier<Stream<List<T>>> open;
  private final Deque<T> unread = new ArrayDeque<>();
  private Stream<List<T>> stream;
  private volatile boolean closed;

  private Watch(Kozyr kozyr, Supplier<Stream<List<T>>> open) {
    this.kozyr = kozyr;
    this.open = open;
  }

  /** Asks for patches, gives whole states, and resumes at whichever table it has reached. */
  static Watch<WatchTableResponse> ofTable(
      Kozyr kozyr,
      String token,
      WatchTableRequestOrBuilder request,
      BiFunction<String, WatchTableRequest, Stream<WatchTableResponse>> open) {
    var from = kozyr.<WatchTableRequest>repeatable(token, request).toBuilder().setPatches(true);
    var reached =
        new Object() {
          String latestToken = token;
          State state;

          List<WatchTableResponse> advance(WatchTableResponse update) {
            if (update == null) {
              return null;
            }
            state = update.hasPatch() ? Patches.merge(state, update.getPatch()) : update.getState();
            from.setTableId(state.getTableId()).setAfterSeq(state.getSeq());
            // A key goes on acting for its user.
            if (!update.getToken().isEmpty() && from.getUserId().isEmpty()) {
              latestToken = update.getToken();
            }
            kozyr.remember(latestToken, from.getUserId(), state);
            if (!latestToken.equals(token)) { // a regrouped player may move with either
              kozyr.remember(token, from.getUserId(), state);
            }
            return List.of(update.toBuilder().clearPatch().setState(state).build());
          }
        };
    return new Watch<>(
        kozyr, () -> open.apply(reached.latestToken, from.build()).map(reached::advance));
  }

  static Watch<Change> ofChanges(
      Kozyr kozyr,
      WatchChangesRequestOrBuilder request,
      Function<WatchChangesRequest, Stream<WatchChangesResponse>> open) {
    var from = kozyr.<WatchChangesRequest>repeatable("", request).toBuilder();
    Function<WatchChangesResponse, List<Change>> advance =
        batch -> {
          if (batch == null) {
            throw KozyrException.of(Status.UNAVAILABLE, "The feed ended.");
          }
          from.setCursor(batch.getNextCursor());
          return batch.getChangesList();
        };
    return new Watch<>(kozyr, () -> open.apply(from.build()).map(advance));
  }

  /** Goes on from the last item that was read. */
  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        while (unread.isEmpty() && !closed) {
          readMore();
        }
        return !unread.isEmpty();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return unread.remove();
      }
    };
  }

  @Override
  public synchronized void close() {
    closed = true;
    hangUp();
  }

  private void readMore() {
    var retries = kozyr.retries();
    while (!closed) {
      try {
        var items = stream().reader().get();
        if (items == null) {
          close();
        } else {
          unread.addAll(items);
        }
        return;
      } catch (KozyrException error) {
        hangUp();
        if (!closed) {
          retries.waitAfter(error);
        }
      }
    }
  }

  private synchronized Stream<List<T>> stream() {
    if (closed) {
      throw KozyrException.of(Status.CANCELLED, "The watch was closed.");
    }
    stream = stream == null ? open.get() : stream;
    return stream;
  }

  private synchronized void hangUp() {
    if (stream != null) {
      stream.cancel().run();
      stream = null;
    }
  }
}
