package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

class Queues {
  static final String TEN = "0123456789";
  static final String FIFTY = TEN + TEN + TEN + TEN + TEN;
  static final String LONG = FIFTY + FIFTY + FIFTY + FIFTY;

  @RpcService(queue = " ") interface Blank {}
  // ^ [podrpc:queue-invalid] The queue of Blank is blank. Use a name such as "billing.request".
  @RpcService(queue = "amq.mine") interface Reserved {}
  // ^ [podrpc:queue-invalid] The queue of Reserved starts with "amq.", which the broker keeps for itself. Use a name such as "billing.request".
  @RpcService(queue = "a\nb") interface Control {}
  // ^ [podrpc:queue-invalid] The queue of Control holds a control character or broken Unicode. Use a name such as "billing.request".
  @RpcService(queue = "a.{host}") interface Placeholder {}
  // ^ [podrpc:queue-invalid] The queue of Placeholder holds a placeholder, which only podQueue may. Use a name such as "billing.request".
  @RpcService(queue = LONG + FIFTY + "1234\u00e9") interface TooLong {}
  // ^ [podrpc:queue-invalid] The queue of TooLong is too long: it has 256 bytes, and a queue name leaves it 255. Use a name such as "billing.request".
  @RpcService(queue = LONG + FIFTY + "12345") interface LongestAllowed {}

  @RpcService(queue = "q", podQueue = "{queue}.pod") interface NoHost {}
  // ^ [podrpc:pod-queue-invalid] The podQueue of NoHost has no {host}, so all pods would share it. Use a template such as "{queue}.{host}".
  @RpcService(queue = "q", podQueue = "{host}.{host}") interface TwoHosts {}
  // ^ [podrpc:pod-queue-invalid] The podQueue of TwoHosts has {host} more than once. Use a template such as "{queue}.{host}".
  @RpcService(queue = "q", podQueue = "{zone}.{host}") interface Unknown {}
  // ^ [podrpc:pod-queue-invalid] The podQueue of Unknown has a placeholder other than {queue} and {host}. Use a template such as "{queue}.{host}".
  @RpcService(queue = "amq") interface ReservedOnceExpanded {}
  // ^ [podrpc:pod-queue-invalid] The podQueue of ReservedOnceExpanded starts with "amq.", which the broker keeps for itself. Use a template such as "{queue}.{host}".
  @RpcService(queue = LONG + "123") interface NoRoom { @PerPod void stop(@HostId String host); }
  // ^ [podrpc:pod-queue-too-long] The podQueue of NoRoom takes 204 of a queue name's 255 bytes, which leaves no room for a host id of 52. Shorten queue or podQueue.
  @RpcService(queue = LONG + "12") interface JustRoom { @PerPod void stop(@HostId String host); }
  @RpcService(queue = LONG + "123") interface NoRoomForSessions { @PerPod void stop(@SessionKey String room); }
  // ^ [podrpc:pod-queue-too-long] The podQueue of NoRoomForSessions takes 204 of a queue name's 255 bytes, which leaves no room for a host id of 52. Shorten queue or podQueue.
}
