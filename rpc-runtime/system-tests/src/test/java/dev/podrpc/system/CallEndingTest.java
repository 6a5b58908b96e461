package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.BreakerState;
import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TooManyCallsException;
import dev.podrpc.rig.Peer;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallEndingTest extends LabTest {
  @Test
  void aQueueWithNoConsumerTimesBothKindsOfCallOut() {
    rig.peer().declare(Lab.QUEUE);
    LabClient lab = client().withTimeout(Duration.ofMillis(1500));

    assertThatThrownBy(() -> lab.work("x"))
        .isInstanceOf(RpcTimeoutException.class)
        .hasMessageStartingWith("Lab.work on lab.request: no reply within 1500 ms");
    assertThat(failureOf(lab.workLater("x"))).isInstanceOf(RpcTimeoutException.class);
  }

  @Test
  void lateDuplicateAndNamelessRepliesAreCountedAndDropped() {
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Lab.QUEUE);
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> first = lab.workLater("first");
    Delivery abandoned = requests.next();
    first.cancel(true);

    CompletableFuture<String> second = lab.workLater("second");
    Delivery waiting = requests.next();
    peer.reply(abandoned, "{\"status_code\":200,\"data\":\"for the first\"}");
    peer.publish(
        waiting.getProperties().getReplyTo(),
        new AMQP.BasicProperties(),
        "{\"status_code\":200,\"data\":\"no id\"}".getBytes(UTF_8));
    peer.reply(waiting, OK);
    peer.reply(waiting, "{\"status_code\":200,\"data\":\"duplicate\"}");

    assertThat(second.join()).isEqualTo("ok");
    eventually().until(() -> count("podrpc.client.stray.replies") == 3);
  }

  @Test
  void aHundredCancelledCallsLeaveRoomForTheNextHundred() {
    rig.peer().declare(Lab.QUEUE);
    RpcRuntime caller = caller(options -> options.maxCallsInFlight(100));
    LabClient lab = new LabClient(caller).withTimeout(LONG);
    List<CompletableFuture<String>> first = many(100, i -> lab.echoLater("first"));
    assertThat(failureOf(lab.echoLater("one too many"))).isInstanceOf(TooManyCallsException.class);

    first.forEach(call -> call.cancel(true));
    List<CompletableFuture<String>> second = many(100, i -> lab.echoLater("second " + i));
    pod("a");

    assertThat(second.stream().map(CompletableFuture::join))
        .isEqualTo(many(100, i -> "second " + i));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void anInterruptEndsTheCallAndKeepsTheFlag() {
    rig.peer().declare(Lab.QUEUE);
    LabClient lab = client().withTimeout(LONG);

    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> lab.work("x"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(CancellationException.class);
  }

  @Test
  void aReplyOfTheWrongTypeIsNotCountedButOneThatIsNoEnvelopeIs() {
    Peer peer = rig.peer();
    peer.answerAll(Lab.podQueue("odd"), "{\"status_code\":200,\"data\":[1]}");
    peer.answerAll(Lab.podQueue("junk"), "<html>");
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);

    fails(5, RpcProtocolException.class, () -> lab.session("odd", "x"));
    fails(5, RpcProtocolException.class, () -> lab.session("junk", "x"));

    assertThat(state(caller, Lab.podQueue("odd"))).isEqualTo(BreakerState.CLOSED);
    assertThat(state(caller, Lab.podQueue("junk"))).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void finishedCallsLeaveNothingInMemoryHoweverLongTheirTimeout() throws Exception {
    Class<?> exchanges = Class.forName("dev.podrpc.internal.transport.amqp.publish.PendingRequest");
    // Streams of earlier tests last until their cleaner has run, which takes one more collection.
    long before = Heap.instancesOf(exchanges);
    pod("a");
    LabClient lab = client().withTimeout(Duration.ofHours(1));
    assertThat(lab.echoLater("hold")).isNotDone();
    assertThat(Heap.instancesOf(exchanges)).as("the count sees a call in flight").isPositive();
    gate.close();
    List<WeakReference<Object>> made = new ArrayList<>();

    for (int round = 0; round < 20; round++) {
      List<CompletableFuture<String>> calls = many(500, i -> lab.echoLater("quick"));
      calls.forEach(CompletableFuture::join);
      calls.forEach(call -> made.add(new WeakReference<>(call)));
    }

    // A timer or an entry that stayed would hold its request.
    eventually()
        .pollInterval(Duration.ofMillis(200))
        .until(() -> Heap.instancesOf(exchanges) <= before);
    assertThat(made).hasSize(10_000).allMatch(call -> call.get() == null);
  }
}
