package dev.podrpc.spring;

import dev.podrpc.spring.app.App;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.net.URI;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts real applications on a test's broker, which they find through spring.rabbitmq. */
@WithBroker
abstract class BootFixture {
  TestBroker broker;

  @BeforeEach
  void takeBroker(TestBroker broker) {
    this.broker = broker;
  }

  SpringApplicationBuilder app(Class<?>... beans) {
    URI uri = URI.create(broker.uri());
    String[] user = uri.getUserInfo().split(":", 2);
    return new SpringApplicationBuilder(App.class)
        .sources(beans)
        .registerShutdownHook(false)
        .properties(
            "spring.main.banner-mode=off",
            "spring.application.name=pipecat-manager",
            "spring.rabbitmq.host=" + uri.getHost(),
            "spring.rabbitmq.port=" + uri.getPort(),
            "spring.rabbitmq.username=" + user[0],
            "spring.rabbitmq.password=" + user[1],
            "spring.rabbitmq.virtual-host=" + uri.getPath().substring(1),
            "podrpc.host-id=pod-1");
  }

  ConfigurableApplicationContext run(Class<?>... beans) {
    return run(app(beans));
  }

  ConfigurableApplicationContext run(SpringApplicationBuilder app) {
    return broker.closeAfter(app.run());
  }
}
