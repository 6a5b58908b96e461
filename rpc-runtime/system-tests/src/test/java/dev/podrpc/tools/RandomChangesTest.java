package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireFormat;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

@Tag("slow")
class RandomChangesTest {
  private static final long SEED = Long.getLong("podrpc.changes.seed", 1);
  private static final int CHANGES = Integer.getInteger("podrpc.changes.count", 50);
  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  private static final WireFormat WIRE = new EnvelopeFormat(MAPPER, 1 << 20);

  private final Random random = new Random(SEED);

  @Test
  void wheneverTheCheckPassesValuesTravelUnchangedInBothDirections(@TempDir Path folder)
      throws Exception {
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    while (before.size() < CHANGES) {
      RandomContract contract = new RandomContract(random);
      String source = contract.source();
      contract.change();
      if (!contract.source().equals(source)) {
        before.add(source);
        after.add(contract.source());
      }
    }
    Version old = Version.compile(folder.resolve("old"), before);
    Version now = Version.compile(folder.resolve("new"), after);
    List<BreakingChange> changes = Compatibility.compare(old.document(), now.document());

    int passed = 0;
    for (int i = 0; i < CHANGES; i++) {
      if (Version.findings(changes, i).isEmpty()) {
        passed++;
        String change = "seed " + SEED + ", from\n" + before.get(i) + "\nto\n" + after.get(i);
        call(old, now, "m" + i, change);
        call(now, old, "m" + i, change);
      }
    }
    assertThat(passed).as("changes that passed the check").isGreaterThan(CHANGES / 10);
  }

  private void call(Version caller, Version pod, String name, String change)
      throws ReflectiveOperationException {
    MethodCodec calling = new MethodCodec(MAPPER, descriptor(caller, name));
    MethodCodec serving = new MethodCodec(MAPPER, descriptor(pod, name));
    RouteTable<String> routes = new RouteTable<>();
    routes.add(descriptor(pod, name).route(), name);
    DeclaredValues values = new DeclaredValues(random);
    for (int i = 0; i < 20; i++) {
      List<Object> sent = new ArrayList<>();
      for (AnnotatedType type : method(caller, name).getAnnotatedParameterTypes()) {
        // One item stands for a stream.
        sent.add(
            values.of(
                type instanceof AnnotatedParameterizedType stream
                    ? stream.getAnnotatedActualTypeArguments()[0]
                    : type));
      }
      WireFormat wire = WIRE.in(i % 2 == 0 ? Encoding.JSON : Encoding.CBOR);
      Object result = values.of(method(pod, name).getAnnotatedReturnType());

      var request =
          wire.readRequest(
              wire.request(
                  "POST", calling.uri(sent.toArray()), "test", "id", calling.data(sent.toArray())));
      Object[] received =
          serving.readArguments(routes.match("POST", request.uri(), 0), request.data(), null);
      int stream = calling.inputIndex();
      if (stream >= 0) {
        received[stream] = serving.readInput(wire.item(calling.inputData(sent.get(stream))));
      }
      Object returned =
          calling.readResult(wire.readReply(wire.reply(200, serving.resultData(result))).data());

      assertThat(DeclaredValues.meaning(Arrays.asList(received)))
          .as("%s", change)
          .isEqualTo(DeclaredValues.meaning(sent));
      assertThat(DeclaredValues.meaning(returned))
          .as("%s", change)
          .isEqualTo(DeclaredValues.meaning(result));
    }
  }

  private static MethodDescriptor descriptor(Version version, String name) {
    return Contracts.describe(version.api()).methods().stream()
        .filter(each -> each.name().method().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Method method(Version version, String name) {
    return Stream.of(version.api().getMethods())
        .filter(each -> each.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
