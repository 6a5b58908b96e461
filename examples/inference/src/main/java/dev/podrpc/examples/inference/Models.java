package dev.podrpc.examples.inference;

import dev.podrpc.RpcStatusException;

/** A stand-in for a model server, whose experimental version can be made to run out of memory. */
final class Models implements Inference {
  static final String STABLE = "v1";
  static final String EXPERIMENTAL = "v2-experimental";

  volatile boolean outOfMemory;

  @Override
  public Score score(String model, String text) {
    if (!model.equals(STABLE) && !model.equals(EXPERIMENTAL)) {
      throw new RpcStatusException(404, "MODEL_NOT_FOUND", "There is no such model.");
    }
    if (outOfMemory && model.equals(EXPERIMENTAL)) {
      throw new RpcStatusException(503, "GPU_OUT_OF_MEMORY", "The model does not fit.");
    }
    return new Score(
        model, text.chars().filter(Character::isLetter).count() / (text.length() + 1.0));
  }
}
