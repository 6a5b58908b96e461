package dev.podrpc.internal.server;

import static dev.podrpc.generated.Operation.generic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import dev.podrpc.generated.Binding;
import dev.podrpc.generated.Contract;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.SystemScheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.transport.amqp.consume.OpenExchanges;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.Framing;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.WireException;
import dev.podrpc.internal.wire.WireFormat;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A server's whole path from bytes to reply, for the fuzzer. It throws if a request goes wrong. */
public final class FuzzedServer {
  @SuppressWarnings("ArrayRecordComponent")
  record Order(
      UUID id,
      Instant at,
      BigDecimal price,
      long count,
      double share,
      byte[] blob,
      float[] vector,
      Thread.State state,
      List<String> tags,
      Optional<String> note,
      Map<String, Object> extra) {}

  private static final WireFormat ENVELOPES =
      new EnvelopeFormat(Mappers.create(1 << 20, 500, builder -> {}), 1 << 20);
  private static final ServerMetrics METRICS = new ServerMetrics(new Telemetry(null, null, false));
  private static final Scheduler SCHEDULER = new SystemScheduler();
  private static final ServerOptions OPTIONS =
      new ServerOptions(
          "fuzzed",
          null,
          1,
          0,
          1 << 30,
          1,
          Duration.ZERO,
          Duration.ofMinutes(5),
          Duration.ZERO,
          "",
          new MethodRules.Table(List.of()),
          new Interceptors(List.of()),
          null);
  private static final ServedQueue QUEUE =
      new ServedQueue(
          new ServedQueue.Shared(
              new ServerCall.Shared(
                  OPTIONS,
                  SCHEDULER,
                  new Answers.Shared("fuzzed", ENVELOPES, failure -> null, METRICS),
                  Runnable::run,
                  Runnable::run,
                  new PodMemory(1 << 30),
                  new ReceiveWindows(new ByteBudget(1 << 30)),
                  (method, key, request, headers) -> {
                    throw new AssertionError("no fuzzed method has a key");
                  }),
              new BuiltInRoutes(OPTIONS, ENVELOPES, Map::of),
              new KeyTables(new KeyOptions(Duration.ofSeconds(5), 1, 1), SCHEDULER, Runnable::run),
              new Semaphore(1)),
          router(),
          Runnable::run,
          queue -> Acceptor.Demand.TAKING,
          () -> false);

  private FuzzedServer() {}

  /** Any bytes, as a request, a pack, a part of a stream and a reply. */
  public static final class Envelope {
    private Envelope() {}

    public static void fuzzerTestOneInput(byte[] message) {
      answer(message, 0);
      Objects.requireNonNullElse(Pack.read(message), List.<Pack.Member>of())
          .forEach(member -> answer(member.message(), 0));
      StreamPart part = ENVELOPES.readPart(message);
      if (part != null) {
        part.items().forEach(item -> ENVELOPES.mapper().readTree(item.toString()));
      }
      try {
        Reply reply = ENVELOPES.readReply(message);
        requireNonNull(ENVELOPES.readError(reply).details());
        requireNonNull(String.valueOf(reply.data()));
      } catch (WireException refused) {
        requireNonNull(refused.getMessage());
      }
    }
  }

  /** Any lines of text, as the type, the addresses and the headers of a control message. */
  public static final class Control {
    private static final OpenExchanges CALLS = new OpenExchanges(SCHEDULER);

    private Control() {}

    public static void fuzzerTestOneInput(byte[] text) {
      String[] lines = Arrays.copyOf(new String(text, UTF_8).split("\\|", 5), 5);
      Map<String, Object> headers = new HashMap<>();
      headers.put(WireHeaders.TIME_LEFT, lines[3]);
      headers.put(WireHeaders.STREAM_ITEMS, lines[4]);
      CALLS.dispatch(
          new AMQP.BasicProperties.Builder()
              .type(lines[0])
              .replyTo(lines[1])
              .correlationId(lines[2])
              .headers(headers)
              .build(),
          text,
          () -> {});
    }
  }

  /** Any text, as the URI of a good envelope. */
  public static final class Uri {
    private Uri() {}

    public static void fuzzerTestOneInput(byte[] uri) {
      answer(ENVELOPES.request("GET", new String(uri, UTF_8), "", "", null), uri.length % 16);
    }
  }

