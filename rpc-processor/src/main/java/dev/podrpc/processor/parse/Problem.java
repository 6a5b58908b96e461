package dev.podrpc.processor.parse;

import java.util.Locale;

/** Every error that the processor reports. A constant's name gives its key, which never changes. */
public enum Problem {
  CONTRACT_NOT_INTERFACE("%s is not an interface. Put %s on an interface."),
  CONTRACT_GENERIC(
      "%s has type parameters, so its JSON types are unknown. Put %s on an interface that"
          + " extends it with real types."),
  CONTRACT_KIND_AMBIGUOUS(
      "%s has both @RpcService and @RpcEvents. Put the calls and the events in two interfaces."),
  CONTRACT_SEALED("%s is sealed, so its %s cannot implement it. Remove 'sealed'."),
  CONTRACT_TOO_LARGE("%s has more than %s, which is too many for a class file. %s."),
  PARENT_RAW("%s extends the raw type %s, so its JSON types are unknown. Give the type arguments."),
  RUNTIME_MISSING(
      "The code for %s needs dev.podrpc.RpcRuntime, which is not visible. Add the dependency"
          + " dev.podrpc:rpc-runtime and, in a named module, 'requires dev.podrpc'."),
  ANNOTATION_MISPLACED(
      "%s has @%s, but %s. Only the abstract methods of an interface are remote calls: move it to"
          + " one, or remove it."),

  QUEUE_INVALID("The queue of %s %s. Use a name such as \"billing.request\"."),
  POD_QUEUE_INVALID("The podQueue of %s %s. Use a template such as \"{queue}.{host}\"."),
  POD_QUEUE_TOO_LONG(
      "The podQueue of %s takes %s of a queue name's 255 bytes, which leaves no room for a host id"
          + " of %s. Shorten queue or podQueue."),

  HOST_ID_MISSING(
      "%s is per-pod, but no parameter names the pod. Add one, such as '@HostId String hostId' or"
          + " '@SessionKey String room'."),
  HOST_ID_DUPLICATE("%s is a second @HostId. A call goes to one pod, so keep one."),
  HOST_ID_TYPE("%s is a @HostId of type %s. Make it a String or a UUID."),
  HOST_ID_NULLABLE("%s is a @HostId, and no pod is named null. Remove @Nullable."),
  HOST_ID_NOT_PER_POD(
      "%s is a @HostId, but its method is not per-pod. Add @PerPod to the method, or remove"
          + " @HostId."),

  KEY_WITH_HOST_ID("%s is a %s, but its method also has a @HostId. Keep one, to choose the pod."),
  KEY_DUPLICATE("%s has %s, which is its method's second key. Keep one, to choose the pod."),
  KEY_TYPE("%s is a %s of type %s. Make it a String or a UUID."),
  KEY_NULLABLE("%s is a %s, and null cannot choose a pod. Remove @Nullable."),
  SESSION_KEY_NOT_PER_POD(
      "%s is a @SessionKey, but its method is not per-pod. Add @PerPod to the method, or remove"
          + " @SessionKey."),
  SESSION_ROUTE_DUPLICATE(
      "%s and %s both answer %s on the shared queue, where a method with create = true gets the"
          + " calls for new keys. Give one of them another @Rpc route."),
  POOL_KEY_PER_POD(
      "%s is a @PoolKey, which any pod of the pool answers, but its method is per-pod. Remove"
          + " @PerPod, or use @SessionKey."),
  POOL_KEY_WITH_BREAKER_KEY(
      "%s is a @PoolKey, and each pool already has a breaker of its own. Remove @BreakerKey."),

  EXCHANGE_INVALID("The exchange of %s %s. Use a name such as \"billing.event\"."),
  EVENT_TYPE_INVALID("The event type of %s %s. Use a name such as \"call_hangup\"."),
  EVENT_TYPE_DUPLICATE("%s and %s both have the event type '%s'. Give one another with @Event."),
  EVENT_RESULT(
      "%s has a result, but nothing answers an event. Return void or a CompletableFuture<Void>."),
  EVENT_STREAM(
      "%s is a stream, but an event is one message. Use a List, or an event for each item."),
  EVENT_OPTION("%s has @%s, which means nothing for an event. Remove it."),
  EVENT_IN_SERVICE(
      "%s has @Event, but %s is an @RpcService. Move the method to an @RpcEvents interface, or"
          + " remove @Event."),

