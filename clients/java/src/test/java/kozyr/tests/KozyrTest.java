package kozyr.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kozyr.client.Kozyr;
import kozyr.client.Watch;
import kozyr.client.junit.KozyrServer;
import kozyr.v1.CreateTableRequest;
import kozyr.v1.ListChangesRequest;
import kozyr.v1.ListVariantsRequest;
import kozyr.v1.Rig;
import kozyr.v1.Variant;
import kozyr.v1.WatchTableRequest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KozyrTest {
  private static final Path TESTS = Path.of("../../tests");

  @RegisterExtension static final KozyrServer SERVER = new KozyrServer();

  private final Kozyr kozyr = SERVER.client();

  static Stream<Path> scenarios() throws IOException {
    return Files.walk(TESTS.resolve("scenarios")).filter(file -> file.toString().endsWith(".json"));
  }

  @ParameterizedTest
  @MethodSource
  void scenarios(Path file) throws IOException {
    try {
      Scenario.read(file).run(kozyr);
    } catch (AssertionError difference) {
      throw new AssertionError(file + ", " + difference.getMessage(), difference);
    }
  }

  @Test
  void everyKindOfMistakeIsNoticed() throws IOException {
    var mistakes = Scenario.read(TESTS.resolve("testing/mistakes.json"));
    var steps = new ArrayList<Scenario.Step>();
    for (var step : mistakes.steps()) {
      steps.add(step);
      if (step.note() != null) {
        var failure =
            assertThrows(AssertionError.class, () -> mistakes.run(kozyr, steps), step::note);
        assertTrue(failure.getMessage().startsWith("step " + steps.size()), failure::getMessage);
        steps.remove(steps.size() - 1);
      }
    }
    mistakes.run(kozyr, steps);
  }

  @Test
  void theTestServerGivesAnApplicationsKey() {
    var application = kozyr.as(SERVER.key());
    application.createTable(CreateTableRequest.newBuilder().setVariant("durak"));
    assertTrue(application.listChanges(ListChangesRequest.newBuilder()).getChangesCount() > 0);
  }

  static Stream<Named<Variant>> variants() {
    var listed = SERVER.client().listVariants(ListVariantsRequest.getDefaultInstance());
    return listed.getVariantsList().stream().map(variant -> named(variant.getId(), variant));
  }

  @ParameterizedTest
  @MethodSource("variants")
  void aWholeGameFromLegalMovesAlone(Variant variant) {
    var request =
        CreateTableRequest.newBuilder()
            .setVariant(variant.getId())
            .setSeats(variant.getMinSeats())
            .setRig(Rig.newBuilder().setSeed("java"));
    var result = new SeatedTable(kozyr, request.build(), List.of()).playOut();
    assertEquals(variant.getMinSeats(), result.getPlacesCount());
  }

  @Test
  void aBuilderCanBeUsedAgain() {
    var request = CreateTableRequest.newBuilder().setVariant("durak");
    assertNotEquals(
        kozyr.createTable(request).getTableId(), kozyr.createTable(request).getTableId());
  }

  @Test
  void closingEndsAWatchThatAnotherThreadIsReading() {
    var made = kozyr.createTable(CreateTableRequest.newBuilder().setVariant("durak"));
    var request = WatchTableRequest.newBuilder().setTableId(made.getTableId());
    var spectator = kozyr.as(made.getWatchToken());
    var play = spectator.play();
    for (var watch : List.of(spectator.watchTable(request), play.watchTable("", request))) {
      readUntil(watch, watch::close);
    }
    readUntil(play.watchTable("", request), play::close);
  }

  private static void readUntil(Watch<?> watch, Runnable stop) {
    var updates = watch.iterator();
    updates.next();
    var more = CompletableFuture.supplyAsync(updates::hasNext);
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(stop);
    assertFalse(more.orTimeout(1, TimeUnit.MINUTES).join());
  }

  @Test
  void aServerThatCannotStartSaysWhy() {
    var error = assertThrows(UncheckedIOException.class, new KozyrServer("--no-such")::client);
    assertTrue(error.getMessage().contains("--no-such"), error::getMessage);
  }
}
