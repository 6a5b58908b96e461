package speech

import dev.podrpc.RpcContext
import dev.podrpc.RpcRuntime
import dev.podrpc.annotation.RpcService
import dev.podrpc.kotlin.RpcCoroutineContext
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*

@RpcService(queue = "speech.request")
interface Speech {
  suspend fun greet(name: String): String

  fun shout(words: Flow<String>): Flow<String>
}

class SpeechService : Speech {
  override suspend fun greet(name: String) =
      withContext(Dispatchers.IO) { // The request's context comes along.
        "hello $name of ${RpcContext.current().header("tenant").orElse("nobody")}"
      }

  override fun shout(words: Flow<String>) = words.map { it.uppercase() }
}

fun main() = runBlocking {
  RpcRuntime.builder("speech").uri(System.getenv("AMQP_URI")).build().use { runtime ->
    runtime.serve(SpeechServer.bind(SpeechService())) // In each pod.

    val speech: Speech = SpeechClient(runtime) // In any caller.
    val ofAcme = RpcCoroutineContext(RpcContext.current().withHeader("tenant", "acme"))
    val greeting = withContext(ofAcme) { speech.greet("Ada") }
    println(speech.shout(greeting.split(" ").asFlow()).toList())
  }
}
