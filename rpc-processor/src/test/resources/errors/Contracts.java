package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

class Contracts {
  @RpcService(queue = "q") static class AClass {}
  // ^ [podrpc:contract-not-interface] AClass is not an interface. Put @RpcService on an interface.
  @RpcService(queue = "q") @interface AnAnnotation {}
  // ^ [podrpc:contract-not-interface] AnAnnotation is not an interface. Put @RpcService on an interface.
  @RpcService(queue = "q") interface Generic<T> { T get(); }
  // ^ [podrpc:contract-generic] Generic has type parameters, so its JSON types are unknown. Put @RpcService on an interface that extends it with real types.
  @RpcService(queue = "q") sealed interface Sealed {}
  // ^ [podrpc:contract-sealed] Sealed is sealed, so its client cannot implement it. Remove 'sealed'.
  record Only() implements Sealed {}
  @RpcService(queue = "q") private interface Private {}
  // ^ [podrpc:type-inaccessible] Private uses errors.Contracts.Private, which code generated in its package cannot see. Make it public.
  @RpcService(queue = "q") interface Taken {}
  // ^ [podrpc:file-not-written] The code for Taken could not be written: the name of its client, its server or its descriptors is taken. Rename that type or the contract.

  @PerPod static class Pod {}
  // ^ [podrpc:annotation-misplaced] Pod has @PerPod, but this is not an interface. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
  static class Service {
    @PerPod void stop() {}
    // ^ [podrpc:annotation-misplaced] Service.stop() has @PerPod, but this method is not in an interface. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
    Service(@HostId String host) {}
    // ^ [podrpc:annotation-misplaced] 'host' of Service.<init>() has @HostId, but this method is not in an interface. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
  }
  @RpcService(queue = "q")
  interface Bodies {
    @PerPod default void stop() {}
    // ^ [podrpc:annotation-misplaced] Bodies.stop() has @PerPod, but this method has a body. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
    @PerPod static void start() {}
    // ^ [podrpc:annotation-misplaced] Bodies.start() has @PerPod, but this method has a body. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
    @Rpc("GET /a") default void get() {}
    // ^ [podrpc:annotation-misplaced] Bodies.get() has @Rpc, but this method has a body. Only the abstract methods of an interface are remote calls: move it to one, or remove it.
  }
}

class Contracts_TakenClient {}
