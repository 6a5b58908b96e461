package dev.podrpc.benchmarks;

import java.util.List;

/** Draws the share of its capacity that a pod delivers, against the load that it is offered. */
final class GoodputChart {
  private static final int LEFT = 60;
  private static final int BOTTOM = 290;
  private static final int PER_LOAD = 100;
  private static final double PER_PERCENT = 2.4;

  private GoodputChart() {}

  static String svg(Results results) {
    StringBuilder svg =
        new StringBuilder(
            """
            <svg xmlns='http://www.w3.org/2000/svg' width='700' height='340' font-family='sans-serif' font-size='14'>
            <rect width='100%' height='100%' fill='white'/>
            <text x='10' y='24' font-weight='bold'>Successful calls, as a share of the pod's capacity</text>
            <text x='310' y='330' text-anchor='middle'>Offered load, as a multiple of capacity</text>
            """);
    for (int percent = 0; percent <= 100; percent += 25) {
      svg.append("<path d='M%d %dh%d' stroke='#ddd'/>\n".formatted(LEFT, y(percent), 5 * PER_LOAD));
      svg.append(
          "<text x='%d' y='%d' text-anchor='end'>%d%%</text>\n"
              .formatted(LEFT - 8, y(percent) + 5, percent));
    }
    for (int load = 0; load <= 5; load++) {
      svg.append(
          "<text x='%d' y='%d' text-anchor='middle'>%d</text>\n"
              .formatted(x(load), BOTTOM + 20, load));
    }
    line(svg, results, Overload.BASELINE, "#6b7580");
    line(svg, results, RoundTrips.PODRPC, "#1f6feb");
    return svg.append("</svg>\n").toString();
  }

  private static void line(StringBuilder svg, Results results, String setup, String colour) {
    StringBuilder points = new StringBuilder();
    int lastY = BOTTOM;
    for (double load : Overload.LOADS) {
      List<Double> samples = results.of(Overload.GOODPUT).get(Overload.subject(setup, load));
      if (samples != null) {
        lastY = y(Results.median(samples));
        points.append(" %d,%d".formatted(x(load), lastY));
        svg.append("<circle cx='%d' cy='%d' r='4' fill='%s'/>\n".formatted(x(load), lastY, colour));
      }
    }
    svg.append(
        "<polyline points='%s' stroke='%s' stroke-width='2' fill='none'/>\n"
            .formatted(points, colour));
    svg.append(
        "<text x='%d' y='%d' fill='%s'>%s</text>\n".formatted(x(5) + 12, lastY + 5, colour, setup));
  }

  private static int x(double load) {
    return LEFT + (int) Math.round(load * PER_LOAD);
  }

  private static int y(double percent) {
    return BOTTOM - (int) Math.round(percent * PER_PERCENT);
  }
}
