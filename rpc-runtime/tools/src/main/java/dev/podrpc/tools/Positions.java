package dev.podrpc.tools;

import java.util.List;

/** Compares lists whose values are told apart on the wire only by their positions. */
final class Positions {
  private Positions() {}

  /** Reports each name that has moved. A name that is replaced where it stands is only renamed. */
  static void compare(
      String prefix, List<String> old, List<String> now, List<BreakingChange> changes) {
    for (int i = 0; i < old.size(); i++) {
      int position = now.indexOf(old.get(i));
      if (position >= 0 && position != i) {
        changes.add(
            new BreakingChange(
                prefix + old.get(i),
                "it moved from position "
                    + (i + 1)
                    + " to "
                    + (position + 1)
                    + ", so the other side takes it for another value",
                "Keep the old order, or add a new method with the new one"));
      }
    }
  }
}
