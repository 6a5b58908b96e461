package dev.podrpc.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PodSearchTest {
  @RegisterExtension final World world = new World();

  @Test
  void aPauseOfThisProcessIsNotTakenForTheEndOfTheReports() throws Exception {
    world.pod(options -> options.hostId("a"));
    RpcRuntime caller = world.runtime(options -> options);
    FutureTask<List<String>> search = new FutureTask<>(() -> caller.pods(Jobs.class));
    Thread searching = new Thread(search);
    searching.start();
    await().until(() -> searching.getState() == Thread.State.TIMED_WAITING);
    world.clock.runAll();

    world.clock.pause(1000);
    world.clock.advance(499);
    await().during(Duration.ofMillis(200)).until(() -> !search.isDone());
    world.clock.advance(2);

    await().until(search::isDone);
    assertThat(search.get()).containsExactly("a");
  }
}
