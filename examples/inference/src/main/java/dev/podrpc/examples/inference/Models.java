package dev.podrpc.examples.inference;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcPools;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** A stand-in for a model server, whose experimental version can be made to run out of memory. */
final class Models implements Inference {
  static final String STABLE = "v1";
  static final String EXPERIMENTAL = "v2-experimental";

  static final int MAX_LENGTH = 1000;

  /** The model's own exception, which knows nothing of podrpc. */
  static final class TextTooLong extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  volatile boolean outOfMemory;

  // snippet:load
  private final Map<String, IntPredicate> loaded = new ConcurrentHashMap<>();
  private final RpcPools pools;

  Models(RpcRuntime runtime) {
    pools = runtime.pools(Inference.class);
  }

  /** Loads a model on its first use. From then on, calls for it come to this pod. */
  IntPredicate load(String model) {
    return loaded.computeIfAbsent(
        model,
        name -> {
          IntPredicate weights = read(name);
          pools.join(name);
          return weights;
        });
  }

  // end:load

  /** Each model says which characters count towards a score. */
  private static IntPredicate read(String model) {
    return switch (model) {
      case STABLE -> Character::isLetter;
      case EXPERIMENTAL -> Character::isLetterOrDigit;
      default -> throw new RpcStatusException(404, "MODEL_NOT_FOUND", "There is no such model.");
    };
  }

  @Override
  public Score score(String model, String text) {
    IntPredicate counts = load(model);
    if (outOfMemory && model.equals(EXPERIMENTAL)) {
      throw new RpcStatusException(503, "GPU_OUT_OF_MEMORY", "The model does not fit.");
    }
    if (text.length() > MAX_LENGTH) {
      throw new TextTooLong();
    }
    // snippet:stop
    RpcContext context = RpcContext.current();
    int counted = 0;
    for (int i = 0; i < text.length(); i++) {
      if (context.isCancelled()) {
        throw new CancellationException("nobody waits for this score");
      }
      counted += counts.test(text.charAt(i)) ? 1 : 0;
    }
    // end:stop
    return new Score(model, counted / (text.length() + 1.0));
  }
}
