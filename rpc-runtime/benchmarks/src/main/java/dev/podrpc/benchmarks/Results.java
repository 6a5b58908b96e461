package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The samples of each measure, in the order in which they were first taken. */
final class Results {
  private final Map<List<String>, List<Double>> samples = new LinkedHashMap<>();

  void add(String measure, String subject, double value) {
    samples.computeIfAbsent(List.of(measure, subject), absent -> new ArrayList<>()).add(value);
    System.err.printf(Locale.ROOT, "%s, %s: %.1f%n", measure, subject, value);
  }

  /** The subjects of a measure, each with its samples in ascending order. */
  Map<String, List<Double>> of(String measure) {
    Map<String, List<Double>> bySubject = new LinkedHashMap<>();
    samples.forEach(
        (key, values) -> {
          if (key.get(0).equals(measure)) {
            bySubject.put(key.get(1), values.stream().sorted().toList());
          }
        });
    return bySubject;
  }

  double median(String measure, String subject) {
    return median(requireNonNull(of(measure).get(subject)));
  }

  static double median(List<Double> sorted) {
    return sorted.get(sorted.size() / 2);
  }

  String markdown() {
    StringBuilder table =
        new StringBuilder("| Measure | Of | Median | Lowest | Highest |\n|---|---|--:|--:|--:|\n");
    for (String measure : samples.keySet().stream().map(key -> key.get(0)).distinct().toList()) {
      of(measure)
          .forEach(
              (subject, sorted) ->
                  table.append(
                      "| %s | %s | %s | %s | %s |\n"
                          .formatted(
                              measure,
                              subject,
                              figure(median(sorted)),
                              figure(sorted.get(0)),
                              figure(sorted.get(sorted.size() - 1)))));
    }
    return table.toString();
  }

  static String figure(double value) {
    return String.format(
        Locale.ROOT, value < 100 && value != Math.rint(value) ? "%.1f" : "%,.0f", value);
  }
}
