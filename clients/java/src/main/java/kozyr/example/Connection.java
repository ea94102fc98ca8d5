package kozyr.example;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.util.Map;
import kozyr.v1.GameServiceGrpc;
import kozyr.v1.GameServiceGrpc.GameServiceBlockingStub;

/** A channel to a Kozyr server. It has no TLS, which suits a server on this machine. */
public final class Connection implements AutoCloseable {
  // These codes leave the outcome unknown. Repeating a write is safe if it has a request id.
  private static final String RETRIES =
      """
      {"methodConfig": [{
        "name": [{"service": "kozyr.v1.GameService"}],
        "retryPolicy": {
          "maxAttempts": 5, "retryableStatusCodes": ["UNAVAILABLE", "UNKNOWN", "INTERNAL"],
          "initialBackoff": "0.2s", "maxBackoff": "2s", "backoffMultiplier": 2
        }
      }]}
      """;

  private final ManagedChannel channel;

  public Connection(String address) {
    var config = new Gson().fromJson(RETRIES, new TypeToken<Map<String, ?>>() {});
    channel =
        Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
            .defaultServiceConfig(config)
            .build();
  }

  /** Calls with no credential. */
  public GameServiceBlockingStub anonymous() {
    return GameServiceGrpc.newBlockingStub(channel);
  }

  /** Calls with a seat, host or watch token, or an application's key. */
  public GameServiceBlockingStub as(String token) {
    var headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    return anonymous().withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  /** The reason and values of an error. They are empty if the server did not refuse anything. */
  public static ErrorInfo refusal(StatusRuntimeException error) {
    for (Any detail : StatusProto.fromThrowable(error).getDetailsList()) {
      if (detail.is(ErrorInfo.class)) {
        try {
          return detail.unpack(ErrorInfo.class);
        } catch (InvalidProtocolBufferException unreadable) {
          error.addSuppressed(unreadable);
        }
      }
    }
    return ErrorInfo.getDefaultInstance();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
