package dev.podrpc.spring;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.unit.DataSize;

/** For properties that may be unset. Boot's {@code PropertyMapper} differs between 3.5 and 4. */
final class Options {
  private Options() {}

  /**
   * Passes each property that is set to the builder's method of the same name, if there is one for
   * its type. So a plain option needs nothing here but its property. {@code path} is where the
   * properties stand, for errors.
   */
  static void copy(Record properties, Object builder, String path) {
    for (RecordComponent property : properties.getClass().getRecordComponents()) {
      ReflectionUtils.makeAccessible(property.getAccessor());
      Object value = ReflectionUtils.invokeMethod(property.getAccessor(), properties);
      for (Method option : builder.getClass().getMethods()) {
        if (value != null
            && option.getName().equals(property.getName())
            && option.getParameterCount() == 1) {
          set(
              builder,
              option,
              value,
              path + DataObjectPropertyName.toDashedForm(property.getName()));
        }
      }
    }
  }

  static <T> void ifSet(@Nullable T value, Consumer<T> option) {
    if (value != null) {
      option.accept(value);
    }
  }

  static <T> T required(@Nullable T value, String property) {
    if (value == null) {
      throw new IllegalArgumentException(property + " must be set");
    }
    return value;
  }

  private static void set(Object builder, Method option, Object value, String property) {
    Class<?> type = option.getParameterTypes()[0];
    Object argument = value;
    if (value instanceof DataSize size && type == int.class) {
      if (size.isNegative() || size.toBytes() > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(property + " must be from 0 to below 2GB, not " + size);
      }
      argument = (int) size.toBytes();
    } else if (value instanceof DataSize size) {
      argument = size.toBytes();
    } else if (value instanceof List<?> texts && !texts.isEmpty()) {
      argument = texts.stream().map(String::valueOf).toArray(String[]::new);
    }
    if (ClassUtils.isAssignableValue(type, argument)) {
      ReflectionUtils.invokeMethod(option, builder, argument);
    }
  }
}
