package dev.podrpc.internal.targets;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A target's name in which {@code *} stands for any run of characters. */
public final class Glob {
  private final Pattern pattern;
  private final int literals;

  public Glob(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the pattern of a target is blank");
    }
    pattern =
        Pattern.compile(
            Arrays.stream(text.split("\\*+", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")),
            Pattern.DOTALL);
    literals = text.replace("*", "").length();
  }

  public boolean matches(String name) {
    return pattern.matcher(name).matches();
  }

  int literals() {
    return literals;
  }
}