  ROUTE_MALFORMED("The route of %s %s. Write it like \"GET /v1/calls/{id}?page_size&page_token\"."),
  ROUTE_RESERVED("%s has the route %s, which the runtime answers itself. Choose another."),
  ROUTE_DUPLICATE("%s and %s both answer %s on one queue. Give one of them another @Rpc route."),
  ROUTE_PARAMETER_MISSING("The route of %s names '%s', but no parameter has that name. %s"),
  PARAMETER_CONFLICT("%s is both %s and %s. A value goes in one place: use two parameters."),
  PARAMETER_NAMES_MISSING(
      "The parameter names of %s were not kept in its class file. Compile %s with -parameters, or"
          + " name each parameter with @JsonProperty."),
  WIRE_NAME_DUPLICATE("%s has the wire name '%s', as '%s' has. Rename one with @JsonProperty."),
  PATH_TYPE("%s cannot go in a path, as its type is %s. Use " + Problem.SCALARS + "."),
  PATH_NULLABLE("%s fills a path segment, which cannot be absent. Remove @Nullable."),
  QUERY_TYPE(
      "%s cannot go in a query, as its type is %s. Use "
          + Problem.SCALARS
          + ", or a List, Set or Collection of those."),
  BODY_DUPLICATE("%s is a second @Body. Keep one, or remove both to send them as fields."),
  BODY_WITH_FIELDS("%s has no place, as '%s' is the whole body. %s it into the body's type."),
  JACKSON_UNSUPPORTED("%s has %s, which has no effect there. %s."),

  JACKSON_2("%s uses %s, which has %s. The runtime uses Jackson 3, and would ignore it. %s."),
  KOTLIN_MODULE_MISSING(
      "%s is a suspend function, or has a Kotlin Flow. Add the dependency dev.podrpc:rpc-kotlin."),
  TYPE_NOT_JSON("%s uses %s, which cannot be JSON: it is %s. Use a record, a list or a scalar."),
  TYPE_INACCESSIBLE("%s uses %s, which code generated in its package cannot see. Make it public."),
  TYPE_UNRESOLVED(
      "%s uses %s, which was not found, and no processor generated it. Add it to the class path."),
  METHOD_GENERIC("%s has type parameters, so its JSON types are unknown. Use real types."),
  CHECKED_EXCEPTION(
      "%s declares the checked exception %s, which cannot cross the wire. Remove it, and throw"
          + " RpcStatusException."),
  INHERITANCE_AMBIGUOUS(
      "%s inherits both %s and %s, which differ. Declare the method again in the contract."),
  OVERRIDE_UNANNOTATED(
      "%s overrides %s, whose annotations are not inherited. Repeat them, or remove the override."),
  NAME_CLASH("%s clashes with %s. %s."),
  FILE_NOT_WRITTEN("The code for %s could not be written: %s."),

  TIMEOUT_INVALID("%s has timeoutMillis = %s. Use a value from 1 to 2147483647."),
  RESULT_MISSING("%s has %s, but returns nothing. Give it a result, or remove that."),
  STREAM_OPTION("%s has %s, which applies to one result and not to a stream. Remove it."),
  STREAM_MISSING(
      "%s has mayStartSilent, but returns no stream. Return a Stream or a Flow.Publisher, or remove that."),
  STREAM_DUPLICATE(
      "%s is a second stream parameter. Keep one, whose items can be of a sealed type."),
  STREAM_MISPLACED(
      "%s is a stream, whose items follow the request, so it cannot be %s. Use another parameter"
          + " for that."),
  STREAM_NULLABLE("%s is a stream, which cannot be null. Remove @Nullable, and pass an empty one."),
  STREAM_ITEM_UNKNOWN(
      "%s does not say what its items are, so a pod cannot read them. Give their type, as in"
          + " Stream<String>."),
  BREAKER_KEY_DUPLICATE("%s is a second @BreakerKey. Keep one: on the method or on a parameter."),
  BREAKER_KEY_TYPE("%s cannot name a breaker, as its type is %s. Use " + Problem.SCALARS + "."),
  STALE_NOT_IDEMPOTENT(
      "%s has @ServeStale, but is not idempotent. Make it a GET, set idempotent = true in @Rpc, or"
          + " remove @ServeStale."),
  STALE_WITH_STREAM(
      "%s has @ServeStale, but takes a stream, so no two calls are known to have the same"
          + " arguments. Remove @ServeStale."),
  STALE_AGE_INVALID("%s has maxAgeSeconds = %s. Use a value from 1 to 2147483647.");

  private static final String SCALARS =
      "a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue";

  private final String format;

  Problem(String format) {
    this.format = format;
  }

  /** The key that opens the message, such as {@code host-id-missing}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String message(Object... arguments) {
    return "[podrpc:" + key() + "] " + String.format(Locale.ROOT, format, arguments);
  }
}
