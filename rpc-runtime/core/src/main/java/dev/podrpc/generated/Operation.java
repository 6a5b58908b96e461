package dev.podrpc.generated;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.KeyKind;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodDescriptor.Param;
import dev.podrpc.internal.contract.MethodDescriptor.Place;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.Types;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes one method of a contract.
 *
 * @param <R> its result; for a method that returns a future, the future's value; for a stream, its
 *     item
 */
@SuppressWarnings("UnusedTypeParameter") // It ties the types of Stub and Binding to the method.
public final class Operation<R extends @Nullable Object> {
  private final MethodDescriptor descriptor;

  private Operation(MethodDescriptor descriptor) {
    this.descriptor = descriptor;
  }

  /** The type {@code raw<arguments...>}. */
  public static Type generic(Class<?> raw, Type... arguments) {
    return new Types.Generic(raw, List.of(arguments));
  }

  /** An array of a type that is generic or nullable, and so has no class literal. */
  public static Type arrayOf(Type component) {
    return new Types.Array(component);
  }

  /** A type that is marked {@code @Nullable}, whose null is not read as an empty value. */
  public static Type nullable(Type type) {
    return new Types.OrNull(type);
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden.
  public MethodDescriptor descriptor() {
    return descriptor;
  }

  /** Takes the method's parameters in their order, its options in any, and its result last. */
  public static final class Builder {
    private final ContractDescriptor contract;
    private final String name;
    private final Route route;
    private final List<Param> params = new ArrayList<>();
    private long timeoutMillis = Defaults.TIMEOUT_MILLIS;
    private boolean idempotent;
    private boolean mayStartSilent;
    private MethodDescriptor.Input input = MethodDescriptor.Input.NONE;
    private String unwrap = "";
    private int breakerKey = MethodDescriptor.NO_KEY;
    private long staleSeconds;
    private MethodDescriptor.@Nullable Key key;

    Builder(ContractDescriptor contract, String name, Route route) {
      this.contract = contract;
      this.name = name;
      this.route = route;
      this.idempotent = this.route.verb().equals("GET");
    }

    /** Adds the host id, which makes the method per-pod. */
    public Builder hostId(Class<?> type) {
      return add(Place.HOST, "host id", type, JsonInclude.Include.ALWAYS);
    }

    /** Adds the parameter that fills the route's {@code {variable}}. */
    public Builder path(String variable, Type type) {
      return add(Place.PATH, variable, type, JsonInclude.Include.ALWAYS);
    }

    /** Adds a query parameter. {@code position} is its key's place in the route's query, from 0. */
    public Builder query(int position, String key, Type type) {
      params.add(new Param(Place.QUERY, key, type, JsonInclude.Include.ALWAYS, position));
      return this;
    }

    /** Adds a field of the body. */
    public Builder field(String key, Type type) {
      return field(key, type, JsonInclude.Include.USE_DEFAULTS);
    }

    /** Adds a field of the body, which is left out as {@code include} says. */
    public Builder field(String key, Type type, JsonInclude.Include include) {
      return add(Place.FIELD, key, type, include);
    }

    /** Makes a request without the parameter that was added last a 400. */
    public Builder required() {
      Param last = params.remove(params.size() - 1);
      params.add(last.with(true, last.aliases()));
      return this;
    }

    /** Takes the parameter that was added last under these keys too. */
    public Builder aliases(String... keys) {
      Param last = params.remove(params.size() - 1);
      params.add(last.with(last.required(), List.of(keys)));
      return this;
    }

    /** Adds the parameter that is the whole body. */
    public Builder body(Type type) {
      return add(Place.BODY, "", type, JsonInclude.Include.ALWAYS);
    }

    /** Adds a parameter that is a {@link java.util.stream.Stream} of {@code item}. */
    public Builder streamOf(Type item) {
      input = MethodDescriptor.Input.STREAM;
      return add(Place.STREAM, "", item, JsonInclude.Include.ALWAYS);
    }

    /** Adds a parameter that is a {@link java.util.concurrent.Flow.Publisher} of {@code item}. */
    public Builder publisherOf(Type item) {
      input = MethodDescriptor.Input.PUBLISHER;
      return add(Place.STREAM, "", item, JsonInclude.Include.ALWAYS);
    }

    /** Sets the timeout, where it differs from the default of {@code @Rpc}. */
    public Builder timeoutMillis(long timeoutMillis) {
      this.timeoutMillis = timeoutMillis;
      return this;
    }

    /** Marks the method idempotent, as a {@code GET} is already. */
    public Builder idempotent() {
      this.idempotent = true;
      return this;
    }

    /** Has the timeout bound the opening of the method's stream, and not its first item. */
    public Builder mayStartSilent() {
      this.mayStartSilent = true;
      return this;
    }

    /** Names the field of the reply that is the result. */
    public Builder unwrap(String field) {
      this.unwrap = field;
      return this;
    }

    /** Gives the method a breaker of its own. */
    public Builder breakerPerMethod() {
      this.breakerKey = MethodDescriptor.METHOD_KEY;
      return this;
    }

    /** Gives each value of the parameter that was added last a breaker of its own. */
    public Builder breakerPerValue() {
      this.breakerKey = params.size() - 1;
      return this;
    }

    /** Sends each call to the pod that owns the value of the parameter that was added last. */
    public Builder sessionKey(boolean create) {
      return keyedBy(create ? KeyKind.SESSION_OR_NEW : KeyKind.SESSION);
    }

    /** Sends each call to the pool that the parameter that was added last names. */
    public Builder poolKey(boolean orAnyPod) {
      return keyedBy(orAnyPod ? KeyKind.POOL_OR_ANY : KeyKind.POOL);
    }

    /** Lets the method fall back on a result of at most this age. */
    public Builder serveStale(long maxAgeSeconds) {
      this.staleSeconds = maxAgeSeconds;
      return this;
    }

    /** Ends the description. {@code type} describes {@code R}: {@code void.class} for no result. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <R extends @Nullable Object> Operation<R> returns(Type type) {
      return end(type, false);
    }

    /** Ends the description of a method that streams. {@code item} describes {@code R}. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <R extends @Nullable Object> Operation<R> streams(Type item) {
      return end(item, true);
    }

    private <R extends @Nullable Object> Operation<R> end(Type type, boolean streams) {
      MethodDescriptor descriptor =
          new MethodDescriptor(
              contract,
              new MethodName(contract.name(), name),
              route,
              List.copyOf(params),
              type,
              unwrap,
              Duration.ofMillis(timeoutMillis),
              idempotent,
              breakerKey,
              Duration.ofSeconds(staleSeconds),
              streams,
              input,
              mayStartSilent,
              key);
      contract.add(descriptor);
      return new Operation<>(descriptor);
    }

    private Builder keyedBy(KeyKind kind) {
      key = new MethodDescriptor.Key(params.size() - 1, kind);
      return this;
    }

    private Builder add(Place place, String key, Type type, JsonInclude.Include include) {
      params.add(new Param(place, key, type, include, 0));
      return this;
    }
  }
}
