package dev.podrpc.tools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** An AsyncAPI document that podrpc has written, read back for a comparison. */
final class Document {
  private static final int MAX_REFERENCES_IN_A_ROW = 10;

  /**
   * One method. {@code call} is its {@link Keywords#METHOD}, and the other two are the schemas of
   * its data.
   */
  record Operation(String id, JsonNode call, JsonNode request, JsonNode reply) {
    String queue() {
      return call.path("queue").asString("");
    }

    String route() {
      return call.path("verb").asString("") + " " + call.path("path").asString("");
    }

    /** What selects the method on the wire, where variables have no names. */
    String address() {
      return queue() + " " + route().replaceAll("\\{[^}]*}", "{}");
    }
  }

  private final JsonNode root;
  private final List<Operation> operations = new ArrayList<>();

  Document(JsonNode root, String source) {
    this.root = root;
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
          || read.reply().isMissingNode()) {
        throw notOurs(source);
      }
      operations.add(read);
    }
  }

  static Document read(Path file) {
    try {
      return new Document(JsonMapper.shared().readTree(Files.readAllBytes(file)), file.toString());
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + " cannot be read (" + e.getClass().getSimpleName() + ")", e);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(file + " is not valid JSON: " + e.getOriginalMessage(), e);
    }
  }

  JsonNode root() {
    return root;
  }

  List<Operation> operations() {
    return operations;
  }

  /** Follows a node's {@code $ref}, if it has one. */
  JsonNode resolve(JsonNode node) {
    JsonNode found = node;
    for (int i = 0; found.path("$ref").isString(); i++) {
      String reference = found.get("$ref").asString();
      found =
          i < MAX_REFERENCES_IN_A_ROW && reference.startsWith("#/")
              ? root.at(reference.substring(1))
              : MissingNode.getInstance();
    }
    return found;
  }

  private JsonNode dataOf(JsonNode sender) {
    return resolve(sender.path("messages").path(0)).at("/payload/properties/data");
  }

  private static IllegalArgumentException notOurs(String source) {
    return new IllegalArgumentException(
        source + " is not a document that the command \"schema\" wrote");
  }
}
