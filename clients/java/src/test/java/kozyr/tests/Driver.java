package kozyr.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.annotations.SerializedName;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.grpc.ChannelCredentials;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import kozyr.client.Kozyr;
import kozyr.client.KozyrException;
import kozyr.client.Play;
import kozyr.client.Reason;
import kozyr.v1.Answer;
import kozyr.v1.MakeMoveRequest;
import kozyr.v1.WatchTableRequest;

/** Lets tests/clients/test_behaviours.py work the library. See tests/clients/drivers.py. */
record Driver(
    int id,
    @SerializedName("do") String action,
    String address,
    String url,
    String token,
    String language,
    JsonObject request) {
  private static final Gson GSON = new Gson();
  private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

  public static void main(String[] args) throws IOException {
    var tls =
        TlsChannelCredentials.newBuilder()
            .trustManager(new File(System.getenv("AUTHORITY")))
            .build();
    var clients = new HashMap<String, Kozyr>();
    var plays = new HashMap<Kozyr, Play>();
    for (var lines = new Scanner(System.in, UTF_8); lines.hasNextLine(); ) {
      var order = GSON.fromJson(lines.nextLine(), Driver.class);
      var kozyr =
          clients.computeIfAbsent(order.address + order.language, key -> order.connect(tls));
      var play = plays.computeIfAbsent(kozyr, Kozyr::play);
      new Thread(() -> order.report(kozyr.as(order.token), play)).start();
    }
    System.exit(0);
  }

  private Kozyr connect(ChannelCredentials tls) {
    return (url.startsWith("https") ? Kozyr.connect(address, tls) : Kozyr.connect(address))
        .withLanguage(language)
        .withTimeout(Duration.ofSeconds(5))
        .withPatience(Duration.ofMinutes(2));
  }

  private void report(Kozyr kozyr, Play play) {
    try {
      for (var value : carryOut(kozyr, play)) {
        say("value", JsonParser.parseString(JsonFormat.printer().print((Message) value)));
      }
      say("end", true);
    } catch (KozyrException error) {
      say(
          "error",
          Map.of(
              "code", error.code().value(),
              "reason", error.reason() == Reason.NO_ANSWER ? "" : error.reason(),
              "values", error.values(),
              "message", error.getMessage(),
              "localizedMessage", error.getLocalizedMessage()));
    } catch (Throwable fault) {
      fault.printStackTrace();
      System.exit(1);
    }
  }

  private Iterable<?> carryOut(Kozyr kozyr, Play play) throws Throwable {
    if (action.equals("Play.watch")) {
      return play.watchTable(token, read(WatchTableRequest.newBuilder()));
    }
    if (action.equals("Play.move")) {
      var seq = play.makeMove(token, read(MakeMoveRequest.newBuilder()));
      return List.of(Answer.newBuilder().setSeq(seq).build());
    }
    var type = "kozyr.v1." + action + "Request";
    var builder = (Message.Builder) Class.forName(type).getMethod("newBuilder").invoke(null);
    var name = Character.toLowerCase(action.charAt(0)) + action.substring(1);
    var method = Kozyr.class.getMethod(name, Class.forName(type + "OrBuilder"));
    try {
      var answer = method.invoke(kozyr, read(builder));
      return answer instanceof Iterable<?> items ? items : List.of(answer);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  private <B extends Message.Builder> B read(B builder) throws IOException {
    JsonFormat.parser().merge(request.toString(), builder);
    return builder;
  }

  private void say(String key, Object value) {
    OUT.println(GSON.toJson(Map.of("id", id, key, value)));
  }
}
