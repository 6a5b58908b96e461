/** The podrpc runtime. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.podrpc {
  requires transitive dev.podrpc.annotation;
  requires transitive com.fasterxml.jackson.annotation;
  requires transitive micrometer.core;
  requires transitive micrometer.observation;
  requires transitive org.jspecify;
  requires transitive tools.jackson.databind;
  requires com.github.benmanes.caffeine;
  requires com.rabbitmq.client;
  requires micrometer.commons;
  requires org.slf4j;
  requires tools.jackson.dataformat.cbor;
  requires static com.google.errorprone.annotations;
  requires static context.propagation;
  requires static io.opentelemetry.api;
  requires static io.opentelemetry.context;
  requires static io.smallrye.mutiny;
  requires static org.reactivestreams;
  requires static reactor.core;
  // For the AMQP client, which is an automatic module and so cannot ask for them.
  requires java.security.sasl;
  requires java.sql;

  exports dev.podrpc;
  exports dev.podrpc.generated;

  opens dev.podrpc.internal.wire to
      tools.jackson.databind;
}
