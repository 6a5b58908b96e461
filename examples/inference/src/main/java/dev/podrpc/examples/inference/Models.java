package dev.podrpc.examples.inference;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcStatusException;
import java.util.concurrent.CancellationException;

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

  @Override
  public Score score(String model, String text) {
    if (!model.equals(STABLE) && !model.equals(EXPERIMENTAL)) {
      throw new RpcStatusException(404, "MODEL_NOT_FOUND", "There is no such model.");
    }
    if (outOfMemory && model.equals(EXPERIMENTAL)) {
      throw new RpcStatusException(503, "GPU_OUT_OF_MEMORY", "The model does not fit.");
    }
    if (text.length() > MAX_LENGTH) {
      throw new TextTooLong();
    }
    // snippet:stop
    RpcContext context = RpcContext.current();
    int letters = 0;
    for (int i = 0; i < text.length(); i++) {
      if (context.isCancelled()) {
        throw new CancellationException("nobody waits for this score");
      }
      letters += Character.isLetter(text.charAt(i)) ? 1 : 0;
    }
    // end:stop
    return new Score(model, letters / (text.length() + 1.0));
  }
}
