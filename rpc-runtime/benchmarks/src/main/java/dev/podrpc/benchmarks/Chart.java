package dev.podrpc.benchmarks;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Draws one measure as bars of its medians, with whiskers from its lowest to its highest. */
final class Chart {
  private static final int LABELS = 190;
  private static final int BARS = 430;
  private static final int ROW = 36;

  private Chart() {}

  static String svg(String title, Map<String, List<Double>> bySubject) {
    double scale =
        BARS / bySubject.values().stream().mapToDouble(Collections::max).max().orElseThrow();
    StringBuilder svg = new StringBuilder();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='%d' font-family='sans-serif' font-size='14'>\n"
            .formatted(56 + ROW * bySubject.size()));
    svg.append(
        "<rect width='100%' height='100%' fill='white'/>\n<text x='10' y='24' font-weight='bold'>"
            + title
            + "</text>\n");
    int y = 44;
    for (Map.Entry<String, List<Double>> each : bySubject.entrySet()) {
      double median = Results.median(each.getValue());
      long lowest = LABELS + Math.round(Collections.min(each.getValue()) * scale);
      long highest = LABELS + Math.round(Collections.max(each.getValue()) * scale);
      String colour = each.getKey().equals(RoundTrips.PODRPC) ? "#1f6feb" : "#9aa4af";
      svg.append(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>\n"
              .formatted(LABELS - 10, y + 17, each.getKey()));
      svg.append(
          "<rect x='%d' y='%d' width='%d' height='24' fill='%s'/>\n"
              .formatted(LABELS, y, Math.round(median * scale), colour));
      svg.append(
          "<path d='M%d %dv10m0 -5H%dm0 -5v10' stroke='black' fill='none'/>\n"
              .formatted(lowest, y + 7, highest));
      svg.append(
          "<text x='%d' y='%d'>%s</text>\n".formatted(highest + 8, y + 17, Results.figure(median)));
      y += ROW;
    }
    return svg.append("</svg>\n").toString();
  }
}
