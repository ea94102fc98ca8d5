package kozyr.tests;

import static kozyr.tests.SeatedTable.SPECTATOR;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table as JSON, and compares it with a step's {@code expect}. */
record Expectations(SeatedTable table) {
  private static final Set<String> ANY_ORDER =
      Set.of("waiting_for", "may_act", "legal_moves", "hands", "cards", "losers");
  private static final Map<String, String> COLUMNS =
      Map.of("bids", "bid", "tricks", "tricks", "points", "points", "totals", "total");
  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer().preservingProtoFieldNames().alwaysPrintFieldsWithNoPresence();

  void check(String where, JsonObject expect) {
    for (var key : expect.keySet()) {
      var want = expect.get(key);
      var got = observe(key, want);
      assertTrue(
          holds(want, got, ANY_ORDER.contains(key)),
          () -> "%s, %s: expected %s, got %s".formatted(where, key, want, got));
    }
  }

  /** What the server shows for one key, in the shape that the file gives it. */
  private JsonElement observe(String key, JsonElement want) {
    return switch (key) {
      case "legal_moves" -> bySeat(want, seat -> pluck(state(seat).get(key), "text"));
      case "hands" -> bySeat(want, this::hand);
      case "players" -> bySeat(want, seat -> pluck(state(SPECTATOR).get(key), "facts").get(seat));
      case "zones" -> each(want, this::zones);
      case "events" -> inOrder(want.getAsJsonArray(), json(table.lastEvents()).getAsJsonArray(key));
      case "sheet" -> rows(json(table.sheet()));
      default -> state(SPECTATOR).get(key);
    };
  }

  private JsonObject state(int viewer) {
    return json(table.view(viewer));
  }

  private JsonElement hand(int seat) {
    var filter = new JsonObject();
    filter.addProperty("name", "hand");
    filter.addProperty("seat", seat);
    filter.addProperty("viewer", seat);
    return zones(filter).get("cards");
  }

  /** Takes together the zones that have the filter's name, seat and index. */
  private JsonObject zones(JsonObject filter) {
    int count = 0;
    var cards = new JsonArray();
    var facts = new JsonObject();
    var state = state(filter.has("viewer") ? filter.get("viewer").getAsInt() : SPECTATOR);
    for (var item : state.getAsJsonArray("zones")) {
      var zone = item.getAsJsonObject();
      if (Stream.of("name", "seat", "index")
          .allMatch(key -> !filter.has(key) || filter.get(key).equals(zone.get(key)))) {
        count += zone.get("count").getAsInt();
        cards.addAll(zone.getAsJsonArray("cards"));
        facts.asMap().putAll(zone.getAsJsonObject("facts").asMap());
      }
    }
    var found = filter.deepCopy();
    found.addProperty("count", count);
    found.add("cards", cards);
    found.add("facts", facts);
    return found;
  }

  private static JsonArray rows(JsonObject sheet) {
    return each(sheet.get("rows"), row -> withColumns(row, pluck(sheet.get("columns"), "name")));
  }

  private static JsonObject withColumns(JsonObject row, JsonArray names) {
    var values = new JsonObject();
    for (var name : names) {
      values.add(name.getAsString(), pluck(pluck(row.get("cells"), "values"), name.getAsString()));
    }
    row.add("values", values);
    COLUMNS.forEach((column, field) -> row.add(column, pluck(row.get("cells"), field)));
    return row;
  }

  /** The events that match those wanted, as far as they come in that order. */
  private static JsonArray inOrder(JsonArray want, JsonArray events) {
    var found = new JsonArray();
    for (var event : events) {
      if (found.size() < want.size() && holds(want.get(found.size()), event, false)) {
        found.add(event);
      }
    }
    return found;
  }

  /** Whether {@code got} has all that {@code want} names. Null means absent. */
  private static boolean holds(JsonElement want, JsonElement got, boolean anyOrder) {
    var absent = got == null || got.isJsonNull();
    if (want.isJsonNull() || absent) {
      return want.isJsonNull() && absent;
    }
    if (want instanceof JsonObject parts && got instanceof JsonObject found) {
      return parts.keySet().stream()
          .allMatch(
              key -> holds(parts.get(key), found.get(key), anyOrder || ANY_ORDER.contains(key)));
    }
    if (anyOrder) {
      return sorted(want).equals(sorted(got));
    }
    if (want instanceof JsonArray parts && got instanceof JsonArray found) {
      return parts.size() == found.size()
          && IntStream.range(0, parts.size())
              .allMatch(i -> holds(parts.get(i), found.get(i), false));
    }
    return want.getAsString().equals(got.getAsString());
  }

  private static List<String> sorted(JsonElement value) {
    var texts =
        value instanceof JsonArray parts
            ? parts.asList().stream().map(JsonElement::getAsString)
            : Stream.of(value.getAsString().split("\\s+"));
    return texts.filter(text -> !text.isEmpty()).sorted().toList();
  }

  private static JsonObject bySeat(JsonElement want, IntFunction<JsonElement> look) {
    var found = new JsonObject();
    want.getAsJsonObject()
        .keySet()
        .forEach(key -> found.add(key, look.apply(Integer.parseInt(key))));
    return found;
  }

  private static JsonArray each(JsonElement objects, Function<JsonObject, JsonElement> change) {
    var changed = new JsonArray();
    objects.getAsJsonArray().forEach(item -> changed.add(change.apply(item.getAsJsonObject())));
    return changed;
  }

  private static JsonArray pluck(JsonElement objects, String key) {
    return each(objects, item -> item.get(key));
  }

  private static JsonObject json(Message message) {
    try {
      return JsonParser.parseString(PRINTER.print(message)).getAsJsonObject();
    } catch (InvalidProtocolBufferException error) {
      throw new UncheckedIOException(error);
    }
  }
}
