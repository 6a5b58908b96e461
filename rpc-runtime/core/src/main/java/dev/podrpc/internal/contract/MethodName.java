package dev.podrpc.internal.contract;

/**
 * The name under which a call appears in errors, metrics and traces. Names come from the program's
 * code and never from a request, so their number is bounded.
 *
 * @param full both parts, as in {@code PipecatV1.get}
 */
public record MethodName(String contract, String method, String full) {
  public MethodName(String contract, String method) {
    this(contract, method, contract + "." + method);
  }
}
