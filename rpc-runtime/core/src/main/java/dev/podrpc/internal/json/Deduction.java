package dev.podrpc.internal.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.annotation.JsonTypeResolver;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.impl.AsDeductionTypeDeserializer;
import tools.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import tools.jackson.databind.jsontype.impl.TypeIdResolverBase;
import tools.jackson.databind.util.ClassUtil;

/**
 * Reads {@code @JsonTypeInfo(use = DEDUCTION)} without loading a class by its name. Jackson turns
 * the subtype that it has deduced into a class name and loads that, which the mapper forbids.
 */
final class Deduction extends NopAnnotationIntrospector {
  private static final long serialVersionUID = 1L;

  @Override
  public @Nullable Object findTypeResolverBuilder(MapperConfig<?> config, Annotated annotated) {
    JsonTypeInfo.Value info =
        config.getAnnotationIntrospector().findPolymorphicTypeInfo(config, annotated);
    return info != null
            && info.getIdType() == JsonTypeInfo.Id.DEDUCTION
            && !annotated.hasAnnotation(JsonTypeResolver.class)
        ? new Builder(info)
        : null;
  }

  private static final class Builder extends StdTypeResolverBuilder {
    Builder(JsonTypeInfo.Value info) {
      super(info);
    }

    private Builder(Builder original, Class<?> defaultImpl) {
      super(original, defaultImpl);
    }

    @Override
    public StdTypeResolverBuilder withDefaultImpl(Class<?> defaultImpl) {
      return new Builder(this, defaultImpl);
    }

    @Override
    public TypeDeserializer buildTypeDeserializer(
        DeserializationContext context, JavaType base, Collection<NamedType> subtypes) {
      List<NamedType> declared =
          subtypes.stream()
              .filter(each -> base.isTypeOrSuperTypeOf(each.getType()))
              .filter(each -> ClassUtil.isConcrete(each.getType()))
              .toList();
      return new ByFields(context, base, defineDefaultImpl(context, base), declared);
    }
  }

  private static final class ByFields extends AsDeductionTypeDeserializer {
    ByFields(
        DeserializationContext context,
        JavaType base,
        @Nullable JavaType defaultImpl,
        List<NamedType> declared) {
      super(context, base, new DeclaredSubtypes(base, declared), defaultImpl, declared);
    }

    private ByFields(ByFields original, @Nullable BeanProperty property) {
      super(original, property);
    }

    @Override
    public TypeDeserializer forProperty(@Nullable BeanProperty property) {
      return new ByFields(this, property);
    }

    /** Jackson would also take {@code ["com.example.Circle", {...}]}, which names a class. */
    @Override
    protected String _locateTypeId(JsonParser parser, DeserializationContext context) {
      return context.reportInputMismatch(
          baseType(),
          "a %s must be an object, because its fields say which subtype it is",
          baseType().getRawClass().getSimpleName());
    }
  }

  private static final class DeclaredSubtypes extends TypeIdResolverBase {
    private static final long serialVersionUID = 1L;

    private final Class<?>[] declared;

    DeclaredSubtypes(JavaType base, List<NamedType> declared) {
      super(base);
      this.declared = declared.stream().map(NamedType::getType).toArray(Class<?>[]::new);
    }

    @Override
    public @Nullable JavaType typeFromId(DatabindContext context, String id) {
      for (Class<?> each : declared) {
        if (each.getName().equals(id)) {
          return context.constructSpecializedType(_baseType, each);
        }
      }
      return null;
    }

    @Override
    public String idFromValue(DatabindContext context, Object value) {
      return value.getClass().getName();
    }

    @Override
    public String idFromValueAndType(DatabindContext context, Object value, Class<?> type) {
      return type.getName();
    }

    @Override
    public JsonTypeInfo.Id getMechanism() {
      return JsonTypeInfo.Id.DEDUCTION;
    }
  }
}
