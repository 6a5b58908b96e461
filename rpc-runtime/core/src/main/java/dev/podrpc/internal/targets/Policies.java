package dev.podrpc.internal.targets;

import dev.podrpc.internal.breaker.Rules;
import java.util.List;
import java.util.Map;

/** Chooses a target's rules. Of patterns that are equally specific, the one given last wins. */
public record Policies(Rules defaultRules, List<Map.Entry<Glob, Rules>> byPattern) {
  /** A keyed target takes what matches its queue, unless something matches it more closely. */
  Rules of(String target, String queue) {
    Rules best = defaultRules;
    int mostLiterals = -1;
    for (Map.Entry<Glob, Rules> entry : byPattern) {
      Glob glob = entry.getKey();
      if (glob.literals() >= mostLiterals && (glob.matches(target) || glob.matches(queue))) {
        best = entry.getValue();
        mostLiterals = glob.literals();
      }
    }
    return best;
  }
}
