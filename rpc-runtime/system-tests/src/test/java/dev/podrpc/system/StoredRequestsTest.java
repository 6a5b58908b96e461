package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.rig.Child;
import dev.podrpc.rig.Release;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Delayed requests pass between the last release and today's code, in both directions. */
@EnabledIfSystemProperty(named = Release.FOLDER, matches = ".+")
@EnabledIf(LabTest.ON_RABBITMQ)
class StoredRequestsTest extends LabTest {
  private static Release release;

  @BeforeAll
  static void compile(@TempDir Path directory) throws IOException {
    release = new Release(directory);
  }

  @Test
  void whatTheReleaseLeftInTheBrokerRunsOnANewPod() throws IOException {
    rig.own(release.run("Delayer", rig.uri())).awaitSuccess();

    Pod pod = pod("new");
    client().withTimeout(LONG).after(SHORT).work("new");

    eventually()
        .untilAsserted(
            () ->
                assertThat(pod.runs())
                    .containsExactlyInAnyOrder(
                        "stored work", "stored echo", "stored session", "new"));
  }

  @Test
  void anOldPodRunsWhatANewCallerDelays() throws IOException {
    Child old = rig.own(release.run("Pod", rig.uri())).awaitOutput("Serving");
    rig.peer().declare(Lab.QUEUE);
    LabClient.Delayed later = client().withTimeout(LONG).after(SHORT);

    later.work("shared");
    later.session("old", "own");

    eventually().untilAsserted(() -> assertThat(old.output()).contains("Ran shared", "Ran own"));
  }
}
