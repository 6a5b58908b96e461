package dev.podrpc.spring;

import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.podrpc.spring.app.App;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.net.URI;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts real applications on a test's broker, which they find through spring.rabbitmq. */
@WithBroker
abstract class BootFixture {
  private final ListAppender<ILoggingEvent> events = new ListAppender<>();
  TestBroker broker;

  @BeforeEach
  void takeBroker(TestBroker broker) {
    this.broker = broker;
    events.list = new CopyOnWriteArrayList<>();
  }

  SpringApplicationBuilder app(Class<?>... beans) {
    URI uri = URI.create(broker.uri());
    String[] user = uri.getUserInfo().split(":", 2);
    return new SpringApplicationBuilder(App.class)
        .sources(beans)
        .registerShutdownHook(false)
        .initializers(starting -> listen()) // Boot has reset the logging by then.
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

  /** What podrpc has logged in this test's applications, a line for each event. */
  String logged() {
    return events.list.stream().map(Object::toString).collect(joining("\n"));
  }

  private void listen() {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.podrpc");
    events.start();
    logger.addAppender(events);
    broker.<AutoCloseable>closeAfter(() -> logger.detachAppender(events));
  }
}
