package dev.podrpc.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A quick, seeded stand-in for the fuzzer, on its seeds. */
class JunkTest {
  private static final List<String> ENVELOPES = seeds("envelopes");
  private static final List<String> URIS = seeds("uris");
  private static final List<byte[]> CBOR =
      seeds("cbor").stream().map(HexFormat.of()::parseHex).toList();

  @Test
  void theSeedsAreGoodRequests() {
    assertThat(ENVELOPES.subList(0, 2))
        .allMatch(seed -> FuzzedServer.answer(seed.getBytes(UTF_8), 0) == 200);
    assertThat(CBOR.subList(0, 2)).allMatch(seed -> FuzzedServer.answer(seed, 0) == 200);
    assertThat(URIS).allMatch(uri -> FuzzedServer.answer(get(uri), 0) == 200);
  }

  @Property(seed = "20261225", tries = 3000)
  void aDamagedRequestGetsOneReplyThatIsNoServerError(@ForAll long seed) {
    Random random = new Random(seed);
    String request =
        random.nextBoolean()
            ? ENVELOPES.get(random.nextInt(ENVELOPES.size()))
            : new String(get(URIS.get(random.nextInt(URIS.size()))), UTF_8);
    assertThat(FuzzedServer.answer(damage(request.getBytes(UTF_8), random), 0)).isIn(200, 400, 404);
  }

  @Property(seed = "20261225", tries = 5000)
  void damagedCborIsReadOrRefusedAsAnyKindOfMessage(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] damaged = damage(CBOR.get(random.nextInt(CBOR.size())).clone(), random);

    assertThatCode(() -> FuzzedServer.Envelope.fuzzerTestOneInput(damaged))
        .doesNotThrowAnyException();
  }

  private static byte[] damage(byte[] bytes, Random random) {
    for (int hits = random.nextInt(1, 3); hits > 0; hits--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
    }
    return bytes;
  }

  private static byte[] get(String uri) {
    return ("{\"method\":\"GET\",\"uri\":\"" + uri + "\"}").getBytes(UTF_8);
  }

  private static List<String> seeds(String name) {
    try {
      return Files.readAllLines(Path.of("src/test/resources/fuzz", name + ".txt"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
