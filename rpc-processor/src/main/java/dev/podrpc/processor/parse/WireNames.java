package dev.podrpc.processor.parse;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** How Java's names are spelt on the wire, and which one a misspelt name may have meant. */
final class WireNames {
  private WireNames() {}

  /** Gives what Jackson's {@code SNAKE_CASE} does, so parameters and record components agree. */
  static String snakeCase(String javaName) {
    String name =
        javaName.length() > 1 && javaName.startsWith("_") ? javaName.substring(1) : javaName;
    StringBuilder snake = new StringBuilder();
    char previous = '_';
    for (int i = 0; i < name.length(); i++) {
      char letter = name.charAt(i);
      boolean upper = Character.isUpperCase(letter);
      if (upper && previous != '_' && !Character.isUpperCase(previous)) {
        snake.append('_');
      }
      snake.append(upper ? Character.toLowerCase(letter) : letter);
      previous = letter;
    }
    return snake.toString();
  }

  static Optional<String> nearest(String name, Collection<String> candidates) {
    return candidates.stream()
        .min(Comparator.comparingInt(candidate -> distance(plain(name), plain(candidate))));
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** Levenshtein's distance, one row of its table at a time. */
  private static int distance(String from, String to) {
    int[] above = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int[] row = new int[above.length];
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replace, 1 + Math.min(row[j], above[j + 1]));
      }
      above = row;
    }
    return above[to.length()];
  }
}
