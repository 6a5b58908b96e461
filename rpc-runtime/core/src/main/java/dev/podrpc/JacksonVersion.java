package dev.podrpc;

import com.fasterxml.jackson.annotation.JsonSerializeAs;
import tools.jackson.core.Version;

/**
 * Refuses a Jackson that is too old. A framework's dependency management can force one on the
 * application, and calls would then fail with a {@link LinkageError}.
 */
final class JacksonVersion {
  private static final int MAJOR = 3;
  private static final int OLDEST_MINOR = 1;

  private JacksonVersion() {}

  static void check() {
    check("jackson-databind", tools.jackson.databind.cfg.PackageVersion.VERSION);
    check("jackson-core", tools.jackson.core.json.PackageVersion.VERSION);
    try {
      // That jar has no class that gives its version. This annotation is new in 2.21.
      Class<?> unused = JsonSerializeAs.class;
    } catch (NoClassDefFoundError e) {
      throw tooOld("com.fasterxml.jackson.core:jackson-annotations 2.21", "an older one");
    }
  }

  private static void check(String artifact, Version found) {
    if (found.getMajorVersion() == MAJOR && found.getMinorVersion() < OLDEST_MINOR) {
      throw tooOld(
          "tools.jackson.core:" + artifact + " " + MAJOR + "." + OLDEST_MINOR, found.toString());
    }
  }

  private static IllegalStateException tooOld(String needed, String found) {
    return new IllegalStateException(
        "podrpc needs "
            + needed
            + " or later, but the class path has "
            + found
            + ". Upgrade it, or the framework that sets its version. With Spring Boot, use 4.0.4"
            + " or later, or 3.5.13 or a later 3.5.");
  }
}
