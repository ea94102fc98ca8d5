package kozyr.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** {@code kozyr serve --testing} on free ports, with its database and log in a folder. */
record Server(Process process, String address) {
  static Server start(Path folder) throws IOException {
    var command = System.getenv().getOrDefault("KOZYR", "kozyr");
    var database = folder.resolve("kozyr.db").toString();
    var log = folder.resolve("log");
    var process =
        new ProcessBuilder(
                command, "serve", "--testing", "--port=0", "--http-port=0", "--db", database)
            .redirectError(log.toFile())
            .start();
    var ready =
        Pattern.compile("grpc=(\\S+)").matcher(String.valueOf(process.inputReader().readLine()));
    if (!ready.find()) {
      process.destroy();
      throw new IOException("kozyr serve did not start:\n" + Files.readString(log));
    }
    return new Server(process, ready.group(1));
  }

  void stop() throws InterruptedException {
    process.destroy();
    process.waitFor();
  }
}
