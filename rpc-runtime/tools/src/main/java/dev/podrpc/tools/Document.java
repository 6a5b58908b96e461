package dev.podrpc.tools;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An AsyncAPI document that podrpc has written, read back for a comparison. */
final class Document {
  /** The revision that is written. Those before it are still read. */
  static final int REVISION = 2;

  private static final int MAX_REFERENCES_IN_A_ROW = 10;

  /**
   * One method. {@code call} is its {@link Keywords#METHOD}, and the other two are the schemas of
   * its data. An event has no reply.
   */
  record Operation(String id, JsonNode call, JsonNode request, JsonNode reply) {
    boolean isEvent() {
      return call.has("event");
    }

    String exchange() {
      return call.path("exchange").asString("");
    }

    String eventType() {
      return call.path("event").asString("");
    }

    String queue() {
      return call.path("queue").asString("");
    }

    String route() {
      return call.path("verb").asString("") + " " + call.path("path").asString("");
    }

    /** The names of the path's variables, in their order. */
    List<String> variables() {
      return Pattern.compile("\\{([^}]*)}")
          .matcher(route())
          .results()
          .map(each -> each.group(1))
          .toList();
    }

    /** It is missing if no key routes the method. */
    JsonNode key() {
      return call.path("key");
    }

    /** What selects the method on the wire, where variables have no names. */
    List<String> address() {
      return isEvent()
          ? List.of("event", exchange(), eventType())
          : List.of("call", queue(), route().replaceAll("\\{[^}]*}", "{}"));
    }
  }

  private final JsonNode root;
  private final String source;
  private final List<Operation> operations = new ArrayList<>();

  Document(JsonNode root, String source) {
    this.root = root;
    this.source = source;
    if (root.path(Keywords.REVISION).asInt(1) > REVISION) {
      throw new IllegalArgumentException(
          source + " was written by a later version of podrpc. Check it with that version");
    }
    if (!root.path("asyncapi").asString("").startsWith("3.")
        || !root.path("operations").isObject()) {
      throw notOurs(source);
    }
    for (Map.Entry<String, JsonNode> entry : root.get("operations").properties()) {
      JsonNode operation = entry.getValue();
      Operation read =
          new Operation(
              entry.getKey(),
              operation.path(Keywords.METHOD),
              dataOf(operation),
              dataOf(operation.path("reply")));
      if (read.call().isMissingNode()
          || read.request().isMissingNode()
          || (read.reply().isMissingNode() && !read.isEvent())) {
        throw notOurs(source);
      }
      operations.add(read);
    }
  }

  static Document read(Path file) {
    return new Document(DocumentFiles.read(file), file.toString());
  }

  /**
   * Whether podrpc 0.2.0 or earlier wrote this, so that it records only the structure of values.
   */
  boolean isFirstRevision() {
    return !root.has(Keywords.REVISION);
  }

  /** The schema of each item that a method takes. It is missing if the method takes no stream. */
  JsonNode inputOf(Operation operation) {
    return resolve(operation.call().path("input"))
        .at("/payload/properties/data/properties/items/items");
  }

  JsonNode root() {
    return root;
  }

  List<Operation> operations() {
    return operations;
  }

  /**
   * Follows a node's {@code $ref}, if it has one, or is only a wrapper that adds keywords to one.
   */
  JsonNode resolve(JsonNode node) {
    JsonNode found = node.has("allOf") && !node.has("title") ? node.path("allOf").path(0) : node;
    for (int i = 0; found.path("$ref").isString(); i++) {
      String reference = found.get("$ref").asString();
      found =
          i < MAX_REFERENCES_IN_A_ROW && reference.startsWith("#/")
              ? root.at(reference.substring(1))
              : MissingNode.getInstance();
      if (found.isMissingNode()) {
        throw new IllegalArgumentException(
            source + " refers to " + reference + ", which it does not hold");
      }
    }
    return found;
  }

  /** What is listed under a keyword, both where a value is used and on its class. */
  List<JsonNode> listed(JsonNode schema, String keyword) {
    return Stream.of(schema, resolve(schema))
        .flatMap(each -> each.path(keyword).valueStream())
        .distinct()
        .toList();
  }

  private JsonNode dataOf(JsonNode sender) {
    return resolve(sender.path("messages").path(0)).at("/payload/properties/data");
  }

  private static IllegalArgumentException notOurs(String source) {
    return new IllegalArgumentException(
        source + " is not a document that the command \"schema\" wrote");
  }
}
