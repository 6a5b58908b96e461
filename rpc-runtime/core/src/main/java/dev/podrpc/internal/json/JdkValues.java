package dev.podrpc.internal.json;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of the JDK's classes arrive whole, whatever the zone and the locale of the two JVMs. A
 * class that is not listed is taken not to. Classes are listed by name, since a program need not
 * have their modules.
 */
final class JdkValues {
  private static final Set<String> WHOLE =
      Stream.of(
              in("java.io", "Serializable"),
              in("java.lang", "Boolean Byte Character Short Integer Long Float Double Number"),
              in("java.lang", "CharSequence String StringBuffer StringBuilder"),
              in("java.lang", "Class Iterable Object Void"),
              in("java.math", "BigDecimal BigInteger"),
              in("java.net", "URI URL"),
              in("java.nio", "ByteBuffer charset.Charset"),
              in("java.sql", "Timestamp"),
              in("java.time", "Duration Instant LocalDate LocalDateTime LocalTime MonthDay"),
              in("java.time", "OffsetDateTime OffsetTime Period Year YearMonth ZoneId ZoneOffset"),
              in("java.util", "BitSet Currency Date Locale Map$Entry TimeZone UUID"),
              in("java.util", "OptionalDouble OptionalInt OptionalLong"),
              in("java.util.concurrent.atomic", "AtomicBoolean AtomicInteger AtomicLong"),
              in("javax.xml", "datatype.Duration namespace.QName"))
          .flatMap(names -> names)
          .collect(Collectors.toUnmodifiableSet());

  private static final String CALENDAR = "loses its time zone. Use OffsetDateTime";
  private static final String FILE =
      "is made absolute with the sender's working directory. Use a String";
  private static final String ADDRESS =
      "is sent as its host name or as its address, and loses the other. Use a String";

  /** What happens to the classes that are most often tried, and what to use instead. */
  private static final Map<String, String> LOSSES =
      Map.ofEntries(
          entry("java.io.File", FILE),
          entry("java.nio.file.Path", FILE),
          entry("java.net.InetAddress", ADDRESS),
          entry("java.net.Inet4Address", ADDRESS),
          entry("java.net.Inet6Address", ADDRESS),
          entry("java.net.InetSocketAddress", ADDRESS),
          entry("java.sql.Date", "can arrive as another day in another time zone. Use LocalDate"),
          entry("java.sql.Time", "loses its milliseconds. Use LocalTime"),
          entry(
              "java.time.ZonedDateTime",
              "keeps its offset but loses its region, such as Europe/Paris. Use OffsetDateTime, or enable DateTimeFeature.WRITE_DATES_WITH_ZONE_ID if no Go service reads it"),
          entry("java.util.Calendar", CALENDAR),
          entry("java.util.GregorianCalendar", CALENDAR),
          entry(
              "java.util.regex.Pattern", "loses its flags. Use a String, with flags such as (?i)"),
          entry("javax.xml.datatype.XMLGregorianCalendar", CALENDAR));

  private JdkValues() {}

  static boolean includes(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  /** Whether Jackson is known to change some values of the class. */
  static boolean isKnownToChange(Class<?> type) {
    return LOSSES.containsKey(type.getName());
  }

  /** Says why a class of the JDK may not arrive whole, and what to do. Null means that it does. */
  static @Nullable String loss(Class<?> type) {
    if (type.isPrimitive() || type.isEnum() || WHOLE.contains(type.getName())) {
      return null;
    }
    return LOSSES.getOrDefault(
        type.getName(),
        "is not one of the JDK's classes that are known to arrive whole. Send its contents in a record, or register a serializer and a deserializer for it with RpcRuntime.Builder.json");
  }

  private static Stream<String> in(String packageName, String names) {
    return Stream.of(names.split(" ")).map(name -> packageName + "." + name);
  }
}
