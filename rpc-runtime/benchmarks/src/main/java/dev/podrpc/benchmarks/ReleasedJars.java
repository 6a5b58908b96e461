package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;

/**
 * Loads the benchmarks' own classes a second time, on top of a release's jars, so that the release
 * and today's code can take turns in one JVM. The libraries are shared between the two.
 */
final class ReleasedJars extends URLClassLoader {
  private ReleasedJars(URL[] path) {
    super(path, ReleasedJars.class.getClassLoader());
  }

  /** Uses the version's folder in {@code PODRPC_RELEASE}, which {@code .ci/bench} sets. */
  static ReleasedJars open(String version) throws IOException {
    String folder =
        requireNonNull(System.getenv("PODRPC_RELEASE"), "set PODRPC_RELEASE, as .ci/bench does");
    return new ReleasedJars(
        new URL[] {
          Path.of(folder, version, "rpc-runtime.jar").toUri().toURL(),
          Path.of(folder, version, "rpc-annotations.jar").toUri().toURL(),
          ReleasedJars.class.getProtectionDomain().getCodeSource().getLocation()
        });
  }

  /** Makes the release's copy of a class, through the constructor that takes these strings. */
  <T> T create(Class<T> as, Class<? extends T> type, String... arguments) {
    try {
      Class<?>[] strings =
          Collections.nCopies(arguments.length, String.class).toArray(Class<?>[]::new);
      Constructor<?> constructor = loadClass(type.getName()).getDeclaredConstructor(strings);
      constructor.setAccessible(true);
      return as.cast(constructor.newInstance((Object[]) arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // The two copies talk to each other through Trial.
    if (!name.startsWith("dev.podrpc.") || name.equals(Trial.class.getName())) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
