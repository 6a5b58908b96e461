package dev.podrpc.tools;

import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods of a queue over several searches, with a note on each that stands out. */
final class PodTable {
  /** A pod that is gone for good leaves the table after so many searches. */
  private static final int MAX_MISSED = 30;

  private static final long SLOW_FACTOR = 3;
  private static final long SLOW_MICROS = 20_000;
  private static final String LINE = "%-24s %-9s %6s %8s %7s %8s %7s %8s %8s %10s  %s";

  /** {@code report} is the pod's last. */
  record Row(PodReport report, int missed, boolean isSlow) {
    String state() {
      return missed > 0 ? "silent" : report.status();
    }
  }

  private List<Row> rows = List.of();

  List<Row> update(List<PodReport> reports) {
    Set<String> answered = reports.stream().map(PodReport::hostId).collect(Collectors.toSet());
    Stream<Row> silent =
        rows.stream()
            .filter(row -> !answered.contains(row.report().hostId()) && row.missed() < MAX_MISSED)
            .map(row -> new Row(row.report(), row.missed() + 1, false));
    long[] latencies =
        reports.stream().mapToLong(PodTable::latency).filter(each -> each > 0).sorted().toArray();
    long usual = latencies.length == 0 ? 0 : latencies[(latencies.length - 1) / 2];
    long slowAbove = Math.max(SLOW_FACTOR * usual, usual + SLOW_MICROS);
    rows =
        Stream.concat(
                reports.stream().map(pod -> new Row(pod, 0, latency(pod) > slowAbove)), silent)
            .sorted(Comparator.comparing(row -> row.report().hostId()))
            .toList();
    return rows;
  }

  static String heading() {
    return LINE.formatted(
            "POD",
            "STATE",
            "LOAD",
            "HANDLERS",
            "STREAMS",
            "SESSIONS",
            "REFUSED",
            "P50 MS",
            "P99 MS",
            "LONGEST MS",
            "")
        .stripTrailing();
  }

  static String line(Row row) {
    PodReport pod = row.report();
    PodReport.Load load = row.missed() > 0 ? null : pod.load();
    List<Object> cells =
        new ArrayList<>(
            List.of(
                pod.hostId().isEmpty() ? "-" : Text.oneLine(pod.hostId()),
                Text.oneLine(row.state())));
    cells.addAll(
        load == null
            ? Collections.nCopies(8, "-")
            : List.of(
                String.format(Locale.ROOT, "%.2f", load.level()),
                String.valueOf(load.handlers()),
                String.valueOf(load.streams()),
                String.valueOf(pod.keyCount()),
                String.valueOf(load.refusals()),
                millis(load.p50()),
                millis(load.p99()),
                millis(load.longestRunning())));
    cells.add(row.missed() > 0 ? "<- does not answer" : row.isSlow() ? "<- slow" : "");
    return LINE.formatted(cells.toArray()).stripTrailing();
  }

  /** Handlers that hang have no results. One long call among quick ones is not a slow pod. */
  private static long latency(PodReport pod) {
    PodReport.Load load = pod.load();
    return load == null ? 0 : load.p50() > 0 ? load.p50() : load.longestRunning();
  }

  private static String millis(long micros) {
    return String.format(Locale.ROOT, "%.1f", micros / 1000.0);
  }
}
