package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.RpcStatusException;
import dev.podrpc.rig.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A pod and a caller of the last release, beside today's, on one queue. */
@EnabledIfSystemProperty(named = Release.FOLDER, matches = ".+")
class MixedFleetTest extends LabTest {
  private static Release release;

  @BeforeAll
  static void compile(@TempDir Path directory) throws IOException {
    release = new Release(directory);
  }

  @BeforeEach
  void startBothPods() throws IOException {
    pod(
        "new",
        text -> {
          if (text.equals("bad")) {
            throw new RpcStatusException(409, "BAD_TEXT", "No.");
          }
          return text + " by new";
        });
    rig.own(release.run("Pod", rig.uri())).awaitOutput("Serving");
  }

  @Test
  void anOldCallerIsAnsweredByBothPods() throws IOException {
    String output = rig.own(release.run("Caller", rig.uri())).awaitSuccess();

    check(
        output
            .lines()
            .filter(line -> line.startsWith("= "))
            .map(line -> line.substring(2))
            .toList());
  }

  @Test
  void aNewCallerIsAnsweredByBothPods() {
    LabClient lab = client().withTimeout(LONG);
    // The new pod calls the method quick, so packs are sent, and the old pod refuses them.
    many(2000, i -> lab.echoLater("x")).forEach(call -> assertThat(call.join()).startsWith("x by"));
    List<String> answers = new ArrayList<>();

    many(500, i -> lab.echoLater("echo " + i)).forEach(call -> answers.add(call.join()));
    answers.addAll(many(20, i -> lab.work("work " + i)));
    for (String pod : List.of("old", "new")) {
      lab.ping(pod);
      answers.add(lab.session(pod, "session"));
      RpcStatusException error =
          catchThrowableOfType(RpcStatusException.class, () -> lab.session(pod, "bad"));
      answers.add(pod + ":" + error.statusCode() + " " + error.reason());
    }

    check(answers);
  }

  private static void check(List<String> answers) {
    assertThat(answers).hasSize(524);
    checkShared("echo ", answers.subList(0, 500));
    checkShared("work ", answers.subList(500, 520));
    assertThat(answers.subList(520, 524))
        .containsExactly(
            "old:session by old", "old:409 BAD_TEXT", "new:session by new", "new:409 BAD_TEXT");
  }

  private static void checkShared(String prefix, List<String> answers) {
    assertThat(answers.stream().map(answer -> answer.replaceFirst(" by (old|new)$", "")))
        .isEqualTo(many(answers.size(), i -> prefix + i));
    assertThat(answers)
        .anyMatch(answer -> answer.endsWith("old"))
        .anyMatch(answer -> answer.endsWith("new"));
  }
}
