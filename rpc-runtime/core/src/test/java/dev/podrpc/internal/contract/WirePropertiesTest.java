package dev.podrpc.internal.contract;

import static dev.podrpc.generated.Operation.generic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.generated.Contract;
import dev.podrpc.generated.Operation;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

class WirePropertiesTest {
  private static final String SEED = "20261225";
  private static final List<Codecs> BOTH = Stream.of(Encoding.values()).map(Codecs::new).toList();

  @Provide
  Arbitrary<String> text() {
    Arbitrary<String> awkward =
        Arbitraries.of(
            "/", "%", "%2F", "+", " ", "?", "#", "..", ".", "&", "=", ",", "größe", "\"", "\\",
            "\0", "\n", "😀", "\ud83d", "\ude00", "null", "lookup", "{id}");
    return Arbitraries.oneOf(awkward, Arbitraries.strings().ofMaxLength(3))
        .list()
        .ofMaxSize(4)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = SEED)
  void anyStringInAPathArrivesUnchangedOrIsRefused(@ForAll("text") String value) {
    Contract contract = Contract.of("Test", "q", "{queue}.{host}");
    contract.operation("lookup", "GET /v1/lookup").returns(void.class);
    Operation<?> get =
        contract.operation("get", "GET /v1/{id}").path("id", String.class).returns(void.class);

    arrivesUnless(value.isEmpty() || value.equals("lookup") || isBroken(value), get, value);
  }

  @Property(seed = SEED)
  void anyStringInAQueryArrivesUnchangedOrIsRefused(
      @ForAll("text") String one, @ForAll @Size(max = 3) List<@From("text") String> list) {
    Operation<?> find =
        Codecs.operation("GET /v1")
            .query(1, "one", String.class)
            .query(0, "list", generic(List.class, String.class))
            .returns(void.class);

    arrivesUnless(
        isBroken(one)
            || list.stream().anyMatch(WirePropertiesTest::isBroken)
            || list.equals(List.of("")),
        find,
        one,
        list);
  }

  @Property(seed = SEED)
  void anyStringInABodyArrivesUnchanged(@ForAll("text") String value) {
    arrivesUnless(
        false, Codecs.operation("POST /v1").field("text", String.class).returns(void.class), value);
    arrivesUnless(
        false, Codecs.operation("POST /v1").body(String.class).returns(void.class), value);
  }

  @Property(seed = SEED)
  void anyStringAsAKeyArrivesUnchangedOrIsRefused(@ForAll("text") String key) {
    arrivesUnless(
        isBroken(key),
        Codecs.operation("POST /v1")
            .body(generic(Map.class, String.class, Object.class))
            .returns(void.class),
        Map.of(key, 1));
  }

  @Property(seed = SEED, tries = 300)
  void anyInstantIsReadAtAnyOffsetWithAnyFraction(@ForAll long seed) {
    Random random = new Random(seed);
    int digits = random.nextInt(10);
    long nanos = random.nextLong((long) Math.pow(10, digits)) * (long) Math.pow(10, 9 - digits);
    Instant instant = Instant.ofEpochSecond(random.nextInt(), nanos);
    String pattern =
        "uuuu-MM-dd'T'HH:mm:ss"
            + (digits == 0 ? "" : "." + "S".repeat(digits))
            + List.of("XXX", "xxx", "xx").get(random.nextInt(3));
    OffsetDateTime local =
        instant.atOffset(
            ZoneOffset.ofTotalSeconds(random.nextInt(-2, 3) * random.nextInt(24) * 900));
    String json = "'" + DateTimeFormatter.ofPattern(pattern).format(local) + "'";

    for (Codecs codecs : BOTH) {
      assertThat(codecs.result(Instant.class, json)).isEqualTo(instant);
      assertThat(codecs.result(OffsetDateTime.class, json)).isEqualTo(local);
    }
  }

  @Property(seed = SEED)
  void anyNumbersAndBytesArriveAlikeInBothEncodings(@ForAll long seed, @ForAll byte[] bytes) {
    Random random = new Random(seed);
    BigInteger whole =
        new BigInteger(random.nextInt(130), random)
            .subtract(BigInteger.TWO.pow(random.nextInt(130)));
    Object[] sent = {
      Float.intBitsToFloat(random.nextInt()),
      Double.longBitsToDouble(random.nextLong()),
      random.nextLong() >> random.nextInt(64),
      whole,
      new BigDecimal(whole, random.nextInt(-3, 30)),
      bytes
    };
    Operation.Builder typed = Codecs.operation("POST /v1");
    for (Object value : sent) {
      typed.field(value.getClass().getSimpleName(), value.getClass());
    }
    Operation<?> untyped = Codecs.operation("POST /v1").body(Object.class).returns(void.class);

    arrivesUnless(false, typed.returns(void.class), sent);
    assertThat(Codecs.arguments(untyped, BOTH.get(1).request(untyped, (Object) sent)))
        .isEqualTo(Codecs.arguments(untyped, BOTH.get(0).request(untyped, (Object) sent)));
  }

  @Property(seed = SEED, tries = 300)
  void theRouteWithTheLeftmostLiteralsWins(@ForAll long seed) {
    Random random = new Random(seed);
    List<Route> routes =
        Stream.generate(() -> new Route("GET", segments(random, "a", "b", "{v}")))
            .limit(12)
            .distinct()
            .toList();
    RouteTable<Route> table = new RouteTable<>();
    routes.forEach(route -> table.add(route, route));
    List<String> path = segments(random, "a", "b", "c");

    RouteTable.Match<Route> match = table.match("GET", "/" + String.join("/", path) + "?x=/a", 0);

    // "{" sorts after every letter, so the least path is the one with the leftmost literals.
    Optional<Route> expected =
        routes.stream()
            .filter(
                route ->
                    ("/" + String.join("/", path)).matches(route.path().replace("{v}", "[^/]+")))
            .min(Comparator.comparing(Route::path));
    assertThat(Optional.ofNullable(match).map(RouteTable.Match::value)).isEqualTo(expected);
  }

  private static List<String> segments(Random random, String... choices) {
    return random.ints(random.nextInt(1, 4), 0, choices.length).mapToObj(i -> choices[i]).toList();
  }

  private static boolean isBroken(String text) {
    return !UTF_8.newEncoder().canEncode(text);
  }

  private static void arrivesUnless(boolean refused, Operation<?> operation, Object... arguments) {
    for (Codecs codecs : BOTH) {
      if (refused) {
        assertThatThrownBy(() -> codecs.request(operation, arguments))
            .isInstanceOf(IllegalArgumentException.class);
      } else {
        assertThat(Codecs.arguments(operation, codecs.request(operation, arguments)))
            .isEqualTo(arguments);
      }
    }
  }
}
