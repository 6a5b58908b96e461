package dev.podrpc.tools;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes documents: as YAML if the file's name says so, and otherwise as JSON. */
final class DocumentFiles {
  private DocumentFiles() {}

  static JsonNode read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (!isYaml(file)) {
        return JsonMapper.shared().readTree(in);
      }
      LoadSettings settings =
          LoadSettings.builder()
              .setSchema(new CoreSchema())
              .setCodePointLimit(Integer.MAX_VALUE)
              .build();
      return JsonMapper.shared().valueToTree(new Load(settings).loadFromInputStream(in));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + " cannot be read (" + e.getClass().getSimpleName() + ")", e);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          file
              + " is not valid JSON: "
              + e.getOriginalMessage()
              + ". The name of a YAML file must end in .yaml or .yml",
          e);
    } catch (YamlEngineException e) {
      throw new IllegalArgumentException(file + " is not valid YAML: " + e.getMessage(), e);
    }
  }

  static void write(Path file, String json) {
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, isYaml(file) ? yaml(json) : json);
    } catch (IOException e) {
      throw new UncheckedIOException(
          file + " cannot be written (" + e.getClass().getSimpleName() + ")", e);
    }
  }

  private static String yaml(String json) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .build();
    return new Dump(settings).dumpToString(JsonMapper.shared().readValue(json, Object.class));
  }

  private static boolean isYaml(Path file) {
    return file.toString().matches("(?is).*\\.ya?ml");
  }
}
