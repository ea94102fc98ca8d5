package kozyr.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Named.named;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kozyr.v1.CreateTableRequest;
import kozyr.v1.ListVariantsRequest;
import kozyr.v1.Rig;
import kozyr.v1.Variant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KozyrTest {
  private static final Path TESTS = Path.of("../../tests");

  private static Server server;
  private static Connection kozyr;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    server = Server.start(folder);
    kozyr = new Connection(server.address());
  }

  @AfterAll
  static void stop() throws InterruptedException {
    if (server != null) {
      kozyr.close();
      server.stop();
    }
  }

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

  static Stream<Named<Variant>> variants() {
    var listed = kozyr.anonymous().listVariants(ListVariantsRequest.getDefaultInstance());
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
  void theExamplePlaysAgainstBots() {
    var kinds = new ArrayList<String>();
    var result = Play.play(kozyr, "durak", event -> kinds.add(event.getKind()));
    assertEquals(2, result.getPlacesCount());
    assertTrue(kinds.contains("table_finished"));
  }

  @Test
  void aRefusalHasAReasonAndValues() {
    var request = CreateTableRequest.newBuilder().setVariant("durac").build();
    var error =
        assertThrows(StatusRuntimeException.class, () -> kozyr.anonymous().createTable(request));
    assertEquals(Status.Code.NOT_FOUND, error.getStatus().getCode());
    assertEquals("UNKNOWN_VARIANT", Connection.refusal(error).getReason());
    assertEquals("durac", Connection.refusal(error).getMetadataOrThrow("variant"));
  }
}
