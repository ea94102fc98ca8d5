package kozyr.tests;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import kozyr.client.Kozyr;
import kozyr.client.KozyrException;
import kozyr.v1.CreateTableRequest;

/** A scenario file, run over gRPC. The format is in docs/reference/scenarios.md. */
record Scenario(
    String variant,
    int seats,
    JsonObject options,
    @SerializedName("house_rules") JsonObject houseRules,
    JsonObject rig,
    Proof proof,
    String refused,
    String says,
    List<Step> steps) {

  record Proof(List<String> entropy) {}

  record Step(
      String note,
      int seat,
      String move,
      int missed,
      String refused,
      String says,
      JsonObject expect) {}

  static Scenario read(Path file) throws IOException {
    return new Gson().fromJson(Files.readString(file), Scenario.class);
  }

  void run(Kozyr kozyr) throws InvalidProtocolBufferException {
    run(kozyr, steps == null ? List.of() : steps);
  }

  void run(Kozyr kozyr, List<Step> script) throws InvalidProtocolBufferException {
    var request = creation();
    var entropy = proof == null ? List.<String>of() : proof.entropy();
    var table = attempt("the table", refused, says, () -> new SeatedTable(kozyr, request, entropy));
    for (int index = 0; index < script.size(); index++) {
      var step = script.get(index);
      var where = "step " + (index + 1);
      if (step.move() != null) {
        attempt(
            where,
            step.refused(),
            step.says(),
            () -> table.move(step.seat(), step.move(), step.missed()));
      }
      if (step.expect() != null) {
        new Expectations(table).check(where, step.expect());
      }
    }
  }

  private CreateTableRequest creation() throws InvalidProtocolBufferException {
    var request = CreateTableRequest.newBuilder().setVariant(variant).setSeats(seats);
    if (options != null) {
      JsonFormat.parser().merge(options.toString(), request.getOptionsBuilder());
    }
    if (houseRules != null) {
      JsonFormat.parser().merge(houseRules.toString(), request.getHouseRulesBuilder());
    }
    if (rig != null) {
      JsonFormat.parser().merge(rig.toString(), request.getRigBuilder());
    }
    if (request.getRig().getSeed().isEmpty()) {
      request.getRigBuilder().setSeed("scenario");
    }
    return request.build();
  }

  /** Holds a call to {@code refused} and {@code says}. Gives null if it was rightly refused. */
  private static <T> T attempt(String where, String refused, String says, Supplier<T> call) {
    try {
      var answer = call.get();
      assertNull(refused, where + ": accepted");
      return answer;
    } catch (KozyrException error) {
      var rule = error.values().getOrDefault("rule", error.reasonName());
      var named = rule.equals(refused) || error.reasonName().equals(refused);
      var said = error.getMessage().contains(Objects.requireNonNullElse(says, ""));
      assertTrue(named && said, where + ": refused as " + rule + ": " + error.getMessage());
      return null;
    }
  }
}
