package dev.podrpc.internal.contract;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The name of a target or a method, in which {@code *} stands for any run of characters. */
public final class Glob {
  private final String text;
  private final Pattern pattern;
  private final int literals;
  private final boolean exact;

  public Glob(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the pattern is blank");
    }
    this.text = text;
    pattern =
        Pattern.compile(
            Arrays.stream(text.split("\\*+", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")),
            Pattern.DOTALL);
    literals = text.replace("*", "").length();
    exact = literals == text.length();
  }

  public boolean matches(String name) {
    return pattern.matcher(name).matches();
  }

  @Override
  public String toString() {
    return text;
  }

  boolean isExact() {
    return exact;
  }

  /**
   * The entry that matches either name with the most literal characters. Of equals, the last wins.
   */
  public static <T> Map.@Nullable Entry<Glob, T> best(
      List<Map.Entry<Glob, T>> entries, String name, String otherName) {
    Map.Entry<Glob, T> best = null;
    for (Map.Entry<Glob, T> entry : entries) {
      Glob glob = entry.getKey();
      if ((best == null || glob.literals >= best.getKey().literals)
          && (glob.matches(name) || glob.matches(otherName))) {
        best = entry;
      }
    }
    return best;
  }
}
