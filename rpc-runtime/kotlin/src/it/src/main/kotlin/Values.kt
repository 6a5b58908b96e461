package rooms

import dev.podrpc.RpcRequest
import dev.podrpc.RpcRuntime
import dev.podrpc.annotation.Body
import dev.podrpc.annotation.HostId
import dev.podrpc.annotation.PerPod
import dev.podrpc.annotation.RpcService

data class Seat(val row: Int, val letter: String)

data class Guest(
    val name: String,
    val nickname: String?,
    val isHost: Boolean = false,
    val language: String = "en",
    val volume: Int = 7,
    val seats: Map<Seat, String?> = emptyMap(),
)

@RpcService(queue = "kotlin.rooms")
interface Rooms {
  @PerPod fun join(@HostId hostId: String, @Body guest: Guest): Guest

  fun greet(name: String?): String?
}

class RoomService : Rooms {
  override fun join(hostId: String, guest: Guest) = guest

  override fun greet(name: String?) = name
}

fun main() {
  RpcRuntime.builder("rooms").uri(System.getenv("AMQP_URI")).hostId("pod-1").build().use { runtime ->
    runtime.serve(RoomsServer.bind(RoomService()))
    val rooms = RoomsClient(runtime)

    val guest = Guest("Ada", null, true, "no", 0, mapOf(Seat(1, "a") to null))
    check(rooms.join("pod-1", guest) == guest) { rooms.join("pod-1", guest) }
    check(rooms.greet(null) == null)
    val bare = RpcRequest.of("kotlin.rooms.pod-1", "POST", "/Rooms/join").withJson("""{"name":"Bo"}""")
    val defaults = runtime.sendRequest(bare).data()
    check(""""language":"en"""" in defaults && """"volume":7""" in defaults) { defaults }
    check(runtime.health().warnings().none { it.startsWith("Rooms.") }) { runtime.health() }
    println("Kotlin values arrived whole")
  }
}
