package dev.podrpc.internal.transport;

/**
 * Why a connection or a queue cannot be used.
 *
 * @param refused whether the broker said no, so that waiting will not help until someone acts
 */
public record BrokerProblem(String text, boolean refused) {
  public static final BrokerProblem CLOSED = new BrokerProblem("the runtime is closed", true);

  /** The same problem, with the name of what it concerns in front. */
  public BrokerProblem about(Object subject) {
    return new BrokerProblem(subject + ": " + text, refused);
  }
}
