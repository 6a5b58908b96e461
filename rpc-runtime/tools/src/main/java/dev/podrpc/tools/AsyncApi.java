package dev.podrpc.tools;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodDescriptor.Param;
import dev.podrpc.internal.contract.MethodDescriptor.Place;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Framing;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.ValueCodec;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes one AsyncAPI 3 document, with an operation for each method. */
final class AsyncApi {
  private static final String ERROR = "podrpc.error";
  private static final String CBOR_ERROR = "podrpc.error.cbor";
  private static final String POOL_KEY =
      "The key of a pool. Any character but an ASCII letter, a digit, - and _ is escaped, and a long"
          + " key is replaced by its hash.";
  private static final String IN_CBOR =
      "The schema shows this message as JSON, which a pod takes too. In CBOR, a string of the"
          + " format \"byte\" is a byte string, and a number that is not finite stays a number.";

  private enum QueueKind {
    SHARED,
    POD,
    POOL
  }

  private final JsonMapper mapper;
  private final JsonSchemas schemas;
  private final ObjectNode channels = JsonSchemas.node();
  private final ObjectNode operations = JsonSchemas.node();
  private final ObjectNode errors = JsonSchemas.node();

  private AsyncApi(JsonMapper mapper) {
    this.mapper = mapper;
    schemas = new JsonSchemas(mapper);
  }

  static ObjectNode describe(List<Class<?>> contracts, JsonMapper mapper) {
    return new AsyncApi(mapper).document(contracts);
  }

  private ObjectNode document(List<Class<?>> contracts) {
    Set<String> names = new LinkedHashSet<>();
    for (Class<?> type : contracts) {
      ContractDescriptor contract = Contracts.describe(type);
      String name = Keywords.unique(contract.name(), names);
      names.add(name);
      contract.methods().stream()
          .sorted(Comparator.comparing(method -> method.name().method() + " " + method.route()))
          .forEach(
              method -> addOperation(name, method, Constraints.declarations(type, method, mapper)));
    }
    ObjectNode document =
        JsonSchemas.node().put("asyncapi", "3.0.0").put(Keywords.REVISION, Document.REVISION);
    document.putObject("info").put("title", String.join(", ", names)).put("version", "1");
    document
        .put("defaultContentType", "application/json")
        .set("channels", channels)
        .set("operations", operations);
    document.putObject("components").putObject("schemas").setAll(schemas.components());
    document.withObjectProperty("components").set("messages", errors);
    return document;
  }

  private void addOperation(String contract, MethodDescriptor method, List<Method> declarations) {
    String id =
        Keywords.unique(contract + "." + method.name().method(), operations.propertyNames());
    if (method.contract().isEvents()) {
      addEvent(contract, id, method, declarations);
    } else {
      addCall(contract, id, method, declarations);
    }
  }

  private void addEvent(
      String contract, String id, MethodDescriptor method, List<Method> declarations) {
    String exchange = method.contract().queues().shared();
    if (!channels.has(contract)) {
      channels.set(contract, EventSchemas.channel(exchange));
    }
    channels
        .withObjectProperty(contract)
        .withObjectProperty("messages")
        .set(id, EventSchemas.message(method.eventType(), data(method, declarations)));
    ObjectNode operation =
        operations.putObject(id).put("action", "send").put("summary", method.eventType());
    refer(operation, contract, List.of(id));
    Constraints.addMethod(
        operation
            .putObject(Keywords.METHOD)
            .put("exchange", exchange)
            .put("event", method.eventType()),
        declarations);
  }

  private void addCall(
      String contract, String id, MethodDescriptor method, List<Method> declarations) {
    MethodDescriptor.Key key = method.key();
    QueueKind home =
        method.perPod() ? QueueKind.POD : key != null ? QueueKind.POOL : QueueKind.SHARED;
    String channel = addRequest(contract, home, id, method, declarations);
    if (key != null && key.kind().usesSharedQueue()) {
      addRequest(contract, QueueKind.SHARED, id, method, declarations);
    }
    QueueNames queues = method.contract().queues();
    String queue = method.perPod() ? queues.pod("{host}") : queues.shared();
    String replies = Keywords.unique(id + ".replies", channels.propertyNames());
    ObjectNode replyChannel = replyChannel(id, method);
    channels.set(replies, replyChannel);

    ObjectNode operation =
        operations.putObject(id).put("action", "receive").put("summary", method.route().toString());
    refer(operation, channel, List.of(id));
    refer(operation.putObject("reply"), replies, replyChannel.get("messages").propertyNames());
    ObjectNode call = operation.putObject(Keywords.METHOD);
    call.put("queue", queue)
        .put("perPod", method.perPod())
        .put("verb", method.route().verb())
        .put("path", method.route().path())
        .put("timeoutMillis", method.timeout().toMillis())
        .put("idempotent", method.idempotent())
        .put("stream", method.streams())
        .set("pathValues", object(method, declarations, Place.PATH))
        .set("query", object(method, declarations, Place.QUERY));
    if (key != null) {
      call.set("key", RoutingKeys.describe(method, key));
    }
    if (method.mayStartSilent()) {
      call.put("mayStartSilent", true);
    }
    if (isCbor(method)) {
      call.put("encoding", "CBOR");
    }
    for (int index : method.indexesOf(Place.STREAM)) {
      ObjectNode item = schemas.of(ValueCodec.of(mapper, method.params().get(index).type()));
      Constraints.addItem(item, declarations, index);
      call.putObject("input").put("$ref", addInputChannel(id, method, item));
    }
    Constraints.addMethod(call, declarations);
    for (int index : method.indexesOf(Place.HOST)) {
      Constraints.addParameter(call, declarations, index, "the host id");
    }
  }

