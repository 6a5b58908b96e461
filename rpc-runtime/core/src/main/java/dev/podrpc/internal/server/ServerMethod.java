package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.transport.ServerExchange;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One method of a contract, as one pod serves it.
 *
 * @param hostArgument what the handler is passed as its host id, or null if it takes none
 * @param refusal why the method's requests are refused, or null if they are not
 * @param maxConcurrency how many of its handlers may run at once, or zero for no limit of its own
 * @param places has a permit for each further handler within that limit, on whichever queue
 * @param placement null if no key chooses its pod
 * @param gate the conditions of {@code acceptWhile}
 * @param typical how long the handler usually takes
 * @param queued records how long each request waited before its handler started
 */
record ServerMethod(
    MethodDescriptor descriptor,
    MethodCodec codec,
    BoundMethod.Handler handler,
    @Nullable Object hostArgument,
    @Nullable String refusal,
    int maxConcurrency,
    Semaphore places,
    @Nullable Placement placement,
    StartGate gate,
    TypicalDuration typical,
    LongConsumer queued)
    implements Router.Destination {
  /** A pod can take many such calls at once without unbalancing a fleet. */
  private static final long QUICK_NANOS = MILLISECONDS.toNanos(2);

  /** The last point until which its calls hold a place. */
  Holds.Until lastHold() {
    if (descriptor.hasStream()) {
      return Holds.Until.WORK_STOPS;
    }
    return maxConcurrency > 0 ? Holds.Until.WORK_IS_GIVEN_UP : Holds.Until.CALL_ENDS;
  }

  /** See {@link ServerExchange#moveAside}. A method that can be held back by itself has its own. */
  String line() {
    return maxConcurrency > 0 || descriptor.hasStream() || gate.hasConditions() || createsKeys()
        ? descriptor.route().toString()
        : ServerExchange.GENERAL_LINE;
  }

  boolean isQuick() {
    return typical.nanos() > 0
        && typical.nanos() < QUICK_NANOS
        && maxConcurrency == 0
        && !gate.hasConditions()
        && !createsKeys();
  }

  /** How near it is to its {@code maxConcurrency} or to {@code maxKeys}, from 0 to 1. */
  double shareOfLimits() {
    return Math.max(
        maxConcurrency == 0 ? 0 : 1 - (double) places.availablePermits() / maxConcurrency,
        placement == null ? 0 : (double) placement.keys().count() / placement.keys().limit());
  }

  /** False while it would create a key, and the pod has all the keys that it may. */
  boolean hasRoomForKey() {
    return placement == null || placement.hasRoom();
  }

  private boolean createsKeys() {
    return placement != null && placement.createsKeys();
  }
}
