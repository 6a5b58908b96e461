package dev.podrpc.tools;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;

/**
 * Where a value stands.
 *
 * @param property the property that holds it, or null for a parameter or a result
 * @param nullable the parts of that declaration's type that are marked as nullable
 */
record Holder(@Nullable BeanProperty property, Set<JavaType> nullable) {
  static final Holder NONE = new Holder(null, Set.of());
}
