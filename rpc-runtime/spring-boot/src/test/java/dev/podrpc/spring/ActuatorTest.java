package dev.podrpc.spring;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podrpc.HealthCheck;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.spring.app.App;
import dev.podrpc.spring.app.PipecatClient;
import dev.podrpc.spring.app.PipecatService;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

class ActuatorTest extends BootFixture {
  static class Gpu implements HealthCheck {
    volatile boolean works = true;

    @Override
    public boolean isHealthy() {
      return works;
    }
  }

  @Test
  void healthFollowsTheHealthCheckBeans() {
    ApplicationContext context =
        run(app(PipecatService.class, Gpu.class).properties("podrpc.health-interval=20ms"));
    await()
        .untilAsserted(() -> assertThat(health(context)).extracting("status.code").isEqualTo("UP"));

    context.getBean(Gpu.class).works = false;
    await()
        .untilAsserted(
            () -> assertThat(health(context)).extracting("status.code").isEqualTo("DOWN"));
    assertThat(health(context)).extracting("details.problems").asString().contains("Gpu\" fails");
  }

  @Test
  void aPatternsPolicyShowsInTheEndpointAndTheMeters() {
    ApplicationContext context =
        run(
            app(PipecatService.class)
                .properties(
                    "management.endpoints.web.exposure.include=breakers",
                    "podrpc.targets.pods.pattern=pipecat.*",
                    "podrpc.targets.pods.breaker.consecutive-failures=1"));
    PipecatClient client = context.getBean(PipecatClient.class);
    client.start();
    assertThatThrownBy(() -> client.stop("gone")).isInstanceOf(TargetUnavailableException.class);

    assertThat(context.getBean(BreakersEndpoint.class).breakers())
        .containsEntry("pipecat", "closed")
        .containsEntry("pipecat.gone", "open");
    assertThat(context.getBean(MeterRegistry.class).getMeters())
        .anyMatch(meter -> "pipecat.gone".equals(meter.getId().getTag("target")));
  }

  @Test
  void callsAreObservedInTheApplicationsRegistry() {
    ApplicationContext context = run(PipecatService.class);
    List<String> observed = new CopyOnWriteArrayList<>();
    context
        .getBean(ObservationRegistry.class)
        .observationConfig()
        .observationPredicate((name, any) -> observed.add(name));
    context.getBean(PipecatClient.class).start();
    assertThat(observed).hasSize(2).allMatch(name -> name.startsWith("podrpc."));
  }

  /** An application, for a class loader that has no Actuator. */
  public record Plain(String uri) implements Callable<String> {
    @Override
    public String call() {
      try (ConfigurableApplicationContext context =
          new SpringApplicationBuilder(App.class, PipecatService.class)
              .registerShutdownHook(false)
              .properties("podrpc.service-name=plain", "podrpc.host-id=a", "podrpc.uri=" + uri)
              .run()) {
        return context.getBean(PipecatClient.class).stop("a")
            + ", health: "
            + context.containsBean("podrpcHealthIndicator");
      }
    }
  }

  @Test
  void anApplicationNeedsNoActuator() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      File file = new File(entry);
      if (!entry.isEmpty()
          && !file.getName().matches("spring-boot.*(actuator|health|micrometer).*")) {
        jars.add(file.toURI().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object plain =
          loader
              .loadClass(Plain.class.getName())
              .getConstructor(String.class)
              .newInstance(broker.uri());
      FutureTask<?> result = new FutureTask<>((Callable<?>) plain);
      Thread thread = new Thread(result);
      thread.setContextClassLoader(loader);
      thread.start();
      assertThat(result.get()).isEqualTo("stopped on a, health: false");
    }
  }

  /** By reflection, since the endpoint's package differs between the Boots that this runs on. */
  private static Object health(ApplicationContext context) {
    Object path = new String[] {"podrpc"};
    return requireNonNull(
        ReflectionTestUtils.invokeMethod(context.getBean("healthEndpoint"), "healthForPath", path));
  }
}
