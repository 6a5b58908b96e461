package dev.podrpc.tools;

import java.io.StringWriter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** Checks the JSON that a user gives to a command. */
final class JsonText {
  private JsonText() {}

  /**
   * The same JSON on one line, with its numbers as they were written.
   *
   * @param what names the text in an error
   */
  static String compact(byte[] json, String what) {
    StringWriter line = new StringWriter();
    try (JsonParser parser = JsonMapper.shared().createParser(json);
        JsonGenerator generator = JsonMapper.shared().createGenerator(line)) {
      if (parser.nextToken() == null) {
        throw new IllegalArgumentException(what + " is empty");
      }
      generator.copyCurrentStructureExact(parser);
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException(what + " holds more than one value");
      }
    } catch (JacksonException e) {
      throw new IllegalArgumentException(what + " is not valid JSON: " + e.getOriginalMessage(), e);
    }
    return line.toString();
  }
}