  /** Adds a method's request to the channel of a queue, and returns that channel's name. */
  private String addRequest(
      String contract,
      QueueKind kind,
      String id,
      MethodDescriptor method,
      List<Method> declarations) {
    String channel =
        contract + (kind == QueueKind.SHARED ? "" : "." + kind.name().toLowerCase(Locale.ROOT));
    if (!channels.has(channel)) {
      channels.set(channel, channel(method.contract().queues(), kind));
    }
    channels
        .withObjectProperty(channel)
        .withObjectProperty("messages")
        .set(id, message(method, request(method, kind, declarations)));
    return channel;
  }

  /**
   * A message must match only one of its channel's, and the replies of two methods can look alike.
   */
  private ObjectNode replyChannel(String id, MethodDescriptor method) {
    ObjectNode channel =
        JsonSchemas.node()
            .putNull("address")
            .put(
                "description",
                "The queue that a request names in reply_to. A reply has its request's correlation_id.");
    ObjectNode messages = channel.putObject("messages");
    messages.set(id + ".reply", message(method, reply(method)));
    if (!errors.has(ERROR)) {
      errors.set(ERROR, errorMessage());
    }
    if (isCbor(method)) {
      errors.set(CBOR_ERROR, errorMessage().put("contentType", Framing.mediaType(Encoding.CBOR)));
    }
    messages
        .putObject(ERROR)
        .put("$ref", "#/components/messages/" + (isCbor(method) ? CBOR_ERROR : ERROR));
    if (method.takesStream()) {
      messages.set(id + ".credit", message(method, StreamParts.credit()));
    }
    if (method.takesStream() && !method.streams()) {
      messages.set(id + ".progress", message(method, StreamParts.progress()));
    }
    return channel;
  }

  /** Returns the reference to the channel's one message. */
  private String addInputChannel(String id, MethodDescriptor method, ObjectNode item) {
    String name = Keywords.unique(id + ".input", channels.propertyNames());
    channels
        .putObject(name)
        .putNull("address")
        .put(
            "description",
            "The queue that the pod's parts name in control. The caller sends its items there, in messages of the type podrpc.items, as far as it has credit.")
        .putObject("messages")
        .set(id + ".items", message(method, StreamParts.fromCaller(item)));
    return "#/channels/" + name + "/messages/" + id + ".items";
  }

  private static ObjectNode message(MethodDescriptor method, ObjectNode payload) {
    ObjectNode message = JsonSchemas.node();
    if (isCbor(method)) {
      message.put("contentType", Framing.mediaType(Encoding.CBOR)).put("description", IN_CBOR);
    }
    return message.set("payload", payload);
  }

  private static boolean isCbor(MethodDescriptor method) {
    return method.contract().encoding() == Encoding.CBOR;
  }

  private static void refer(ObjectNode from, String channel, Collection<String> messages) {
    from.putObject("channel").put("$ref", "#/channels/" + channel);
    for (String message : messages) {
      from.withArrayProperty("messages")
          .addObject()
          .put("$ref", "#/channels/" + channel + "/messages/" + message);
    }
  }

  private static ObjectNode channel(QueueNames queues, QueueKind kind) {
    String queue =
        switch (kind) {
          case SHARED -> queues.shared();
          case POD -> queues.pod("{host}");
          case POOL -> queues.shared() + ".podrpc-pool.{key}";
        };
    String parameter = kind == QueueKind.POOL ? "key" : "host";
    // AsyncAPI gives these characters a meaning in an address. The operation names the queue in any
    // case.
    boolean isAddress = !queue.replaceFirst("\\{" + parameter + "}", "").matches("(?s).*[?#{}].*");
    ObjectNode channel = JsonSchemas.node().put("address", isAddress ? queue : null);
    if (kind != QueueKind.SHARED && isAddress) {
      channel
          .putObject("parameters")
          .putObject(parameter)
          .put("description", kind == QueueKind.POD ? "The host id of one pod." : POOL_KEY);
    }
    ObjectNode binding =
        channel
            .putObject("bindings")
            .putObject("amqp")
            .put("is", "queue")
            .putObject("queue")
            .put("name", queue);
    if (kind != QueueKind.POOL) {
      binding.put("durable", kind == QueueKind.SHARED);
    }
    binding.put("exclusive", kind == QueueKind.POD).put("autoDelete", kind != QueueKind.SHARED);
    return channel;
  }

