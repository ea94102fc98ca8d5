package kozyr.client;

import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.InputStream;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import kozyr.v1.Change;
import kozyr.v1.GameServiceGrpc;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.RematchRequest;
import kozyr.v1.State;
import kozyr.v1.WatchChangesRequestOrBuilder;
import kozyr.v1.WatchTableRequestOrBuilder;
import kozyr.v1.WatchTableResponse;

/**
 * A Kozyr server, as seen with one credential or none. It makes request ids, retries safely and
 * resumes streams. Threads may share it, and its copies share its connection.
 */
public final class Kozyr extends Calls implements AutoCloseable {
  private final Nodes nodes;
  private final SeenStates seen;
  private final String token;
  private final String language;
  private final Duration timeout;
  private final Duration patience;

  private Kozyr(
      Nodes nodes,
      SeenStates seen,
      String token,
      String language,
      Duration timeout,
      Duration patience) {
    this.nodes = nodes;
    this.seen = seen;
    this.token = token;
    this.language = language;
    this.timeout = timeout;
    this.patience = patience;
  }

  /**
   * A client for the gRPC port at HOST:PORT, without TLS. It connects when first used. Several
   * nodes' addresses, with commas between, are tried in turn.
   */
  public static Kozyr connect(String address) {
    return connect(address, InsecureChannelCredentials.create());
  }

  /** The same, with credentials such as {@code TlsChannelCredentials.create()}. */
  public static Kozyr connect(String address, ChannelCredentials security) {
    return new Kozyr(
        new Nodes(address, security),
        new SeenStates(),
        "",
        "",
        Duration.ofSeconds(10),
        Duration.ofMinutes(1));
  }

  /** A copy with a seat, host or watch token, or an application's key. */
  public Kozyr as(String token) {
    return new Kozyr(nodes, seen, header("token", token), language, timeout, patience);
  }

  /** A copy that asks for text in a language, such as {@code ru}. */
  public Kozyr withLanguage(String language) {
    return new Kozyr(nodes, seen, token, header("language", language), timeout, patience);
  }

  /** A copy with this time for one attempt, in place of 10 seconds. */
  public Kozyr withTimeout(Duration timeout) {
    return new Kozyr(nodes, seen, token, language, timeout, patience);
  }

  /** A copy with this time for the retries after a failure, in place of a minute. */
  public Kozyr withPatience(Duration patience) {
    return new Kozyr(nodes, seen, token, language, timeout, patience);
  }

  /**
   * The table now, then every change until the game ends, with no gap or repeat. An update with no
   * events is a heartbeat, or a change in who is connected. With {@code follow} it goes on to each
   * next table, whose first update has the caller's token there.
   */
  public Watch<WatchTableResponse> watchTable(WatchTableRequestOrBuilder request) {
    return Watch.ofTable(
        this,
        token,
        request,
        (latest, from) -> as(latest).open(GameServiceGrpc.getWatchTableMethod(), from));
  }

  /** The application's changes after the cursor, each once, for as long as they are read. */
  public Watch<Change> watchChanges(WatchChangesRequestOrBuilder request) {
    return Watch.ofChanges(
        this, request, from -> open(GameServiceGrpc.getWatchChangesMethod(), from));
  }

  /** Watches and moves at any number of tables over one stream. */
  public Play play() {
    return new Play(this);
  }

  /** Hangs up this client and all its copies. */
  @Override
  public void close() {
    nodes.close();
  }

  @Override
  <Q extends Message, A extends Message> A call(
      MethodDescriptor<Q, A> method, MessageOrBuilder request) {
    Q repeatable = repeatable("", request);
    var retries = retries();
    while (true) {
      try {
        var options = CallOptions.DEFAULT.withDeadlineAfter(timeout);
        var answer = ClientCalls.blockingV2UnaryCall(withHeaders(), method, options, repeatable);
        seen.rememberAnswer(token, repeatable, answer);
        return answer;
      } catch (StatusException failure) {
        var error = KozyrException.of(failure);
        if (retries.showsSuccess(method, error)) {
          return method.parseResponse(InputStream.nullInputStream());
        }
        retries.waitAfter(error);
      }
    }
  }

  /**
   * The request as a message, with a request id, seen_seq and entropy where it takes them. A move
   * with the caller's own id gains no seen_seq, since a repeat must be the same.
   */
  @SuppressWarnings("unchecked") // each OrBuilder interface belongs to one message class
  <Q extends Message> Q repeatable(String token, MessageOrBuilder request) {
    var message = request instanceof Message.Builder builder ? builder.build() : (Message) request;
    var copy = message.toBuilder();
    var id = message.getDescriptorForType().findFieldByName("request_id");
    if (id != null && !message.hasField(id)) {
      copy.setField(id, UUID.randomUUID().toString());
      if (copy instanceof MakeMoveRequest.Builder move) {
        seen.addSeq(orOwn(token), move);
      }
    }
    var name = message instanceof RematchRequest ? "entropy" : "default_entropy";
    var entropy = message.getDescriptorForType().findFieldByName(name);
    if (entropy != null && !message.hasField(entropy)) {
      copy.setField(entropy, UUID.randomUUID().toString());
    }
    return (Q) copy.build();
  }

  void remember(String token, String userId, State state) {
    seen.remember(orOwn(token), userId, state);
  }

  private String orOwn(String token) {
    return token.isBlank() ? this.token : token.strip();
  }

  Retries retries() {
    return new Retries(nodes, patience);
  }

  Channel withHeaders() {
    var headers = new Metadata();
    if (!token.isEmpty()) {
      headers.put(key("authorization"), "Bearer " + token);
    }
    if (!language.isEmpty()) {
      headers.put(key("accept-language"), language);
    }
    return ClientInterceptors.intercept(
        nodes.inUse(), MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  private <Q, A> Watch.Stream<A> open(MethodDescriptor<Q, A> method, Q request) {
    var call =
        ClientCalls.blockingV2ServerStreamingCall(
            withHeaders(), method, CallOptions.DEFAULT, request);
    Supplier<A> reader =
        () -> {
          try {
            return call.read();
          } catch (StatusException failure) {
            throw KozyrException.of(failure);
          } catch (InterruptedException interruption) {
            throw KozyrException.interrupted();
          }
        };
    return new Watch.Stream<>(reader, () -> call.cancel("The watch was closed.", null));
  }

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  private static String header(String name, String text) {
    if (!text.strip().matches("[ -~]*")) {
      throw new IllegalArgumentException("The " + name + " has characters that none has.");
    }
    return text.strip();
  }
}
