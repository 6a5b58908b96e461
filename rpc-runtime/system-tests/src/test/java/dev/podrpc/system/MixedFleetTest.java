package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.mixed.Features;
import dev.podrpc.mixed.FeaturesCaller;
import dev.podrpc.mixed.FeaturesCaller.Scenario;
import dev.podrpc.mixed.FeaturesPod;
import dev.podrpc.mixed.FeaturesServer;
import dev.podrpc.rig.Release;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pod and a caller of each release, beside today's, on one queue. */
@EnabledIfSystemProperty(named = Release.FOLDER, matches = ".+")
class MixedFleetTest extends LabTest {
  private void startBothPods(Release release) throws IOException {
    pod(
        "new",
        text -> {
          if (text.equals("bad")) {
            throw new RpcStatusException(409, "BAD_TEXT", "No.");
          }
          return text + " by new";
        });
    rig.own(release.run("release.Pod", rig.uri())).awaitOutput("Serving");
  }

  @ParameterizedTest
  @EnumSource
  void anOldCallerIsAnsweredByBothPods(Release release) throws IOException {
    startBothPods(release);
    String output = rig.own(release.run("release.Caller", rig.uri())).awaitSuccess();

    check(answersIn(output));
  }

  @ParameterizedTest
  @EnumSource
  void aNewCallerIsAnsweredByBothPods(Release release) throws IOException {
    startBothPods(release);
    LabClient lab = client().withTimeout(LONG);
    // The new pod calls the method quick, so packs are sent, which a 0.1.0 pod refuses.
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

  /** Who calls whom, for the features that 0.1.0 does not have. */
  enum Direction {
    OLD_CALLS_NEW,
    NEW_CALLS_OLD
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatNeedsMoreCreditArrivesWhole(Direction direction) throws IOException {
    serveFeatures(direction);

    assertThat(call(direction, Scenario.STREAM, ""))
        .isEqualTo(many(FeaturesCaller.STREAM_ITEMS, i -> i).toString());
  }

  @ParameterizedTest
  @EnumSource
  void cancellingACallOrAStreamReachesTheHandler(Direction direction) throws IOException {
    serveFeatures(direction);

    assertThat(call(direction, Scenario.CANCEL, "")).isEqualTo("[call cancelled, stream closed]");
  }

  @ParameterizedTest
  @EnumSource
  void aOneWayCallRuns(Direction direction) throws IOException {
    serveFeatures(direction);

    assertThat(call(direction, Scenario.ONE_WAY, "")).isEqualTo("[sent one way]");
  }

  @ParameterizedTest
  @EnumSource
  void thePodIsFound(Direction direction) throws IOException {
    serveFeatures(direction);

    assertThat(call(direction, Scenario.PODS, ""))
        .isEqualTo(direction == Direction.OLD_CALLS_NEW ? "[new]" : "[old]");
  }

  @ParameterizedTest
  @EnumSource
  void packsOfRequestsAndOfRepliesAreRead(Direction direction) throws IOException {
    serveFeatures(direction);
    PackCounter packs = new PackCounter(rig.peer(), "counted." + Features.QUEUE, Features.QUEUE);

    // Calls are packed only once the pod has warmed up enough to call the method quick.
    eventually()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> {
              assertThat(call(direction, Scenario.BURSTS, "counted."))
                  .isEqualTo(many(FeaturesCaller.BURST_CALLS, i -> i).toString());
              return packs.ofRequests() > 0 && packs.ofReplies() > 0;
            });

    assertThat(packs.refused()).isZero();
  }

  private void serveFeatures(Direction direction) throws IOException {
    if (direction == Direction.OLD_CALLS_NEW) {
      rig.serve(
          rig.runtime("features", options -> options.hostId("new")),
          FeaturesServer.bind(new FeaturesPod()));
    } else {
      rig.own(Release.V0_2_0.run(FeaturesPod.class.getName(), rig.uri())).awaitOutput("Serving");
      rig.peer().declare(Features.QUEUE); // So that the rig deletes it.
    }
  }

  /** Returns what the caller saw. */
  private String call(Direction direction, Scenario scenario, String queuePrefix)
      throws IOException {
    if (direction == Direction.NEW_CALLS_OLD) {
      try (RpcRuntime runtime = FeaturesCaller.connect(rig.uri(), queuePrefix)) {
        return FeaturesCaller.run(scenario, runtime).toString();
      }
    }
    String output =
        rig.own(
                Release.V0_2_0.run(
                    FeaturesCaller.class.getName(), rig.uri(), queuePrefix, scenario.name()))
            .awaitSuccess();
    return String.join("\n", answersIn(output));
  }

  private static List<String> answersIn(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("= "))
        .map(line -> line.substring(2))
        .toList();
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
