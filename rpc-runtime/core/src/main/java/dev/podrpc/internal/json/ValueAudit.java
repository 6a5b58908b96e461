package dev.podrpc.internal.json;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.reflect.Field;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.bean.BuilderBasedDeserializer;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.BeanPropertyWriter;

/**
 * Finds the classes within a type that a mapper cannot write or read whole. It needs the mapper, so
 * it cannot run at compile time. In the user's own classes it reports only what is certain: a
 * computed getter, or a field that caches something, is no fault.
 */
public final class ValueAudit {
  /**
   * A generic type can expand without end, as {@code Nest<T>} with a {@code Nest<List<T>>} does.
   */
  private static final int MAX_TYPES = 2000;

  private static final String ALSO = ". Also, ";

  private final JsonModel model;
  private final ForeignClasses foreign;
  private final boolean writes;
  private final Set<JavaType> seen = new HashSet<>();
  private final Queue<JavaType> waiting = new ArrayDeque<>();

  /**
   * What is wrong with a class, and how to mend it.
   *
   * @param isSilent whether a value would be lost with no error, so that the call has to be refused
   */
  public record Flaw(String text, boolean isSilent) {
    /** One flaw that says all of these, the silent ones first. Null if there are none. */
    public static @Nullable Flaw join(List<Flaw> flaws) {
      if (flaws.isEmpty()) {
        return null;
      }
      String text =
          flaws.stream()
              .sorted(Comparator.comparing(flaw -> !flaw.isSilent()))
              .flatMap(flaw -> Stream.of(flaw.text().split(Pattern.quote(ALSO))))
              .distinct()
              .collect(Collectors.joining(ALSO));
      return new Flaw(text, flaws.stream().anyMatch(Flaw::isSilent));
    }
  }

  private ValueAudit(JsonMapper mapper, boolean writes) {
    model = new JsonModel(mapper);
    foreign = new ForeignClasses(model, writes);
    this.writes = writes;
  }

  /** Says what would be lost in writing a type. Null means nothing. */
  public static @Nullable Flaw ofWriting(JsonMapper mapper, JavaType type) {
    return new ValueAudit(mapper, true).search(type);
  }

  /** As {@link #ofWriting}, for reading. */
  public static @Nullable Flaw ofReading(JsonMapper mapper, JavaType type) {
    return new ValueAudit(mapper, false).search(type);
  }

  private @Nullable Flaw search(JavaType root) {
    List<Flaw> flaws = new ArrayList<>();
    try {
      add(root, null);
      for (JavaType type = waiting.poll(); type != null; type = waiting.poll()) {
        Flaw flaw = flaw(type);
        if (flaw != null) {
          flaws.add(new Flaw(type.getRawClass().getName() + " " + flaw.text(), flaw.isSilent()));
        }
      }
    } catch (DatabindException e) {
      flaws.add(loud(root.toCanonical() + " cannot be bound: " + e.getOriginalMessage()));
    }
    return Flaw.join(flaws);
  }

  private @Nullable Flaw flaw(JavaType type) {
    Class<?> raw = type.getRawClass();
    boolean isJdkContainer = hasContent(type) && Library.of(raw) == null;
    if (ForeignClasses.includes(raw) && !isJdkContainer) {
      return foreign.flaw(type);
    }
    return writes ? writingFlaw(type) : readingFlaw(type);
  }

  private static boolean hasContent(JavaType type) {
    return type.getContentType() != null && (type.isContainerType() || type.isReferenceType());
  }

  private void add(JavaType type, @Nullable AnnotatedMember member) {
    if (hasContent(type)) {
      if (enqueue(type)) {
        add(type.getContentType(), member);
        if (type.isMapLikeType() && JdkValues.isKnownToChange(type.getKeyType().getRawClass())) {
          enqueue(type.getKeyType());
        }
      }
    } else if (model.typeIds(type, member) != null) {
      model.subtypes(type, member).forEach(this::enqueue);
    } else if (!sendsRegion(type, member)
        && enqueue(type)
        && (type.hasRawClass(Iterable.class) || type.hasRawClass(Map.Entry.class))) {
      type.getBindings().getTypeParameters().forEach(each -> add(each, member));
    }
  }

  private boolean enqueue(JavaType type) {
    return seen.size() < MAX_TYPES && seen.add(type) && waiting.add(type);
  }

  private static boolean sendsRegion(JavaType type, @Nullable AnnotatedMember member) {
    JsonFormat format = member == null ? null : member.getAnnotation(JsonFormat.class);
    return type.hasRawClass(ZonedDateTime.class)
        && format != null
        && (format.pattern().contains("VV")
            || List.of(format.with()).contains(JsonFormat.Feature.WRITE_DATES_WITH_ZONE_ID));
  }

  private void addTypeOf(BeanProperty property) {
    if (!JsonModel.bindsItself(property)) {
      add(property.getType(), property.getMember());
    }
  }

