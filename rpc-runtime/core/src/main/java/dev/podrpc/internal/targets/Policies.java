package dev.podrpc.internal.targets;

import dev.podrpc.internal.breaker.Rules;
import dev.podrpc.internal.contract.Glob;
import java.util.List;
import java.util.Map;

/** Chooses a target's rules. */
public record Policies(Rules defaultRules, List<Map.Entry<Glob, Rules>> byPattern) {
  /** A keyed target takes what matches its queue, unless something matches it more closely. */
  Rules of(String target, String queue) {
    Map.Entry<Glob, Rules> best = Glob.best(byPattern, target, queue);
    return best == null ? defaultRules : best.getValue();
  }
}
