package coroutines

import dev.podrpc.*
import dev.podrpc.annotation.*
import dev.podrpc.kotlin.RpcCoroutineContext
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CopyOnWriteArrayList
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*

open class Note(val text: String)

@RpcService(queue = "kotlin.coroutines")
interface Work {
  suspend fun maybe(text: String?): String?

  suspend fun notes(notes: List<Note>): List<Note>

  suspend fun remember(text: String)

  suspend fun hang(name: String): Int

  suspend fun linger()

  suspend fun fail(): Int

  suspend fun tenant(): String

  suspend fun nested(): String

  suspend fun count(notes: Flow<Note>): Int

  fun ticks(): Flow<String>
}

@RpcEvents(exchange = "kotlin.event")
interface News {
  suspend fun happened(text: String)
}

val seen = CopyOnWriteArrayList<String>()

class WorkService(private val self: Work) : Work, News {
  override suspend fun maybe(text: String?) = text

  override suspend fun notes(notes: List<Note>) = notes

  override suspend fun remember(text: String) {
    delay(1)
    seen += text
  }

  override suspend fun happened(text: String) = remember(text)

  override suspend fun hang(name: String): Int =
      try {
        seen += name
        awaitCancellation()
      } finally {
        seen += "$name cancelled"
      }

  override suspend fun linger() {
    try {
      hang("linger")
    } finally {
      withContext(NonCancellable) { awaitSeen("may stop") }
    }
  }

  override suspend fun fail(): Int {
    yield()
    throw RpcStatusException(409, "NO", "")
  }

  override suspend fun tenant() = RpcContext.current().header("tenant").orElse("nobody")

  override suspend fun nested() =
      withContext(Dispatchers.IO) { "${self.tenant()} ${RpcContext.current().remaining().isPresent}" }

  override suspend fun count(notes: Flow<Note>) = notes.count()

  override fun ticks() =
      flow {
            seen += "ticks"
            while (true) {
              emit(tenant())
              delay(1)
            }
          }
          .flowOn(Dispatchers.IO)
          .onCompletion { seen += "ticks cancelled" }
}

suspend fun awaitSeen(text: String) = withTimeout(20_000) { while (text !in seen) delay(5) }

inline fun <reified E : Throwable> failure(block: () -> Unit) = runCatching(block).exceptionOrNull() as E

fun <T> same(actual: T, expected: T) = check(actual == expected) { "$actual is not $expected" }

suspend fun resultsKeepTheirValues(work: Work) {
  same(work.maybe(null), null)
  same(work.maybe(""), "")
  same(work.notes(listOf(Note("a"))).map { it.text }, listOf("a"))
  same(work.remember("unit"), Unit)
  check("unit" in seen)
  same(work.count(List(500) { Note("n") }.asFlow()), 500)
  same(failure<RpcStatusException> { work.fail() }.reason(), "NO")
}

suspend fun aMissingListIsEmptyAndAMissingNullableIsNull(runtime: RpcRuntime) {
  val silent = runtime.serve(SilentServer.bind(object : Silent {
    override fun list() {}

    override fun nullableList() {}
  }))
  silent.use {
    same(ListsClient(runtime).list(), emptyList())
    same(ListsClient(runtime).nullableList(), null)
  }
}

@RpcService(queue = "kotlin.lists")
interface Silent {
  @Rpc("GET /list") fun list()

  @Rpc("GET /nullable") fun nullableList()
}

@RpcService(queue = "kotlin.lists")
interface Lists {
  @Rpc("GET /list") suspend fun list(): List<String>

  @Rpc("GET /nullable") suspend fun nullableList(): List<String>?
}

suspend fun theContextFollowsACoroutine(work: Work) {
  val acme = RpcContext.current().withHeader("tenant", "acme")
  same(withContext(Dispatchers.IO + RpcCoroutineContext(acme)) { work.nested() }, "acme true")
  same(work.tenant(), "nobody")
  same(acme.get { RpcContext.current().header("tenant").get() }, "acme")

  val ticks = work.ticks()
  same(work.tenant(), "nobody")
  check("ticks" !in seen) { "a flow was called before it was collected" }
  same(withContext(RpcCoroutineContext(acme)) { ticks.take(3).toList() }, List(3) { "acme" })
  awaitSeen("ticks cancelled")
}

suspend fun cancellingAndTheDeadlineCancelTheHandler(work: WorkClient) = coroutineScope {
  val call = launch { work.hang("first") }
  awaitSeen("first")
  call.cancel()
  awaitSeen("first cancelled")

  failure<RpcTimeoutException> { work.withTimeout(Duration.ofSeconds(1)).hang("second") }
  awaitSeen("second cancelled")
}

suspend fun aCancelledHandlerKeepsItsPlaceUntilItHasStopped(work: WorkClient) = coroutineScope {
  val call = launch { work.linger() }
  awaitSeen("linger")
  call.cancel()
  awaitSeen("linger cancelled")

  failure<RpcException> { work.withTimeout(Duration.ofSeconds(1)).linger() }
  same(seen.count { it == "linger" }, 1)
  seen += "may stop"
}

suspend fun aFallbackAnswers(runtime: RpcRuntime) {
  val fallback =
      object : NowhereClient.Fallback {
        override fun get(failure: RpcException) = CompletableFuture.completedFuture("fallback")
      }
  same(NowhereClient(runtime).withFallback(fallback).get(), "fallback")
}

@RpcService(queue = "kotlin.nowhere")
interface Nowhere {
  suspend fun get(): String
}

fun main() = runBlocking {
  val options = RpcRuntime.builder("kotlin").uri(System.getenv("AMQP_URI")).propagateHeaders("tenant")
  options.method("Work.linger", MethodPolicy.builder().maxConcurrency(1).build()).build().use { runtime ->
    val work = WorkClient(runtime).withTimeout(Duration.ofSeconds(60))
    val service = WorkService(work)
    runtime.serve(WorkServer.bind(service))
    runtime.subscribeEachPod(NewsSubscriber.bind(service))

    resultsKeepTheirValues(work)
    aMissingListIsEmptyAndAMissingNullableIsNull(runtime)
    theContextFollowsACoroutine(work)
    cancellingAndTheDeadlineCancelTheHandler(work)
    aCancelledHandlerKeepsItsPlaceUntilItHasStopped(work)
    aFallbackAnswers(runtime)
    NewsPublisher(runtime).happened("news")
    awaitSeen("news")
    println("Coroutines work")
  }
}
