package dev.podrpc.internal.rules;

import java.util.ArrayList;
import java.util.List;

/** The classes that the processor writes for a contract, and how they are named. */
public enum GeneratedClass {
  CLIENT("Client"),
  SERVER("Server"),
  PUBLISHER("Publisher"),
  SUBSCRIBER("Subscriber"),
  DESCRIPTORS("_Contract");

  private final String suffix;

  GeneratedClass(String suffix) {
    this.suffix = suffix;
  }

  /**
   * Returns the simple name of this class for a contract.
   *
   * @param contractNames the simple names of the classes around the contract, outermost first, and
   *     then the contract's own
   */
  public String simpleName(List<String> contractNames) {
    return String.join("_", contractNames) + suffix;
  }

  /** Returns the name under which this class can be loaded for a compiled contract. */
  public String binaryName(Class<?> contract) {
    List<String> names = new ArrayList<>();
    for (Class<?> type = contract; type != null; type = type.getEnclosingClass()) {
      names.add(0, type.getSimpleName());
    }
    String packageName = contract.getPackageName();
    return (packageName.isEmpty() ? "" : packageName + ".") + simpleName(names);
  }
}
