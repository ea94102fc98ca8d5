package kozyr.client.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import kozyr.client.Kozyr;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Runs a server that accepts rigs, on free ports and a temporary database, for one test class. A
 * parameter of type {@link Kozyr} gets its client. The program is $KOZYR, or else kozyr on the
 * PATH.
 */
public final class KozyrServer implements BeforeAllCallback, AfterAllCallback, ParameterResolver {
  private static final Pattern READY =
      Pattern.compile("kozyr listening grpc=(\\S+) http=(\\S+) key=(\\S+)");

  private record Running(Process process, String address, String url, String key, Kozyr client) {}

  private final List<String> flags;
  private ExtensionContext outermost;
  private Running running;

  /** For {@code @ExtendWith(KozyrServer.class)}. */
  public KozyrServer() {
    this(new String[0]);
  }

  /** For a static field with {@code @RegisterExtension}, with more flags of kozyr serve. */
  public KozyrServer(String... flags) {
    this.flags = List.of(flags);
  }

  public Kozyr client() {
    return running().client();
  }

  /** The gRPC port, as HOST:PORT. */
  public String address() {
    return running().address();
  }

  /** The HTTP port. */
  public String url() {
    return running().url();
  }

  /** An application's key, for {@link Kozyr#as}. */
  public String key() {
    return running().key();
  }

  @Override
  public synchronized void beforeAll(ExtensionContext context) {
    outermost = outermost == null ? context : outermost; // nested classes share the server
    running();
  }

  @Override
  public synchronized void afterAll(ExtensionContext context) throws IOException {
    if (context == outermost && running != null) {
      var last = running;
      running = null;
      outermost = null;
      last.client().close();
      stop(last.process());
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Kozyr.class;
  }

  @Override
  public Kozyr resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return client();
  }

  private synchronized Running running() {
    try {
      running = running == null ? start() : running;
      return running;
    } catch (IOException error) {
      throw new UncheckedIOException("Cannot start a Kozyr server. " + error.getMessage(), error);
    }
  }

  private Running start() throws IOException {
    var command = new ArrayList<>(flags);
    command.addAll(0, List.of(System.getenv().getOrDefault("KOZYR", "kozyr"), "test-server"));
    var process = new ProcessBuilder(command).start();
    var ready = READY.matcher(String.valueOf(process.inputReader().readLine()));
    if (!ready.find()) {
      throw new IOException(stop(process));
    }
    var address = ready.group(1);
    var url = "http://" + ready.group(2);
    return new Running(process, address, url, ready.group(3), Kozyr.connect(address));
  }

  /** Gives the server's log. */
  private static String stop(Process process) throws IOException {
    process.getOutputStream().close();
    return new String(process.getErrorStream().readAllBytes(), UTF_8);
  }
}
