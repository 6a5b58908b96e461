package dev.podrpc.examples.pipecat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.podrpc.RpcRuntime;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Answers Kubernetes' probes, at {@code /live} and {@code /ready}. */
final class Probes {
  private Probes() {}

  static HttpServer start(RpcRuntime runtime, InetSocketAddress address) throws IOException {
    HttpServer server = HttpServer.create(address, 0);
    server.createContext("/live", request -> answer(request, runtime.health().live()));
    server.createContext("/ready", request -> answer(request, runtime.health().ready()));
    server.start();
    return server;
  }

  private static void answer(HttpExchange request, boolean healthy) throws IOException {
    try (request) {
      request.sendResponseHeaders(healthy ? 200 : 503, -1);
    }
  }
}
