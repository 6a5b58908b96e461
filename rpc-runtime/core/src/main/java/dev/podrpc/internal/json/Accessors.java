package dev.podrpc.internal.json;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.PropertyNamingStrategy;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.introspect.PotentialCreator;
import tools.jackson.databind.util.ClassUtil;

/**
 * Tells Jackson which field, accessor and constructor parameter belong together, where their names
 * do not follow the bean convention. Jackson alone would write {@code isActive()} as "active", read
 * the parameter {@code isActive} from "is_active", and so lose the value. Nothing here changes the
 * name of a property that Jackson writes already.
 */
final class Accessors extends NopAnnotationIntrospector {
  private static final long serialVersionUID = 1L;
  private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu}.*)");

  /**
   * A name without what naming habits add to it: {@code mName}, {@code _name} or {@code isName}.
   */
  static String stem(String name) {
    return name.replaceFirst("^(?:m|is)(?=[\\p{Lu}_])", "")
        .replace("_", "")
        .toLowerCase(Locale.ROOT);
  }

  /** The instance fields of a class and of its parents outside the JDK. */
  static List<Field> fields(Class<?> type) {
    return Stream.<Class<?>>iterate(
            type, each -> each != null && !ClassUtil.isJDKClass(each), Class::getSuperclass)
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
        .filter(field -> !field.isSynthetic())
        .toList();
  }

  /** Links a private field to its getter, so that Jackson sets the field if there is no setter. */
  @Override
  public @Nullable String findImplicitPropertyName(MapperConfig<?> config, AnnotatedMember member) {
    if (!(config instanceof DeserializationConfig)
        || !(member.getMember() instanceof Field field)
        || Modifier.isPublic(field.getModifiers())
        || member.annotations().anyMatch(Accessors::isJacksons)) {
      return null;
    }
    Method getter = getterOf(field.getDeclaringClass(), field.getName());
    if (getter == null) {
      return null;
    }
    if (!isSameValue(field, getter)) {
      // The getter computes something else from the field. This name matches no getter.
      return Modifier.isFinal(field.getModifiers()) ? "$" + field.getName() : null;
    }
    boolean hasRival =
        fields(field.getDeclaringClass()).stream()
                .filter(each -> stem(each.getName()).equals(stem(field.getName())))
                .count()
            > 1;
    // Jackson itself links names that differ only in case.
    return hasRival || field.getName().equalsIgnoreCase(propertyName(getter))
        ? null
        : propertyName(getter);
  }

  /** Lets a constructor parameter also take its getter's name. */
  @Override
  public @Nullable List<PropertyName> findPropertyAliases(
      MapperConfig<?> config, Annotated annotated) {
    if (!(annotated instanceof AnnotatedParameter parameter)
        || !(parameter.getMember() instanceof Executable creator)
        || parameter.annotations().anyMatch(Accessors::isJacksons)) {
      return null;
    }
    String name = creator.getParameters()[parameter.getIndex()].getName();
    Method getter = getterOf(parameter.getDeclaringClass(), name);
    if (getter == null
        || propertyName(getter).equals(name)
        || Arrays.stream(creator.getParameters())
                .filter(each -> stem(each.getName()).equals(stem(name)))
                .count()
            > 1) {
      return null;
    }
    PropertyNamingStrategy naming = config.getPropertyNamingStrategy();
    String plain = propertyName(getter);
    String named =
        naming == null ? plain : naming.nameForConstructorParameter(config, parameter, plain);
    return List.of(PropertyName.construct(named), PropertyName.construct(plain));
  }

  /** Uses a class's only constructor even if it is not public, as in a class that has a builder. */
  @Override
  public @Nullable PotentialCreator findPreferredCreator(
      MapperConfig<?> config,
      AnnotatedClass type,
      List<PotentialCreator> constructors,
      List<PotentialCreator> factories,
      Optional<PotentialCreator> withNoParameters) {
    if (withNoParameters.isPresent()
        || constructors.size() != 1
        || type.getRawType().isRecord()
        || type.getRawType().isEnum()
        || Arrays.stream(type.getRawType().getDeclaredMethods())
            .anyMatch(
                method ->
                    method.isAnnotationPresent(JsonValue.class)
                        || method.isAnnotationPresent(JsonCreator.class))
        || !(constructors.get(0).creator().getMember() instanceof Executable only)
        || Modifier.isPublic(only.getModifiers())) {
      return null;
    }
    List<String> names =
        fields(type.getRawType()).stream().map(field -> stem(field.getName())).toList();
    return Arrays.stream(only.getParameters())
            .allMatch(each -> names.contains(stem(each.getName())))
        ? constructors.get(0)
        : null;
  }

  /** Writes a field whose accessor is in the style of a record's: {@code name()}. */
  @Override
  public @Nullable PropertyName findNameForSerialization(
      MapperConfig<?> config, Annotated annotated) {
    return annotated.getAnnotated() instanceof Field field
            && hasFluentAccessor(field)
            && ((AnnotatedMember) annotated).annotations().noneMatch(Accessors::isJacksons)
        ? PropertyName.USE_DEFAULT
        : null;
  }

  @Override
  public @Nullable PropertyName findNameForDeserialization(
      MapperConfig<?> config, Annotated annotated) {
    return findNameForSerialization(config, annotated);
  }

  /** A class that also has getters may use such a method for a cached or computed value. */
  private static boolean hasFluentAccessor(Field field) {
    Class<?> type = field.getDeclaringClass();
    return !type.isRecord()
        && fields(type).contains(field)
        && readers(type)
            .noneMatch(
                method ->
                    GETTER.matcher(method.getName()).matches()
                        && fields(type).stream()
                            .noneMatch(each -> each.getName().equals(method.getName())))
        && fields(type).stream()
            .noneMatch(each -> Modifier.isPublic(each.getModifiers()) || hasJacksons(each))
        && Arrays.stream(type.getDeclaredMethods()).noneMatch(Accessors::hasJacksons)
        && getterOf(type, field.getName()) == null
        && readers(type).anyMatch(method -> method.getName().equals(field.getName()));
  }

  private static @Nullable Method getterOf(Class<?> type, String name) {
    List<Method> getters =
        readers(type)
            .filter(method -> GETTER.matcher(method.getName()).matches())
            .filter(method -> stem(propertyName(method)).equals(stem(name)))
            .toList();
    return getters.size() == 1 && !type.isRecord() ? getters.get(0) : null;
  }

  private static Stream<Method> readers(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> method.getParameterCount() == 0 && !method.isBridge())
        .filter(
            method ->
                !Modifier.isStatic(method.getModifiers())
                    && !ClassUtil.isJDKClass(method.getDeclaringClass()));
  }

  /** Jackson's name for a getter's property, before the naming strategy. */
  private static String propertyName(Method getter) {
    String name = getter.getName().replaceFirst("^(get|is)", "");
    return name.length() > 1 && Character.isUpperCase(name.charAt(1))
        ? name
        : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  private static boolean isSameValue(Field field, Method getter) {
    Class<?> returned = getter.getReturnType();
    return returned.isAssignableFrom(field.getType())
        || returned == Optional.class
        || ClassUtil.primitiveType(returned) == field.getType()
        || ClassUtil.primitiveType(field.getType()) == returned;
  }

  private static boolean hasJacksons(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations()).anyMatch(Accessors::isJacksons);
  }

  private static boolean isJacksons(Annotation annotation) {
    return annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class)
        || annotation.annotationType().isAnnotationPresent(JacksonAnnotationsInside.class);
  }
}
