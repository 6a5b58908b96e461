package errors;

import dev.podrpc.annotation.*;
import java.util.concurrent.*;
import java.util.stream.Stream;

class Events {
  static final String X64 = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx";

  @RpcEvents(exchange = "e") static class AClass {}
  // ^ [podrpc:contract-not-interface] AClass is not an interface. Put @RpcEvents on an interface.
  @RpcEvents(exchange = "e") @RpcService(queue = "q") interface Both { void a(); }
  // ^ [podrpc:contract-kind-ambiguous] Both has both @RpcService and @RpcEvents. Put the calls and the events in two interfaces.
  @RpcEvents(exchange = "e") interface Taken {}
  // ^ [podrpc:file-not-written] The code for Taken could not be written: the name of its publisher, its subscriber or its descriptors is taken. Rename that type or the contract.

  @RpcEvents(exchange = "") interface Blank {}
  // ^ [podrpc:exchange-invalid] The exchange of Blank is blank. Use a name such as "billing.event".
  @RpcEvents(exchange = "amq.topic") interface Reserved {}
  // ^ [podrpc:exchange-invalid] The exchange of Reserved starts with "amq.", which the broker keeps for itself. Use a name such as "billing.event".
  @RpcEvents(exchange = "a\nb") interface Broken {}
  // ^ [podrpc:exchange-invalid] The exchange of Broken holds a control character or broken Unicode. Use a name such as "billing.event".
  @RpcEvents(exchange = "e.{host}") interface Template {}
  // ^ [podrpc:exchange-invalid] The exchange of Template holds a placeholder, which nothing would fill. Use a name such as "billing.event".
  @RpcEvents(exchange = X64 + X64 + X64 + X64) interface TooLong {}
  // ^ [podrpc:exchange-invalid] The exchange of TooLong is too long: it has 256 bytes, and may have 255. Use a name such as "billing.event".

  @RpcEvents(exchange = "e")
  interface Results {
    int count();
    // ^ [podrpc:event-result] Results.count() has a result, but nothing answers an event. Return void or a CompletableFuture<Void>.
    Void boxed();
    // ^ [podrpc:event-result] Results.boxed() has a result, but nothing answers an event. Return void or a CompletableFuture<Void>.
    CompletableFuture<String> later();
    // ^ [podrpc:event-result] Results.later() has a result, but nothing answers an event. Return void or a CompletableFuture<Void>.
    Stream<String> items();
    // ^ [podrpc:event-result] Results.items() has a result, but nothing answers an event. Return void or a CompletableFuture<Void>.
    void takes(Flow.Publisher<String> items);
    // ^ [podrpc:event-stream] 'items' of Results.takes() is a stream, but an event is one message. Use a List, or an event for each item.
    void mixed(@Body String body, int extra);
    // ^ [podrpc:body-with-fields] 'extra' of Results.mixed() has no place, as 'body' is the whole body. Move it into the body's type.
  }

  @RpcEvents(exchange = "e")
  interface Types {
    void callEnded();
    void callEnded(String id);
    // ^ [podrpc:event-type-duplicate] Types.callEnded() and Types.callEnded() both have the event type 'call_ended'. Give one another with @Event.
    @Event("call_ended") void hungUp();
    // ^ [podrpc:event-type-duplicate] Types.hungUp() and Types.callEnded() both have the event type 'call_ended'. Give one another with @Event.
    @Event(" ") void blank();
    // ^ [podrpc:event-type-invalid] The event type of Types.blank() is blank. Use a name such as "call_hangup".
  }

  @RpcEvents(exchange = "e")
  interface Marks {
    @Rpc("GET /a") void routed();
    // ^ [podrpc:event-option] Marks.routed() has @Rpc, which means nothing for an event. Remove it.
    @PerPod void perPod();
    // ^ [podrpc:event-option] Marks.perPod() has @PerPod, which means nothing for an event. Remove it.
    @ServeStale(maxAgeSeconds = 1) void stale();
    // ^ [podrpc:event-option] Marks.stale() has @ServeStale, which means nothing for an event. Remove it.
    @BreakerKey void breaker();
    // ^ [podrpc:event-option] Marks.breaker() has @BreakerKey, which means nothing for an event. Remove it.
    void host(@HostId String id);
    // ^ [podrpc:event-option] 'id' of Marks.host() has @HostId, which means nothing for an event. Remove it.
    void session(@SessionKey String id);
    // ^ [podrpc:event-option] 'id' of Marks.session() has @SessionKey, which means nothing for an event. Remove it.
    void pool(@PoolKey String id);
    // ^ [podrpc:event-option] 'id' of Marks.pool() has @PoolKey, which means nothing for an event. Remove it.
    void tenant(@BreakerKey String id);
    // ^ [podrpc:event-option] 'id' of Marks.tenant() has @BreakerKey, which means nothing for an event. Remove it.
  }
  @PerPod interface Parent { void stopped(); }
  // ^ [podrpc:event-option] Parent has @PerPod, which means nothing for an event. Remove it.
  @RpcEvents(exchange = "e") interface Child extends Parent {}

  @RpcService(queue = "q")
  interface Service {
    @Event void ended();
    // ^ [podrpc:event-in-service] Service.ended() has @Event, but Service is an @RpcService. Move the method to an @RpcEvents interface, or remove @Event.
  }
  static class Listener {
    @Event void ended() {}
    // ^ [podrpc:annotation-misplaced] Listener.ended() has @Event, but this method is not in an interface. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
  }
}

class Events_TakenPublisher {}
