package dev.podrpc.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.type.LogicalType;

/** Builds the one mapper of a runtime. */
public final class Mappers {
  /** Jackson keeps thousands of the keys that it has read, so their length bounds that memory. */
  private static final int MAX_KEY_BYTES = 4096;

  private Mappers() {}

  /** The wire's settings, then the user's, then those that the user may not undo. */
  public static JsonMapper create(int maxBytes, int maxDepth, Consumer<JsonMapper.Builder> adjust) {
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth)
                    .maxStringLength(maxBytes)
                    .maxNameLength(MAX_KEY_BYTES)
                    .build())
            .streamWriteConstraints(
                StreamWriteConstraints.builder().maxNestingDepth(maxDepth).build())
            // Escaped surrogates arrive unchanged even when they are unpaired.
            .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();
    JsonMapper.Builder builder =
        JsonMapper.builder(factory)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(
                EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(
                EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE,
                EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            // Without this, a final field that has only a getter is written and never read.
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
            .withCoercionConfig(
                LogicalType.Boolean,
                config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
            .addModule(new WireModule());
    adjust.accept(builder);
    return builder
        .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS) // Values are read mid-envelope.
        .deactivateDefaultTyping()
        .polymorphicTypeValidator(new NoClassNames())
        .build();
  }

  /** A reader of {@code type}, within which null stays null for the {@code nullable} types. */
  public static ObjectReader reader(JsonMapper mapper, JavaType type, Set<JavaType> nullable) {
    Set<JavaType> all = Nullness.inOptionals(type);
    all.addAll(nullable);
    try {
      return mapper.readerFor(type).withAttribute(ZeroForNull.NULLABLE_IN_ROOT, all);
    } catch (StackOverflowError e) {
      // Jackson follows every field at once, as from Nest<T> to Nest<List<T>> and so on.
      throw new IllegalArgumentException(
          type.toCanonical()
              + " holds a generic type that expands without end, so it cannot be read",
          e);
    }
  }

  private static final class WireModule extends SimpleModule {
    private static final long serialVersionUID = 1L;

    WireModule() {
      super("podrpc");
      // Jackson's own serializer calls the zero UUID empty. Go's omitempty keeps it.
      addSerializer(UUID.class, ToStringSerializer.instance);
      addKeySerializer(String.class, new WholeKeys());
      setDeserializerModifier(new ReadingRules());
      setSerializerModifier(new RecordKeys());
    }

    @Override
    public void setupModule(SetupContext context) {
      super.setupModule(context);
      context
          .insertAnnotationIntrospector(new Accessors())
          .insertAnnotationIntrospector(new Deduction())
          .addSerializerModifier(new WritingRules())
          .addKeyDeserializers(new RecordKeys())
          .addValueInstantiators(new KotlinClasses());
    }
  }

  /** Refuses to write the keys that Jackson would refuse to read. */
  private static final class WholeKeys extends ValueSerializer<String> {
    @Override
    public void serialize(String key, JsonGenerator json, SerializationContext context) {
      if (key.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
        context.reportMappingProblem("a key holds an unpaired surrogate");
      }
      if (key.length() > MAX_KEY_BYTES / 3 && key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
        context.reportMappingProblem("a key is over %d bytes", MAX_KEY_BYTES);
      }
      json.writeName(key);
    }
  }

  /** Jackson asks a validator only about type ids that are class names. */
  private static final class NoClassNames extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1L;

    @Override
    public Validity validateBaseType(DatabindContext context, JavaType baseType) {
      return Validity.DENIED;
    }
  }
}
