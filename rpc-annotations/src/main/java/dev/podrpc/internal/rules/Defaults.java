package dev.podrpc.internal.rules;

/** The default values of annotations, for the code that has to know them. */
public final class Defaults {
  /** How long a caller waits for a reply. Generated code leaves this value out, so it is fixed. */
  public static final long TIMEOUT_MILLIS = 3000;

  /** The template for the name of a pod's own queue. */
  public static final String POD_QUEUE = "{queue}.{host}";

  private Defaults() {}
}
