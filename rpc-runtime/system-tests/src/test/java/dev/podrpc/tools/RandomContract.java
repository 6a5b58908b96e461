package dev.podrpc.tools;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** The source of a contract with one method, which can be changed at random. */
final class RandomContract {
  private record Slot(String name, String annotation, String type) {
    @Override
    public String toString() {
      return annotation + " " + type + " " + name;
    }
  }

  /** The types of one family are easily taken for each other. */
  private static final List<List<String>> FAMILIES =
      List.of(
          List.of("int", "long", "Integer", "double", "Id"),
          List.of("String", "@Nullable String", "Optional<String>", "UUID", "E"),
          List.of(
              "List<String>",
              "@Nullable List<String>",
              "List<@Nullable String>",
              "ArrayList<String>"),
          List.of("Instant", "OffsetDateTime", "LocalDate"),
          List.of("P", "@Nullable P", "Optional<P>"));

  private static final String ARRAY = "@JsonFormat(shape = JsonFormat.Shape.ARRAY)";
  private static final List<String> ANNOTATIONS =
      List.of(
          "@JsonInclude(JsonInclude.Include.NON_DEFAULT)",
          "@JsonInclude(JsonInclude.Include.NON_EMPTY)",
          "@JsonProperty(access = JsonProperty.Access.READ_ONLY)",
          "@JsonProperty(\"other\")",
          "@JsonAlias(\"added\")",
          "@JsonSetter(nulls = Nulls.FAIL)",
          "@JsonPropertyDescription(\"text\")",
          "@JsonIgnore");
  private static final List<String> RESULTS = List.of("R", "Optional<R>", "@Nullable R");

  private final Random random;
  private final List<Slot> fields = new ArrayList<>();
  private final List<String> path = new ArrayList<>(List.of("{from}", "{to}"));
  private final List<String> point = new ArrayList<>(List.of("int x", "int y"));
  private final List<String> constants = new ArrayList<>(List.of("A", "B"));
  private final String pointShape;
  private final boolean takesStream;
  private String shape;
  private String result;
  private String id = "int";

  RandomContract(Random random) {
    this.random = random;
    for (int i = 0; i < 3; i++) {
      fields.add(new Slot("f" + i, "", pick(pick(FAMILIES))));
    }
    shape = pick(List.of("", "", ARRAY));
    pointShape = pick(List.of("", ARRAY));
    result = pick(RESULTS);
    takesStream = random.nextInt(3) == 0;
  }

  void change() {
    int index = random.nextInt(fields.size());
    Slot field = fields.get(index);
    switch (random.nextInt(12)) {
      case 0, 1, 2 ->
          fields.set(
              index,
              new Slot(
                  field.name(),
                  "",
                  pick(
                      FAMILIES.stream()
                          .filter(each -> each.contains(field.type()))
                          .findFirst()
                          .orElseThrow())));
      case 3, 4 -> fields.set(index, new Slot(field.name(), pick(ANNOTATIONS), field.type()));
      case 5 -> Collections.rotate(fields, 1);
      case 6 -> fields.add(index, new Slot("added", "", pick(pick(FAMILIES))));
      case 7 -> result = pick(RESULTS);
      case 8 -> Collections.reverse(path);
      case 9 -> shape = shape.isEmpty() ? ARRAY : "";
      case 10 -> Collections.reverse(point);
      default -> {
        id = "long";
        Collections.reverse(constants);
      }
    }
  }

  String source() {
    String used = fields.toString();
    return (used.contains(" E ") ? "enum E {" + String.join(", ", constants) + "} " : "")
        + (used.contains(" Id ") ? "record Id(@JsonValue " + id + " n) {} " : "")
        + (used.matches(".*\\bP\\b.*")
            ? pointShape + " record P(" + String.join(", ", point) + ") {} "
            : "")
        + "%s record R(%s) {} @Rpc(\"POST /a/%s\") %s a(int from, int to, %s);"
            .formatted(
                shape,
                fields.stream().map(Slot::toString).collect(Collectors.joining(", ")),
                String.join("/", path),
                // With R as the result too, a change would be found without a look at the items.
                takesStream ? result.replace("R", "String") : result,
                takesStream ? "java.util.stream.Stream<R> items" : "@Body R body");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
