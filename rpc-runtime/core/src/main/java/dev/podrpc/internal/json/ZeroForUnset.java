package dev.podrpc.internal.json;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.util.ClassUtil;

/**
 * Gives an empty value to the strings, lists and maps that a bean was left without. Jackson asks
 * for a missing value only where it calls a constructor; a setter it just never calls.
 */
final class ZeroForUnset extends DelegatingDeserializer {
  private final ClassValue<List<Field>> fields;

  private ZeroForUnset(ValueDeserializer<?> standard, ClassValue<List<Field>> fields) {
    super(standard);
    this.fields = fields;
  }

  static ValueDeserializer<?> wrap(ValueDeserializer<?> standard, BeanDescription bean) {
    Set<String> names =
        bean.findProperties().stream()
            .filter(
                property -> !property.hasConstructorParameter() && property.getMutator() != null)
            .filter(property -> hasEmptyValue(property.getRawPrimaryType()))
            .filter(
                property ->
                    !Nullness.within(property.getMutator(), property.getPrimaryType())
                        .contains(property.getPrimaryType()))
            .map(BeanPropertyDefinition::getInternalName)
            .collect(Collectors.toSet());
    if (names.isEmpty()) {
      return standard;
    }
    // The description may be of a builder, so the class to fill is known only from what is built.
    return new ZeroForUnset(
        standard,
        new ClassValue<>() {
          @Override
          protected List<Field> computeValue(Class<?> built) {
            return fieldsOf(built, names);
          }
        });
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new ZeroForUnset(standard, fields);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    Object bean = super.deserialize(parser, context);
    for (Field field : fields.get(bean.getClass())) {
      try {
        if (field.get(bean) == null) {
          JavaType type = context.constructType(field.getGenericType());
          field.set(bean, context.findRootValueDeserializer(type).getEmptyValue(context));
        }
      } catch (IllegalAccessException e) {
        return context.reportBadDefinition(bean.getClass(), "cannot set " + field);
      }
    }
    return bean;
  }

  private static List<Field> fieldsOf(Class<?> built, Set<String> names) {
    List<Field> found = new ArrayList<>();
    for (Class<?> type = built;
        type != null && !type.isRecord() && !ClassUtil.isJDKClass(type);
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (names.contains(field.getName())
            && !Modifier.isStatic(field.getModifiers())
            && hasEmptyValue(field.getType())
            && !Nullness.isMarked(field)) {
          // Through Jackson, since that is the module to which users open their packages.
          ClassUtil.checkAndFixAccess(field, true);
          found.add(field);
        }
      }
    }
    return found;
  }

  private static boolean hasEmptyValue(Class<?> type) {
    return type == String.class
        || type.isArray()
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type);
  }
}
