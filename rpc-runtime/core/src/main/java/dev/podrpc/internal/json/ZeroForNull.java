package dev.podrpc.internal.json;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.util.AccessPattern;

/** Reads a null or missing string, list, map or array as an empty one, unless it is nullable. */
final class ZeroForNull extends DelegatingDeserializer {
  /** Names the reader's attribute that holds the nullable types outside any class's property. */
  static final Object NULLABLE_IN_ROOT = new Object();

  private final JavaType type;
  private final @Nullable Set<JavaType> nullableInProperty;

  ZeroForNull(ValueDeserializer<?> standard, JavaType type) {
    this(standard, type, null);
  }

  private ZeroForNull(
      ValueDeserializer<?> standard, JavaType type, @Nullable Set<JavaType> nullableInProperty) {
    super(standard);
    this.type = type;
    this.nullableInProperty = nullableInProperty;
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new ZeroForNull(standard, type, nullableInProperty);
  }

  @Override
  public ValueDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) {
    return new ZeroForNull(
        context.handleSecondaryContextualization(_delegatee, property, type),
        type,
        property == null || property.getMember() == null
            ? null
            : Nullness.within(property.getMember(), property.getType()));
  }

  @Override
  public @Nullable Object getNullValue(DeserializationContext context) {
    Object nullable =
        nullableInProperty != null ? nullableInProperty : context.getAttribute(NULLABLE_IN_ROOT);
    if (nullable instanceof Set<?> types) {
      for (Object candidate : types) {
        if (isReadByThis((JavaType) candidate)) {
          return null;
        }
      }
    }
    return _delegatee.getEmptyValue(context);
  }

  @Override
  public @Nullable Object getAbsentValue(DeserializationContext context) {
    return getNullValue(context);
  }

  @Override
  public AccessPattern getNullAccessPattern() {
    return AccessPattern.DYNAMIC;
  }

  /** Jackson has by now made a declared {@code List} an {@code ArrayList}, and so on. */
  private boolean isReadByThis(JavaType declared) {
    return declared.isTypeOrSuperTypeOf(type.getRawClass())
        && !declared.isJavaLangObject()
        && Objects.equals(declared.getContentType(), type.getContentType());
  }
}
