package dev.podrpc.internal.transport.amqp.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class PackTest {
  @Property(tries = 300, seed = "1")
  void anyMessagesComeOutAsTheyWentIn(
      @ForAll @Size(min = 1, max = 32) List<byte[]> messages,
      @ForAll String text,
      @ForAll long number) {
    List<Pack.Member> members =
        messages.stream()
            .map(
                message ->
                    new Pack.Member(
                        text, Map.<String, Object>of("a" + text, text, "n", number), message))
            .toList();

    assertThat(Pack.read(Pack.ofRequests(members))).usingRecursiveComparison().isEqualTo(members);
  }

  @Property(tries = 2000, seed = "1")
  void aDamagedPackIsReadOrRefusedAndNeverThrows(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] pack =
        Pack.ofReplies(
            Collections.nCopies(3, new Pack.Member("1", Map.of("a", 1L), "{}".getBytes(UTF_8))));
    pack[random.nextInt(pack.length)] = (byte) "{}[]\",:-9 ".charAt(random.nextInt(10));

    List<Pack.Member> read = Pack.read(Arrays.copyOf(pack, pack.length - random.nextInt(20)));

    assertThat(read == null || read.size() <= 3).isTrue();
  }

  @Test
  void aBrokenCborMemberDoesNotHarmTheOthers() {
    byte[] lyingLength = {(byte) 0xA1, 0x5A, 0x7F, 0, 0, 0};
    List<Pack.Member> members =
        List.of(
            new Pack.Member("1", Map.of("a", "é"), lyingLength),
            new Pack.Member("2", Map.of(), new byte[] {(byte) 0xA0}));

    assertThat(Pack.read(Pack.ofRequests(members))).usingRecursiveComparison().isEqualTo(members);
  }

  @Test
  void aPackIsAnEnvelopeThatAnyPodCanRead() {
    byte[] pack =
        Pack.ofRequests(
            Collections.nCopies(2, new Pack.Member("1", Map.of(), "{}".getBytes(UTF_8))));

    assertThat(JsonMapper.shared().readTree(pack).at("/data/messages")).hasSize(2);
  }
}
