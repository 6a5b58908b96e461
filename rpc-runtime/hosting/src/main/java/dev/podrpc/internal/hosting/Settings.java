package dev.podrpc.internal.hosting;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One node in the tree of {@code podrpc.*} properties. Names are in kebab case. */
public interface Settings {
  /** The node's whole name, such as {@code podrpc.breaker}. */
  String path();

  <T> Optional<T> get(String name, Class<T> type);

  <T> Optional<List<T>> list(String name, Class<T> type);

  /** A size, in the framework's own notation. */
  Optional<Long> bytes(String name);

  /** Empty if no property is set under that name. */
  Optional<Settings> group(String name);

  /** The groups under a name, which the user has named. */
  List<Settings> groups(String name);

  default <T> void ifSet(String name, Class<T> type, Consumer<T> option) {
    get(name, type).ifPresent(option);
  }

  default <T> T required(String name, Class<T> type) {
    return get(name, type)
        .orElseThrow(() -> new IllegalArgumentException(path() + "." + name + " must be set"));
  }
}
