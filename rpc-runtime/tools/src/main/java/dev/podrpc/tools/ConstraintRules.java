package dev.podrpc.tools;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Says when a constraint cannot refuse a request that was valid before. In doubt, it can. */
final class ConstraintRules {
  private static final Map<String, Set<String>> WEAKER =
      Map.of(
          "NotBlank", Set.of("NotEmpty", "NotNull"),
          "NotEmpty", Set.of("NotNull"),
          "Positive", Set.of("PositiveOrZero"),
          "Negative", Set.of("NegativeOrZero"),
          "Past", Set.of("PastOrPresent"),
          "Future", Set.of("FutureOrPresent"));

  private ConstraintRules() {}

  /** Whether every value that meets {@code old} meets {@code now}. */
  static boolean implies(JsonNode old, JsonNode now) {
    if (!old.path(Constraints.PART).equals(now.path(Constraints.PART))
        || !old.path("groups").equals(now.path("groups"))) {
      return false;
    }
    if (!name(old).equals(name(now))) {
      return WEAKER.getOrDefault(name(old), Set.of()).contains(name(now));
    }
    boolean keepsBound = old.has("inclusive") || !now.has("inclusive");
    return old.equals(now)
        || switch (name(now)) {
          case "Min", "DecimalMin" -> keepsBound && growth(old, now, "value", 0) <= 0;
          case "Max", "DecimalMax" -> keepsBound && growth(old, now, "value", 0) >= 0;
          case "Size" ->
              growth(old, now, "min", 0) <= 0 && growth(old, now, "max", Integer.MAX_VALUE) >= 0;
          case "Digits" ->
              growth(old, now, "integer", 0) >= 0 && growth(old, now, "fraction", 0) >= 0;
          default -> false;
        };
  }

  /** Whether a field that is left out meets a constraint. It is read as null, zero or empty. */
  static boolean allowsMissing(JsonNode constraint, boolean isNullable) {
    String name = name(constraint);
    if (name.contains(".") || name.startsWith("Not")) {
      return false;
    }
    return isNullable
        || switch (name) {
          case "Valid", "Email", "PositiveOrZero", "NegativeOrZero", "AssertFalse" ->
              !constraint.has("regexp");
          case "Size" -> !constraint.has("min");
          case "Min" -> number(constraint, "value", 0).signum() <= 0;
          case "Max" -> number(constraint, "value", 0).signum() >= 0;
          default -> false;
        };
  }

  static String text(JsonNode constraint) {
    Map<String, Object> attributes = new TreeMap<>();
    constraint
        .properties()
        .forEach(each -> attributes.put(each.getKey(), each.getValue().asString("")));
    attributes.remove(Constraints.NAME);
    Object part = attributes.remove(Constraints.PART);
    return Attributes.text(name(constraint), attributes) + (part == null ? "" : " on " + part);
  }

  private static String name(JsonNode constraint) {
    return constraint.path(Constraints.NAME).asString("");
  }

  private static int growth(JsonNode old, JsonNode now, String attribute, int absent) {
    return number(now, attribute, absent).compareTo(number(old, attribute, absent));
  }

  private static BigDecimal number(JsonNode constraint, String attribute, int absent) {
    return constraint.has(attribute)
        ? new BigDecimal(constraint.get(attribute).asString())
        : BigDecimal.valueOf(absent);
  }
}
