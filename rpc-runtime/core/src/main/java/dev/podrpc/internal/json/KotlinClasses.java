package dev.podrpc.internal.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Set;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.bean.PropertyValueBuffer;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.util.ClassUtil;

/**
 * Keeps the null values and the default values of Kotlin classes, with no Kotlin library.
 *
 * <p>jackson-module-kotlin cannot take its place. Released Kotlin programs keep these values with
 * only rpc-runtime as a dependency, so they have neither that module nor kotlin-reflect, which it
 * needs. Depending on the module would bring Kotlin's libraries to every Java user. Using it only
 * when it is present would leave this class in place for the other programs, and would make the way
 * a message is read depend on the class path. A program that wants the module can add it with
 * {@code RpcRuntime.Builder.json}.
 */
final class KotlinClasses extends ValueInstantiators.Base {
  private static final ClassValue<Set<String>> NOT_NULL =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          return ClassFile.fieldsMarked(type, "Lorg/jetbrains/annotations/NotNull;");
        }
      };

  static boolean isKotlin(Class<?> type) {
    return Arrays.stream(type.getAnnotations())
        .anyMatch(mark -> mark.annotationType().getName().equals("kotlin.Metadata"));
  }

  /** Kotlin marks the field of each property that cannot be null, but only in the class file. */
  static boolean isNullable(Field field) {
    return isKotlin(field.getDeclaringClass())
        && !NOT_NULL.get(field.getDeclaringClass()).contains(field.getName());
  }

  @Override
  public ValueInstantiator modifyValueInstantiator(
      DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator standard) {
    // Jackson's Kotlin module brings an instantiator of its own.
    if (!isKotlin(bean.getBeanClass())
        || standard.getClass() != StdValueInstantiator.class
        || standard.getWithArgsCreator() == null
        || !(standard.getWithArgsCreator().getMember() instanceof Constructor<?> plain)) {
      return standard;
    }
    int count = plain.getParameterCount();
    int masks = (count + Integer.SIZE - 1) / Integer.SIZE;
    for (Constructor<?> other : bean.getBeanClass().getDeclaredConstructors()) {
      if (other.isSynthetic()
          && other.getParameterCount() == count + masks + 1
          && Arrays.equals(
              other.getParameterTypes(), 0, count, plain.getParameterTypes(), 0, count)) {
        ClassUtil.checkAndFixAccess(other, true);
        return new WithDefaults((StdValueInstantiator) standard, other);
      }
    }
    return standard;
  }

  /**
   * Calls the constructor that Kotlin adds for default values. After the arguments it takes a bit
   * for each one that is missing, and it ignores the bits of those that have no default.
   */
  private static final class WithDefaults extends StdValueInstantiator {
    private final Constructor<?> constructor;

    WithDefaults(StdValueInstantiator standard, Constructor<?> constructor) {
      super(standard);
      this.constructor = constructor;
    }

    @Override
    public ValueInstantiator createContextual(
        DeserializationContext context, BeanDescription.Supplier bean) {
      return this;
    }

    @Override
    public Object createFromObjectWith(
        DeserializationContext context,
        SettableBeanProperty[] properties,
        PropertyValueBuffer given) {
      int[] missing = new int[constructor.getParameterCount() - properties.length - 1];
      for (int i = 0; i < properties.length; i++) {
        missing[i / Integer.SIZE] |= given.hasParameter(properties[i]) ? 0 : 1 << i;
      }
      Object[] arguments =
          Arrays.copyOf(given.getParameters(context, properties), constructor.getParameterCount());
      for (int i = 0; i < missing.length; i++) {
        arguments[properties.length + i] = missing[i];
      }
      try {
        return constructor.newInstance(arguments);
      } catch (ReflectiveOperationException e) {
        throw rewrapCtorProblem(context, e);
      }
    }
  }
}
