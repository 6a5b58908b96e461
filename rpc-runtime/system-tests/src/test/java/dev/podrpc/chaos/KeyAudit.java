package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.chaos.KeyLog.Entry;
import dev.podrpc.chaos.KeyLog.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the pods' {@link KeyLog}s against the times at which a fault kept a pod away. */
final class KeyAudit {
  /** A pod that is away for no longer than this must keep its keys. */
  private static final long HARMLESS = SECONDS.toNanos(2);

  /** A pod has this long after a fault to reconnect, and to learn what it has lost. */
  private static final long NOTICE = SECONDS.toNanos(10);

  private record Absence(String pod, long from, long until, boolean frozen) {}

  private final List<Absence> absences = new ArrayList<>();
  private final List<String> violations = new ArrayList<>();
  private int handOvers;
  private int takeOvers;

  /** Notes that a pod has been frozen or cut off, from an instant until now. */
  void wasAway(String pod, long from, boolean frozen) {
    long now = System.nanoTime();
    if (now - from > HARMLESS) {
      absences.add(new Absence(pod, from, now, frozen));
    }
  }

  /** Takes each pod's log by its host id, and returns the figures. */
  String check(Map<String, Path> logs, List<String> livePods) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Map.Entry<String, Path> log : logs.entrySet()) {
      List<Entry> own = KeyLog.read(log.getKey(), log.getValue());
      entries.addAll(own);
      if (!livePods.contains(log.getKey())) {
        own.stream()
            .mapToLong(Entry::end)
            .max()
            .ifPresent(
                last -> absences.add(new Absence(log.getKey(), last, Long.MAX_VALUE, false)));
      }
    }
    entries.stream()
        .filter(entry -> !wasCaughtByAFreeze(entry))
        .sorted(Comparator.comparingLong(Entry::start))
        .collect(Collectors.groupingBy(Entry::key))
        .values()
        .forEach(
            history -> {
              checkOverlaps(history);
              checkMoves(history);
            });
    assertThat(violations.stream().limit(20)).as("absences: %s", absences).isEmpty();
    assertThat(handOvers).as("keys that moved after a release").isPositive();
    assertThat(takeOvers).as("keys that moved from a pod that was away").isPositive();
    return "keys: %s; %,d moved after a release, and %d from a pod that was away; a freeze caught %d handlers"
        .formatted(
            entries.stream()
                .collect(Collectors.groupingBy(Entry::event, TreeMap::new, Collectors.counting())),
            handOvers,
            takeOvers,
            entries.stream().filter(this::wasCaughtByAFreeze).count());
  }

  /** Such a handler may have started before the freeze, so it may overlap with the next owner. */
  private boolean wasCaughtByAFreeze(Entry entry) {
    return absencesOf(entry)
        .anyMatch(away -> away.frozen && entry.sentAt() < away.from && entry.end() > away.from);
  }

  private void checkOverlaps(List<Entry> history) {
    Map<String, Entry> lastToEnd = new HashMap<>();
    for (Entry entry : history) {
      if (entry.event() == Event.HANDLED || entry.event() == Event.CLAIMED) {
        lastToEnd.values().stream()
            .filter(other -> !other.pod().equals(entry.pod()) && other.end() > entry.start())
            .forEach(other -> violations.add(entry + " overlaps " + other));
      }
      if (entry.event() == Event.HANDLED) {
        lastToEnd.merge(entry.pod(), entry, (a, b) -> a.end() > b.end() ? a : b);
      }
    }
  }

  private void checkMoves(List<Entry> history) {
    Entry held = null;
    Entry release = null;
    for (Entry entry : history) {
      boolean byHolder = held != null && held.pod().equals(entry.pod());
      switch (entry.event()) {
        case LOST -> {
          if (absencesOf(entry)
              .noneMatch(
                  away -> away.from < entry.start() && entry.start() - NOTICE < away.until)) {
            violations.add(entry + " came while the pod was connected");
          }
        }
        case RELEASED -> release = byHolder ? entry : release;
        case CLAIMED, HANDLED -> {
          if (held != null && !byHolder) {
            checkMove(held, entry, release != null);
          }
          // A call that was made after the release shows that the same pod has the key again.
          if (!byHolder || (release != null && entry.sentAt() > release.end())) {
            release = null;
          }
          held = entry;
        }
      }
    }
  }

  private void checkMove(Entry last, Entry next, boolean wasReleased) {
    if (wasReleased) {
      handOvers++;
    } else if (absencesOf(last)
        .anyMatch(away -> away.from < next.start() && last.start() < away.until)) {
      takeOvers++;
    } else {
      violations.add(next + " took the key from a connected owner, after " + last);
    }
  }

  private Stream<Absence> absencesOf(Entry entry) {
    return absences.stream().filter(away -> away.pod.equals(entry.pod()));
  }
}
