package dev.podrpc.tools;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** Checks the JSON that a command is given, and puts it on one line. */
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

  /** As {@link #compact}, for JSON text, {@code @FILE}, or {@code -} for standard input. */
  static String ofArgument(String argument, String what) {
    return compact(read(argument), what);
  }

  /** Anyone can publish anything, so a message that is not JSON is shown as a JSON string. */
  static String ofMessage(byte[] message) {
    try {
      return compact(message, "the message");
    } catch (IllegalArgumentException notJson) {
      return JsonMapper.shared().writeValueAsString(new String(message, StandardCharsets.UTF_8));
    }
  }

  private static byte[] read(String argument) {
    try {
      if (argument.equals("-")) {
        return System.in.readAllBytes();
      }
      return argument.startsWith("@")
          ? Files.readAllBytes(Path.of(argument.substring(1)))
          : argument.getBytes(StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          argument + " cannot be read (" + e.getClass().getSimpleName() + ")", e);
    }
  }
}
