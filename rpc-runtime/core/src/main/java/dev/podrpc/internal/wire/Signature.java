package dev.podrpc.internal.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * All that the processor knew of one method.
 *
 * @param breakerKey the index of the parameter that keys the breaker, or one of the two constants
 * @param maxStale zero unless stale results may be served
 */
public record Signature(
    Service service,
    String method,
    Route route,
    List<Param> params,
    Type result,
    String unwrap,
    Duration timeout,
    boolean idempotent,
    int breakerKey,
    Duration maxStale) {
  public static final int NO_KEY = -1;
  public static final int METHOD_KEY = -2;

  /** Where an argument travels. */
  public enum Place {
    HOST,
    PATH,
    QUERY,
    FIELD,
    BODY
  }

  /** One parameter. {@code position} orders the keys of a query. */
  public record Param(
      Place place, String key, Type type, JsonInclude.Include include, int position) {}

  /** As errors show it: {@code PipecatV1.get}. */
  public String name() {
    return service.name() + "." + method;
  }

  public boolean perPod() {
    return indexesOf(Place.HOST).length > 0;
  }

  /** The indexes of the parameters that travel in {@code place}. */
  public int[] indexesOf(Place place) {
    return IntStream.range(0, params.size()).filter(i -> params.get(i).place() == place).toArray();
  }
}
