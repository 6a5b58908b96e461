package dev.podrpc.annotation;

/** How a contract's callers write their messages. The Java values are the same in each. */
public enum Encoding {
  /** Every pod reads it, including those written in Go. Bytes travel as base64. */
  JSON,

  /**
   * A binary form of the same data, in which bytes and floating-point numbers are much cheaper.
   * Pods read it from podrpc 0.3 on.
   */
  CBOR
}
