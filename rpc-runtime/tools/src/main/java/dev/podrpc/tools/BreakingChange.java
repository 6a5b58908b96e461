package dev.podrpc.tools;

/**
 * A change that would break a fleet in which old and new callers and pods run together.
 *
 * @param place the method, and the part of its request or reply
 */
record BreakingChange(String place, String reason, String safeWay) {
  @Override
  public String toString() {
    return place + ": " + reason + ". " + safeWay + ".";
  }
}