  private ObjectNode request(MethodDescriptor method, QueueKind kind, List<Method> declarations) {
    List<Route> siblings =
        method.contract().methods().stream()
            .filter(each -> kind == QueueKind.POD ? each.perPod() : each.usesSharedQueue())
            .map(MethodDescriptor::route)
            .toList();
    ObjectNode envelope = envelope();
    JsonSchemas.addField(envelope, "uri", UriSchemas.of(method.route(), siblings), true, List.of());
    JsonSchemas.addField(
        envelope, "method", text().put("const", method.route().verb()), true, List.of());
    envelope.withObjectProperty("properties").set("publisher", text()).set("request_id", text());
    JsonSchemas.addField(envelope, "data", data(method, declarations), false, List.of());
    return envelope;
  }

  private ObjectNode data(MethodDescriptor method, List<Method> declarations) {
    int[] body = method.indexesOf(Place.BODY);
    return body.length > 0
        ? parameter(method, declarations, body[0])
        : object(method, declarations, Place.FIELD);
  }

  private ObjectNode reply(MethodDescriptor method) {
    ValueCodec result = ValueCodec.of(mapper, method.result());
    if (method.streams()) {
      return StreamParts.fromPod(schemas.of(result));
    }
    ObjectNode envelope = envelope();
    ObjectNode status = status(200, 299);
    if (method.takesStream()) {
      status.putObject("not").put("const", StreamPart.STATUS);
    }
    JsonSchemas.addField(envelope, "status_code", status, true, List.of());
    ObjectNode data = JsonSchemas.node().put("type", "object");
    if (!method.unwrap().isEmpty()) {
      JsonSchemas.addField(data, method.unwrap(), schemas.of(result), false, List.of());
    } else if (!result.type().hasRawClass(void.class) && !result.type().hasRawClass(Void.class)) {
      data = schemas.of(result);
    }
    JsonSchemas.addField(envelope, "data", data, false, List.of());
    return envelope;
  }

  private static ObjectNode errorMessage() {
    ObjectNode data = JsonSchemas.node().put("type", "object");
    data.putObject("properties")
        .set("status", text())
        .set("reason", text())
        .set("domain", text())
        .set("message", text())
        .putObject("details")
        .put("type", "array");
    ObjectNode envelope = envelope();
    JsonSchemas.addField(envelope, "status_code", status(300, 599), true, List.of());
    JsonSchemas.addField(envelope, "data", data, false, List.of());
    String own =
        Stream.of(ErrorReason.values())
            .map(each -> each.statusCode() + " " + each)
            .collect(Collectors.joining(", "));
    return JsonSchemas.node()
        .put(
            "description",
            "A handler chooses its own status and reason. The runtime sends " + own + ".")
        .set("payload", envelope);
  }

  /** The parameters that go in one place, as the fields of an object. */
  private ObjectNode object(MethodDescriptor method, List<Method> declarations, Place place) {
    ObjectNode object = JsonSchemas.node().put("type", "object");
    if (place == Place.FIELD
        && mapper.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)) {
      object.put(Keywords.REFUSES_UNKNOWN, true);
    }
    for (int index : method.indexesOf(place)) {
      Param param = method.params().get(index);
      JsonSchemas.addField(
          object,
          param.key(),
          parameter(method, declarations, index),
          param.required(),
          param.aliases());
    }
    return object;
  }

  private ObjectNode parameter(MethodDescriptor method, List<Method> declarations, int index) {
    Param param = method.params().get(index);
    ObjectNode schema = schemas.of(ValueCodec.of(mapper, param.type()));
    if (param.place() == Place.FIELD) {
      Encodings.addInclusion(schema, param.include());
    }
    Constraints.addParameter(schema, declarations, index, "");
    return schema;
  }

  private static ObjectNode envelope() {
    ObjectNode envelope = JsonSchemas.node().put("type", "object");
    JsonSchemas.addField(envelope, "data_type", text(), false, List.of());
    return envelope;
  }

  private static ObjectNode status(int lowest, int highest) {
    return JsonSchemas.node().put("type", "integer").put("minimum", lowest).put("maximum", highest);
  }

  private static ObjectNode text() {
    return JsonSchemas.node().put("type", "string");
  }
}
