package dev.podrpc.quarkus;

import dev.podrpc.internal.hosting.Settings;
import io.quarkus.runtime.configuration.MemorySize;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;

/** Reads {@code podrpc.*} from the application's configuration, and notes which names were read. */
record ConfigSettings(Config config, String path, Set<String> read) implements Settings {
  ConfigSettings(Config config) {
    this(config, "podrpc", new HashSet<>());
  }

  @Override
  public <T> Optional<T> get(String name, Class<T> type) {
    return config.getOptionalValue(note(name), type);
  }

  @Override
  public <T> Optional<List<T>> list(String name, Class<T> type) {
    // Quarkus takes an empty value for a missing one, but an empty list has a meaning of its own.
    return "".equals(config.getConfigValue(note(name)).getRawValue())
        ? Optional.of(List.of())
        : config.getOptionalValues(note(name), type);
  }

  @Override
  public Optional<Long> bytes(String name) {
    return get(name, MemorySize.class).map(MemorySize::asLongValue);
  }

  @Override
  public Optional<Settings> group(String name) {
    return namesUnder(path + "." + name).findAny().map(any -> child(name));
  }

  @Override
  public List<Settings> groups(String name) {
    int start = path.length() + name.length() + 2;
    return namesUnder(path + "." + name)
        .map(each -> each.substring(start).split("\\.", 2)[0])
        .distinct()
        .sorted()
        .map(each -> child(name + "." + each))
        .toList();
  }

  /**
   * Fails on a property that nothing has read, which is probably misspelled. The environment is
   * left out, since Kubernetes puts variables there for every Service.
   */
  void refuseUnread() {
    List<String> unknown =
        namesUnder(path)
            .filter(name -> !read.contains(name.replaceFirst("\\[\\d+]$", "")))
            .filter(
                name ->
                    !String.valueOf(config.getConfigValue(name).getSourceName())
                        .matches("(Env|SysProp).*"))
            .sorted()
            .toList();
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "podrpc has no such properties: " + String.join(", ", unknown));
    }
  }

  private Settings child(String name) {
    return new ConfigSettings(config, path + "." + name, read);
  }

  private String note(String name) {
    read.add(path + "." + name);
    return path + "." + name;
  }

  private Stream<String> namesUnder(String prefix) {
    return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
        .filter(name -> name.startsWith(prefix + "."));
  }
}
