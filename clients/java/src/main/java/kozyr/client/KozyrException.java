package kozyr.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import com.google.rpc.LocalizedMessage;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.Map;
import kozyr.v1.Error;

/** A call that failed. Its message is a sentence in English. */
public final class KozyrException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Error error;

  KozyrException(Error error, Throwable cause) {
    super(error.getMessage(), cause);
    this.error = error;
  }

  /** Why the server refused, or {@link Reason#NO_ANSWER}. */
  public Reason reason() {
    try {
      return Reason.valueOf(reasonName());
    } catch (IllegalArgumentException unknown) {
      return Reason.UNRECOGNIZED;
    }
  }

  /** The reason as text, even one that is newer than this library. */
  public String reasonName() {
    return error.getReason().isEmpty() ? Reason.NO_ANSWER.name() : error.getReason();
  }

  /** The reason's values, such as the {@code rule} that an illegal move breaks. */
  public Map<String, String> values() {
    return error.getValuesMap();
  }

  public Status.Code code() {
    return Status.fromCodeValue(error.getCode()).getCode();
  }

  /** For players: in the client's language, or else the message. */
  @Override
  public String getLocalizedMessage() {
    return error.getLocalizedMessage().isEmpty() ? getMessage() : error.getLocalizedMessage();
  }

  static KozyrException of(Throwable failure) {
    var status = StatusProto.fromThrowable(failure);
    var error = Error.newBuilder().setCode(status.getCode()).setMessage(status.getMessage());
    try {
      for (var detail : status.getDetailsList()) {
        if (detail.is(LocalizedMessage.class)) {
          error.setLocalizedMessage(detail.unpack(LocalizedMessage.class).getMessage());
        } else if (detail.is(ErrorInfo.class)) {
          var info = detail.unpack(ErrorInfo.class);
          if (info.getDomain().equals("kozyr")) {
            error.setReason(info.getReason()).putAllValues(info.getMetadataMap());
          }
        }
      }
    } catch (InvalidProtocolBufferException unreadable) {
      failure.addSuppressed(unreadable);
    }
    return new KozyrException(error.build(), failure);
  }

  static KozyrException of(Status status, String message) {
    return of(status.withDescription(message).asException());
  }

  static KozyrException interrupted() {
    Thread.currentThread().interrupt();
    return of(Status.CANCELLED, "The thread was interrupted.");
  }
}
