package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.rig.Child;
import dev.podrpc.rig.Release;
import java.io.IOException;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Delayed requests pass between each release and today's code, in both directions. */
@EnabledIfSystemProperty(named = Release.FOLDER, matches = ".+")
@EnabledIf(LabTest.ON_RABBITMQ)
class StoredRequestsTest extends LabTest {
  @ParameterizedTest
  @EnumSource
  void whatTheReleaseLeftInTheBrokerRunsOnANewPod(Release release) throws IOException {
    rig.own(release.run("release.Delayer", rig.uri())).awaitSuccess();

    Pod pod = pod("new");
    client().withTimeout(LONG).after(SHORT).work("new");

    eventually()
        .untilAsserted(
            () ->
                assertThat(pod.runs())
                    .containsExactlyInAnyOrder(
                        "stored work", "stored echo", "stored session", "new"));
  }

  @ParameterizedTest
  @EnumSource
  void anOldPodRunsWhatANewCallerDelays(Release release) throws IOException {
    Child old = rig.own(release.run("release.Pod", rig.uri())).awaitOutput("Serving");
    rig.peer().declare(Lab.QUEUE);
    LabClient.Delayed later = client().withTimeout(LONG).after(SHORT);

    later.work("shared");
    later.session("old", "own");

    eventually().untilAsserted(() -> assertThat(old.output()).contains("Ran shared", "Ran own"));
  }
}
