package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Hosts {
  @PerPod void none(String id);
  // ^ [podrpc:host-id-missing] Hosts.none() is per-pod, but no parameter names the pod. Add one, such as '@HostId String hostId' or '@SessionKey String room'.
  @PerPod void two(@HostId String first,
      @HostId String second);
      // ^ [podrpc:host-id-duplicate] 'second' of Hosts.two() is a second @HostId. A call goes to one pod, so keep one.
  @PerPod void number(@HostId long host);
  // ^ [podrpc:host-id-type] 'host' of Hosts.number() is a @HostId of type long. Make it a String or a UUID.
  @PerPod void nullable(@HostId @Nullable String host);
  // ^ [podrpc:host-id-nullable] 'host' of Hosts.nullable() is a @HostId, and no pod is named null. Remove @Nullable.
  @PerPod void declaredNullable(@HostId @Old.Nullable UUID host);
  // ^ [podrpc:host-id-nullable] 'host' of Hosts.declaredNullable() is a @HostId, and no pod is named null. Remove @Nullable.
  void shared(@HostId String host);
  // ^ [podrpc:host-id-not-per-pod] 'host' of Hosts.shared() is a @HostId, but its method is not per-pod. Add @PerPod to the method, or remove @HostId.

  interface Old {
    @java.lang.annotation.Target(java.lang.annotation.ElementType.PARAMETER)
    @interface Nullable {}
  }

  interface Parent {
    void inherited();
    // ^ [podrpc:host-id-missing] Parent.inherited() is per-pod, but no parameter names the pod. Add one, such as '@HostId String hostId' or '@SessionKey String room'.
  }

  @PerPod
  @RpcService(queue = "q")
  interface Whole extends Parent {
    void own();
    // ^ [podrpc:host-id-missing] Whole.own() is per-pod, but no parameter names the pod. Add one, such as '@HostId String hostId' or '@SessionKey String room'.
  }

  @PerPod
  @RpcService(queue = "q")
  interface Sibling extends Parent {}
}
