package errors;

import dev.podrpc.annotation.*;
import java.util.*;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Keys {
  @PerPod void host(@SessionKey String room, @HostId String host);
  // ^ [podrpc:key-with-host-id] 'room' of Keys.host() is a @SessionKey, but its method also has a @HostId. Keep one, to choose the pod.
  @PerPod void same(@HostId @PoolKey String host);
  // ^ [podrpc:key-with-host-id] 'host' of Keys.same() is a @PoolKey, but its method also has a @HostId. Keep one, to choose the pod.
  @PerPod void two(@SessionKey String first,
      @SessionKey String second);
      // ^ [podrpc:key-duplicate] 'second' of Keys.two() has @SessionKey, which is its method's second key. Keep one, to choose the pod.
  @PerPod void both(@SessionKey @PoolKey String key);
  // ^ [podrpc:key-duplicate] 'key' of Keys.both() has @PoolKey, which is its method's second key. Keep one, to choose the pod.
  @PerPod void number(@SessionKey long room);
  // ^ [podrpc:key-type] 'room' of Keys.number() is a @SessionKey of type long. Make it a String or a UUID.
  void optional(@PoolKey Optional<String> model);
  // ^ [podrpc:key-type] 'model' of Keys.optional() is a @PoolKey of type java.util.Optional. Make it a String or a UUID.
  @Rpc("GET /models/{model}") void nullable(@PoolKey @Nullable UUID model);
  // ^ [podrpc:key-nullable] 'model' of Keys.nullable() is a @PoolKey, and null cannot choose a pod. Remove @Nullable.
  void shared(@SessionKey String room);
  // ^ [podrpc:session-key-not-per-pod] 'room' of Keys.shared() is a @SessionKey, but its method is not per-pod. Add @PerPod to the method, or remove @SessionKey.
  @PerPod void perPod(@PoolKey String model);
  // ^ [podrpc:pool-key-per-pod] 'model' of Keys.perPod() is a @PoolKey, which any pod of the pool answers, but its method is per-pod. Remove @PerPod, or use @SessionKey.
  void valueBreaker(@PoolKey String model, @BreakerKey String tenant);
  // ^ [podrpc:pool-key-with-breaker-key] 'model' of Keys.valueBreaker() is a @PoolKey, and each pool already has a breaker of its own. Remove @BreakerKey.
  @BreakerKey void methodBreaker(@PoolKey String model);
  // ^ [podrpc:pool-key-with-breaker-key] 'model' of Keys.methodBreaker() is a @PoolKey, and each pool already has a breaker of its own. Remove @BreakerKey.
  @PerPod @BreakerKey void sessionBreakerIsAllowed(@SessionKey String room);
  @PerPod void stream(@SessionKey Stream<String> rooms);
  // ^ [podrpc:stream-misplaced] 'rooms' of Keys.stream() is a stream, whose items follow the request, so it cannot be the @SessionKey. Use another parameter for that.
  default void local(@PoolKey String model) {}
  // ^ [podrpc:annotation-misplaced] 'model' of Keys.local() has @PoolKey, but this method has a body. Only the abstract methods of an interface are remote calls: move it to one, or remove it.

  @RpcService(queue = "q")
  interface Clashes {
    @Rpc("POST /a") void a();
    @PerPod @Rpc("POST /a") void create(@SessionKey(create = true) String room);
    // ^ [podrpc:session-route-duplicate] Clashes.create() and Clashes.a() both answer POST /a on the shared queue, where a method with create = true gets the calls for new keys. Give one of them another @Rpc route.
    @PerPod @Rpc("POST /b") void b(@SessionKey(create = true) String room);
    @Rpc("POST /b") void pool(@PoolKey String model);
    // ^ [podrpc:session-route-duplicate] Clashes.pool() and Clashes.b() both answer POST /b on the shared queue, where a method with create = true gets the calls for new keys. Give one of them another @Rpc route.
    @PerPod @Rpc("POST /c") void c(@HostId String host);
    @PerPod @Rpc("POST /c") void session(@SessionKey String room);
    // ^ [podrpc:route-duplicate] Clashes.session() and Clashes.c() both answer POST /c on one queue. Give one of them another @Rpc route.
    @Rpc("POST /d") void d();
    @PerPod @Rpc("POST /d") void onlyOnThePodsQueue(@SessionKey String room);
    @Rpc("POST /d") void plainPool(@PoolKey String model);
    // ^ [podrpc:route-duplicate] Clashes.plainPool() and Clashes.d() both answer POST /d on one queue. Give one of them another @Rpc route.
  }

  interface Parent<K> {
    void inherited(@PoolKey K model);
    // ^ [podrpc:key-type] 'model' of Parent.inherited() is a @PoolKey of type java.lang.Long. Make it a String or a UUID.
    // ^ [podrpc:pool-key-per-pod] 'model' of Parent.inherited() is a @PoolKey, which any pod of the pool answers, but its method is per-pod. Remove @PerPod, or use @SessionKey.
  }

  @RpcService(queue = "q")
  interface Numbered extends Parent<Long> {}

  @PerPod
  @RpcService(queue = "q")
  interface Whole extends Parent<String> {}

  @RpcService(queue = "q")
  interface Forgetful extends Parent<String> {
    void inherited(String model);
    // ^ [podrpc:override-unannotated] Forgetful.inherited() overrides Parent.inherited(), whose annotations are not inherited. Repeat them, or remove the override.
  }

  interface Other {
    void inherited(@PoolKey(orAnyPod = true) String model);
  }

  @RpcService(queue = "q") interface Torn extends Parent<String>, Other {}
  // ^ [podrpc:inheritance-ambiguous] Torn inherits both Parent.inherited() and Other.inherited(), which differ. Declare the method again in the contract.
}
