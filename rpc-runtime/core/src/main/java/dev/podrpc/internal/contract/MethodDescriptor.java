package dev.podrpc.internal.contract;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the processor knew about one method of a contract.
 *
 * @param result the type of the result, or of each item if the method streams
 * @param unwrap the field of the reply that holds the result, or empty if the whole reply does
 * @param breakerKey the index of the parameter whose value selects the breaker, or {@link #NO_KEY}
 *     or {@link #METHOD_KEY}
 * @param maxStale how old a stale result may be, or zero if the method serves none
 * @param input the form in which it takes a stream
 * @param mayStartSilent whether the timeout is for the opening of its stream, and not the first
 *     item
 * @param key null if no key chooses its pod
 */
public record MethodDescriptor(
    ContractDescriptor contract,
    MethodName name,
    Route route,
    List<Param> params,
    Type result,
    String unwrap,
    Duration timeout,
    boolean idempotent,
    int breakerKey,
    Duration maxStale,
    boolean streams,
    Input input,
    boolean mayStartSilent,
    @Nullable Key key) {
  /** The parameter whose value chooses the pod. */
  public record Key(int index, KeyKind kind) {
    /** Throws {@link IllegalArgumentException} if the argument cannot be a key. */
    public String in(@Nullable Object[] arguments) {
      return KeyNames.check(arguments[index]);
    }
  }

  /** The method uses its queue's breaker. */
  public static final int NO_KEY = -1;

  /** The method has a breaker of its own. */
  public static final int METHOD_KEY = -2;

  /** Where an argument goes in a request. */
  public enum Place {
    HOST,
    PATH,
    QUERY,
    FIELD,
    BODY,
    /** Its items follow the request. The parameter's type is that of an item. */
    STREAM
  }

  /** The Java type of a method's stream parameter. */
  public enum Input {
    NONE,
    STREAM,
    PUBLISHER
  }

  /**
   * One parameter. {@code position} gives the order of the keys in a query.
   *
   * @param aliases other keys under which a pod takes the value
   */
  public record Param(
      Place place,
      String key,
      Type type,
      JsonInclude.Include include,
      int position,
      boolean required,
      List<String> aliases) {
    public Param(Place place, String key, Type type, JsonInclude.Include include, int position) {
      this(place, key, type, include, position, false, List.of());
    }

    public Param with(boolean required, List<String> aliases) {
      return new Param(place, key, type, include, position, required, aliases);
    }

    WireException missing() {
      return new WireException("field " + Text.quote(key) + " is required, and is missing");
    }
  }

  /** Generated code describes each method once, so identity is enough, and it is quick to hash. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** For a method of a contract of events. */
  public String eventType() {
    return route.segments().get(0);
  }

  public boolean takesStream() {
    return input != Input.NONE;
  }

  /** Whether it takes a stream, returns one, or both. */
  public boolean hasStream() {
    return streams || takesStream();
  }

  public boolean perPod() {
    return key != null ? key.kind().isSession() : indexesOf(Place.HOST).length > 0;
  }

  /** Whether its requests can come through the shared queue. */
  public boolean usesSharedQueue() {
    return !perPod() || (key != null && key.kind().usesSharedQueue());
  }

  /** Returns the indexes of the parameters that go in {@code place}. */
  public int[] indexesOf(Place place) {
    return IntStream.range(0, params.size()).filter(i -> params.get(i).place() == place).toArray();
  }
}