  /** Returns the status of the one reply, which is never the server's own failure. */
  static int answer(byte[] message, int valueMask) {
    List<byte[]> replies = new ArrayList<>();
    QUEUE.accept(new Fed(message, valueMask, replies::add));
    int status = replies.size() == 1 ? ENVELOPES.readReply(replies.get(0)).statusCode() : 0;
    if (status != 200 && status != 400 && status != 404) {
      throw new AssertionError(replies.size() + " replies, with the status " + status);
    }
    if (Framing.encodingOf(replies.get(0)) != Framing.encodingOf(message)) {
      throw new AssertionError("the reply has another encoding");
    }
    return status;
  }

  private static Router router() {
    Contract contract = Contract.of("Fuzzed", "q", "{queue}.{host}");
    Binding binding = Binding.of(contract);
    Stream.of(
            contract.operation("whole", "POST /v1/orders").body(Order.class),
            contract
                .operation("fields", "PUT /v1/orders/{id}")
                .path("id", UUID.class)
                .field("n", int.class)
                .field("orders", generic(List.class, Order.class)),
            contract
                .operation("byName", "GET /v1/{name}/{n}")
                .path("name", String.class)
                .path("n", long.class),
            contract.operation("byId", "GET /v1/orders/{id}").path("id", UUID.class),
            contract.operation("literal", "GET /v1/orders/count"),
            contract
                .operation("find", "GET /v1/orders")
                .query(0, "text", String.class)
                .query(1, "size", int.class)
                .query(2, "ids", generic(Set.class, UUID.class))
                .query(3, "since", Instant.class)
                .query(4, "state", Thread.State.class)
                .query(5, "price", BigDecimal.class)
                .query(6, "on", boolean.class)
                .query(7, "tags", generic(List.class, String.class)))
        .forEach(builder -> binding.handleVoid(builder.returns(void.class), arguments -> {}));
    return Router.of(
            binding.handlers(),
            null,
            OPTIONS,
            ENVELOPES.mapper(),
            METRICS,
            new KeyTables(
                new KeyOptions(Duration.ofSeconds(5), 1, 1), new SystemScheduler(), Runnable::run),
            new Flaws())
        .get(0);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Fed(byte[] request, int valueMask, Consumer<byte[]> replies)
      implements ServerExchange {
    @Override
    public void start(Listener listener) {}

    @Override
    public void close() {}

    @Override
    public void sendWhenReady(Supplier<Frame.Items> frame) {
      throw new AssertionError("no method streams");
    }

    @Override
    public void credit(Credit credit) {
      throw new AssertionError("no method takes a stream");
    }

    @Override
    public boolean isOrphaned() {
      return false;
    }

    @Override
    public String unreadable() {
      return null;
    }

    @Override
    public boolean wantsReply() {
      return true;
    }

    @Override
    public long sentAt() {
      return SCHEDULER.now();
    }

    @Override
    public OptionalLong deadline() {
      return OptionalLong.empty();
    }

    @Override
    public Map<String, String> headers() {
      return Map.of();
    }

    @Override
    public String tracingHeader(String name) {
      return null;
    }

    @Override
    public boolean isResumable() {
      return false;
    }

    @Override
    public StreamTerms streamTerms() {
      return null;
    }

    @Override
    public String whyNoStreams() {
      return null;
    }

    @Override
    public long earlierDeliveries() {
      return 0;
    }

    @Override
    public void checkHistory(boolean mayRunAgain, Consumer<History> found) {
      found.accept(History.CLEAR);
    }

    @Override
    public void started(long at) {}

    @Override
    public int moves() {
      return 0;
    }

    @Override
    public boolean wasAside() {
      return false;
    }

    @Override
    public boolean isWantedElsewhere() {
      return false;
    }

    @Override
    public boolean isHeldTooLong() {
      return false;
    }

    @Override
    public void giveBack(Runnable ifKept) {
      ifKept.run();
    }

    @Override
    public boolean canMoveAside(String line) {
      return false;
    }

    @Override
    public void moveAside(String line, Runnable ifKept) {
      ifKept.run();
    }

    @Override
    public void reply(byte[] message, boolean isQuick) {
      replies.accept(message);
    }

    @Override
    public void beginStream(boolean mayResume) {
      throw new AssertionError("no method streams");
    }
  }
}
