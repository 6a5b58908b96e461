package dev.podrpc.system;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What the tests of keys and of pools share. */
abstract class RoomFixture extends LabTest {
  final Map<String, RpcServer> servers = new HashMap<>();

  RoomService rooms(String hostId) {
    return rooms(hostId, options -> options);
  }

  RoomService rooms(String hostId, UnaryOperator<RpcRuntime.Builder> options) {
    RpcRuntime runtime = rig.runtime("rooms", builder -> options.apply(builder.hostId(hostId)));
    RoomService service = new RoomService(runtime, gate::holdSome);
    servers.put(hostId, rig.serve(runtime, RoomsServer.bind(service)));
    return service;
  }

  RoomsClient roomsClient() {
    return new RoomsClient(caller());
  }
}
