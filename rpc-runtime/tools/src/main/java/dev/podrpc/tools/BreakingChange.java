package dev.podrpc.tools;

/**
 * A change that would break a fleet in which old and new processes run together.
 *
 * @param place the method, and the part of its request, reply or event
 */
record BreakingChange(String place, String reason, String safeWay) {
  @Override
  public String toString() {
    return place + ": " + reason + ". " + safeWay + ".";
  }
}
