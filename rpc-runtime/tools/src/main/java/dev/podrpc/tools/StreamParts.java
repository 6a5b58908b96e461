package dev.podrpc.tools;

import dev.podrpc.internal.wire.StreamPart;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The schemas of the messages that carry a stream. */
final class StreamParts {
  private StreamParts() {}

  /** A part of a stream that a pod returns. */
  static ObjectNode fromPod(ObjectNode item) {
    return envelope(withItems(ofPod(), item));
  }

  /** A part of a stream that a caller sends. */
  static ObjectNode fromCaller(ObjectNode item) {
    return envelope(withItems(typed("object"), item));
  }

  /** A pod's credit for the caller's items. */
  static ObjectNode credit() {
    ObjectNode credit = typed("object");
    List.of("items", "bytes", "received")
        .forEach(name -> add(credit, name, typed("integer"), true));
    List.of("repeat", "done").forEach(name -> add(credit, name, typed("boolean"), false));
    return envelope(add(ofPod(), "credit", credit, true));
  }

  /** A part of a call with one result. It opens the call, keeps it alive, or holds its reply. */
  static ObjectNode progress() {
    ObjectNode data = add(ofPod(), "first", typed("integer"), true);
    return envelope(add(data, "reply", typed("array").put("maxItems", 1), false));
  }

  private static ObjectNode ofPod() {
    return add(typed("object"), "control", typed("string"), true);
  }

  private static ObjectNode withItems(ObjectNode data, ObjectNode item) {
    add(data, "first", typed("integer"), true);
    add(data, "end", typed("boolean"), false);
    return add(data, "items", typed("array").set("items", item), false);
  }

  private static ObjectNode envelope(ObjectNode data) {
    ObjectNode status =
        typed("integer").put("minimum", StreamPart.STATUS).put("maximum", StreamPart.STATUS);
    ObjectNode envelope = add(typed("object"), "data_type", typed("string"), false);
    return add(add(envelope, "status_code", status, true), "data", data, false);
  }

  private static ObjectNode add(
      ObjectNode object, String name, ObjectNode field, boolean required) {
    JsonSchemas.addField(object, name, field, required, List.of());
    return object;
  }

  private static ObjectNode typed(String type) {
    return JsonSchemas.node().put("type", type);
  }
}
