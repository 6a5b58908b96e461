package dev.podrpc.internal.json;

import dev.podrpc.internal.json.ValueAudit.Flaw;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import tools.jackson.databind.deser.jdk.CollectionDeserializer;
import tools.jackson.databind.deser.jdk.MapDeserializer;
import tools.jackson.databind.deser.jdk.StringCollectionDeserializer;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.impl.UnsupportedTypeSerializer;

/**
 * Audits the classes that the user cannot edit: the JDK's, and those of a {@link Library}. A call
 * is refused only if the class's contents are certain to be lost, since the values that a program
 * really sends may well arrive.
 */
final class ForeignClasses {
  private final JsonModel model;
  private final boolean writes;

  ForeignClasses(JsonModel model, boolean writes) {
    this.model = model;
    this.writes = writes;
  }

  static boolean includes(Class<?> type) {
    return JdkValues.includes(type) || Library.of(type) != null;
  }

  @Nullable Flaw flaw(JavaType type) {
    if (model.writing().getConfig().findMixInClassFor(type.getRawClass()) != null) {
      return null;
    }
    Library library = Library.of(type.getRawClass());
    return library == null ? jdkFlaw(type) : libraryFlaw(type, library);
  }

  private @Nullable Flaw jdkFlaw(JavaType type) {
    String loss = JdkValues.loss(type.getRawClass());
    if (loss == null
        || (type.hasRawClass(ZonedDateTime.class)
            && model.writing().isEnabled(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID))) {
      return null;
    }
    try {
      if (isUsers(model.writing().findValueSerializer(type)) || isUsers(model.deserializer(type))) {
        return null;
      }
      List<BeanPropertyWriter> written = model.written(type);
      return new Flaw(loss, writes && type.isConcrete() && written != null && written.isEmpty());
    } catch (DatabindException e) {
      return new Flaw(loss, false);
    }
  }

  private static boolean isUsers(Object binder) {
    return !binder.getClass().getName().startsWith("tools.jackson.databind.");
  }

  private @Nullable Flaw libraryFlaw(JavaType type, Library library) {
    try {
      if (writes ? canWrite(type) : canRead(type)) {
        return null;
      }
      return new Flaw(library.advice(), library == Library.PROTOBUF || losesContents(type));
    } catch (DatabindException e) {
      return new Flaw(library.advice(), false);
    }
  }

  private boolean canWrite(JavaType type) {
    return !(model.writing().findValueSerializer(type) instanceof UnsupportedTypeSerializer)
        && (model.written(type) == null || isPlainBean(type));
  }

  private boolean canRead(JavaType type) {
    ValueDeserializer<?> deserializer = model.deserializer(type);
    if (deserializer instanceof BeanDeserializerBase bean) {
      return isPlainBean(type)
          || (model.written(type) == null && bean.getValueInstantiator().canCreateFromString());
    }
    return !(deserializer instanceof AbstractDeserializer)
        && !(deserializer instanceof UnsupportedTypeDeserializer)
        && !cannotCreateContainer(deserializer);
  }

  /** Whether Jackson would read a collection or a map in its usual way, and cannot make one. */
  static boolean cannotCreateContainer(ValueDeserializer<?> deserializer) {
    Class<?> kind = deserializer.getClass();
    if (kind != CollectionDeserializer.class
        && kind != StringCollectionDeserializer.class
        && kind != MapDeserializer.class) {
      return false;
    }
    ValueInstantiator creators = ((ValueInstantiator.Gettable) deserializer).getValueInstantiator();
    return !creators.canInstantiate() && !creators.canCreateUsingArrayDelegate();
  }

  /** Whether every field is both written and read, so that the class needs no module. */
  private boolean isPlainBean(JavaType type) {
    List<String> read =
        model.readIfPossible(type).stream().map(each -> Accessors.stem(each.getName())).toList();
    List<String> fields = fields(type);
    return !fields.isEmpty()
        && read.containsAll(fields)
        && written(type).containsAll(fields)
        && model.deserializer(type) instanceof BeanDeserializerBase bean
        && bean.getValueInstantiator().canInstantiate();
  }

  /** A value that is declared as an iterable interface is often a list, and is written as one. */
  private boolean losesContents(JavaType type) {
    return model.written(type) != null
        && !type.isTypeOrSubTypeOf(Iterable.class)
        && (type.isConcrete()
            || (writes && written(type).stream().allMatch(ForeignClasses::isSizeFlag)))
        && fields(type).stream().noneMatch(written(type)::contains);
  }

  private static boolean isSizeFlag(String property) {
    return property.equals("empty") || property.equals("present");
  }

  private List<String> written(JavaType type) {
    List<BeanPropertyWriter> written = model.written(type);
    return written == null
        ? List.of()
        : written.stream().map(each -> Accessors.stem(each.getName())).toList();
  }

  private static List<String> fields(JavaType type) {
    return Accessors.fields(type.getRawClass()).stream()
        .map(field -> Accessors.stem(field.getName()))
        .toList();
  }
}
