package dev.podrpc.internal.json;

import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.KeyDeserializers;
import tools.jackson.databind.deser.jdk.JDKKeyDeserializers;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.jdk.JDKKeySerializers;

/**
 * Writes a map's key as JSON text if it is a record or a Kotlin data class. Jackson would write its
 * {@code toString}, from which it cannot be read again.
 */
final class RecordKeys extends ValueSerializerModifier implements KeyDeserializers {
  private static final long serialVersionUID = 1L;

  @Override
  public ValueSerializer<?> modifyKeySerializer(
      SerializationConfig config,
      JavaType type,
      BeanDescription.Supplier bean,
      ValueSerializer<?> standard) {
    if (!(standard instanceof JDKKeySerializers.Default) || !applies(bean)) {
      return standard;
    }
    return new ValueSerializer<Object>() {
      @Override
      public void serialize(Object key, JsonGenerator json, SerializationContext context) {
        StringWriter text = new StringWriter();
        try (JsonGenerator inner = context.createGenerator(text)) {
          context.writeValue(inner, key);
        }
        json.writeName(text.toString());
      }
    };
  }

  @Override
  public @Nullable KeyDeserializer findKeyDeserializer(
      JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
    if (!applies(bean)
        || config.getAnnotationIntrospector().findKeyDeserializer(config, bean.getClassInfo())
            != null) {
      return null;
    }
    return new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) {
        // Other senders write the key of a record that has one component as that component.
        KeyDeserializer plain =
            key.startsWith("{")
                ? null
                : JDKKeyDeserializers.findStringBasedKeyDeserializer(context, type);
        if (plain != null) {
          return plain.deserializeKey(key, context);
        }
        try (JsonParser parser = context.createParser(key)) {
          parser.nextToken();
          return context.readValue(parser, type);
        }
      }
    };
  }

  /** A record's own {@code toString} is final. One that its author wrote is meant to be the key. */
  private static boolean applies(BeanDescription.Supplier bean) {
    Class<?> type = bean.getBeanClass();
    boolean generatedToString =
        Arrays.stream(type.getDeclaredMethods())
            .anyMatch(
                method ->
                    type.isRecord()
                        ? method.getName().equals("toString")
                            && Modifier.isFinal(method.getModifiers())
                        : method.getName().equals("component1") && KotlinClasses.isKotlin(type));
    return generatedToString
        && bean.get().findJsonValueAccessor() == null
        && bean.get().findJsonKeyAccessor() == null;
  }
}