  private @Nullable Flaw writingFlaw(JavaType type) {
    List<BeanPropertyWriter> written;
    List<SettableBeanProperty> read;
    try {
      written = model.written(type);
      read = written == null ? List.of() : model.read(type);
    } catch (DatabindException e) {
      return null; // The reader reports it, if the reader is podrpc.
    }
    if (written == null || type.isRecordType()) {
      Objects.requireNonNullElse(written, List.<BeanPropertyWriter>of()).forEach(this::addTypeOf);
      return null;
    }
    written.forEach(this::addTypeOf);
    Set<String> stems =
        written.stream().map(each -> Accessors.stem(each.getName())).collect(Collectors.toSet());
    for (SettableBeanProperty property : read) {
      Field field = fieldFor(type.getRawClass(), property.getName());
      if (field != null
          && !isMeant(property)
          && model.names(property).stream().noneMatch(name -> stems.contains(Accessors.stem(name)))
          && written.stream()
              .noneMatch(
                  each ->
                      each.getMember() != null
                          && Accessors.stem(each.getMember().getName().replaceFirst("^get", ""))
                              .equals(Accessors.stem(field.getName())))
          && (property instanceof CreatorProperty || written.isEmpty())) {
        return silent(
            "would lose its field \"%s\", which has no getter. Add one, or put @JsonProperty on the field. If it is not meant to be sent, put @JsonProperty(access = WRITE_ONLY) where it is read"
                .formatted(field.getName()));
      }
    }
    List<Field> fields = Accessors.fields(type.getRawClass());
    return written.isEmpty() && !fields.isEmpty() && !hasIgnorals(type)
        ? silent(
            "would be sent as {} and lose its field \"%s\", which has no getter. Add one, or put @JsonProperty on the field. If it is not meant to be sent, mark it @JsonIgnore"
                .formatted(fields.get(0).getName()))
        : null;
  }

  private @Nullable Flaw readingFlaw(JavaType type) {
    ValueDeserializer<?> deserializer;
    try {
      deserializer = model.deserializer(type);
    } catch (DatabindException e) {
      return loud(
          "cannot be read: "
              + e.getOriginalMessage()
              + (type.isMapLikeType()
                  ? ". Give the key's class a @JsonValue and a @JsonCreator, or make it a record"
                  : ""));
    }
    if (deserializer instanceof AbstractDeserializer) {
      return loud(
          "cannot be read, because nothing says which subtype a value has. Add @JsonTypeInfo(use = SIMPLE_NAME)");
    }
    if (ForeignClasses.cannotCreateContainer(deserializer)) {
      return loud(
          "cannot be read, because it has no constructor without parameters. Declare it as a List, a Set or a Map");
    }
    if (!(deserializer instanceof BeanDeserializerBase bean)) {
      return null;
    }
    List<SettableBeanProperty> read = model.read(type);
    read.forEach(this::addTypeOf);
    List<BeanPropertyWriter> written = model.written(type);
    ValueInstantiator creators = bean.getValueInstantiator();
    if (written != null
        && !creators.canCreateUsingDefault()
        && !creators.canCreateFromObjectWith()
        && !creators.canCreateUsingDelegate()
        && !creators.canCreateUsingArrayDelegate()
        && !creators.canCreateFromString()) {
      return loud(
          "cannot be read, so its fields %s cannot arrive. Give it one constructor, compiled with -parameters (-java-parameters in Kotlin), or put @JsonCreator on one, or name its builder with @JsonDeserialize"
              .formatted(written.stream().map(BeanPropertyWriter::getName).toList()));
    }
    Set<String> names =
        read.stream().flatMap(each -> model.names(each).stream()).collect(Collectors.toSet());
    for (BeanPropertyWriter property :
        Objects.requireNonNullElse(written, List.<BeanPropertyWriter>of())) {
      Field field = fieldFor(creators.getValueClass(), property.getName());
      if (bean instanceof BuilderBasedDeserializer
          && field != null
          && !names.contains(property.getName())
          && !isMeant(property)) {
        return silent(
            "would lose its field \"%s\", because no method of its builder takes \"%s\". Put @JsonPOJOBuilder(withPrefix = \"\") on the builder, or @JsonProperty(\"%2$s\") on that method"
                .formatted(field.getName(), property.getName()));
      }
    }
    return null;
  }

  private static Flaw silent(String text) {
    return new Flaw(text, true);
  }

  private static Flaw loud(String text) {
    return new Flaw(text, false);
  }

  private boolean hasIgnorals(JavaType type) {
    BeanDescription bean = model.reading().introspectBeanDescription(type);
    return !bean.getIgnoredPropertyNames().isEmpty()
        || bean.getClassAnnotations().has(JsonIgnoreProperties.class)
        || Accessors.fields(type.getRawClass()).stream()
            .anyMatch(field -> field.isAnnotationPresent(JsonIgnore.class));
  }

  /** Whether the class's author has said that a property goes only one way, or is not plain. */
  private static boolean isMeant(BeanProperty property) {
    JsonProperty mark = property.getAnnotation(JsonProperty.class);
    return (mark != null && mark.access() != JsonProperty.Access.AUTO)
        || property.getAnnotation(JsonUnwrapped.class) != null
        || property.getAnnotation(JacksonInject.class) != null
        || (property instanceof SettableBeanProperty settable && settable.isIgnorable());
  }

  private static @Nullable Field fieldFor(Class<?> type, String property) {
    return Accessors.fields(type).stream()
        .filter(
            field ->
                Accessors.stem(field.getName()).equals(Accessors.stem(property))
                    && !field.isAnnotationPresent(JsonIgnore.class))
        .findFirst()
        .orElse(null);
  }
}
