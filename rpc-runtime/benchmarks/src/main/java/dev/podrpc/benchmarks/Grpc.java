package dev.podrpc.benchmarks;

import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * gRPC-Java on its defaults, with the same JSON and a deadline. It has no broker, breaker or
 * meters.
 */
final class Grpc implements Contender {
  private static final MethodDescriptor.Marshaller<Note> JSON =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Note note) {
          return new ByteArrayInputStream(JsonMapper.shared().writeValueAsBytes(note));
        }

        @Override
        public Note parse(InputStream bytes) {
          return JsonMapper.shared().readValue(bytes, Note.class);
        }
      };
  private static final MethodDescriptor<Note, Note> ECHO =
      MethodDescriptor.newBuilder(JSON, JSON)
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Echo/echo")
          .build();

  private final Server server;
  private final ManagedChannel channel;

  Grpc() throws IOException {
    server =
        serve(
            ServerServiceDefinition.builder("Echo")
                .addMethod(
                    ECHO,
                    ServerCalls.asyncUnaryCall(
                        (note, reply) -> {
                          reply.onNext(note);
                          reply.onCompleted();
                        }))
                .build());
    channel = connect(server.getPort());
  }

  static Server serve(ServerServiceDefinition service) throws IOException {
    return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .addService(service)
        .build()
        .start();
  }

  static ManagedChannel connect(int port) {
    return io.grpc.Grpc.newChannelBuilderForAddress(
            InetAddress.getLoopbackAddress().getHostAddress(),
            port,
            InsecureChannelCredentials.create())
        .proxyDetector(address -> null)
        .build();
  }

  static CallOptions withDeadline() {
    return CallOptions.DEFAULT.withDeadlineAfter(10, TimeUnit.SECONDS);
  }

  /** It completes {@code ended} when its stream ends or fails. */
  static <T> StreamObserver<T> observer(Consumer<T> onNext, CompletableFuture<Boolean> ended) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T value) {
        onNext.accept(value);
      }

      @Override
      public void onError(Throwable failure) {
        ended.completeExceptionally(failure);
      }

      @Override
      public void onCompleted() {
        ended.complete(true);
      }
    };
  }

  @Override
  public void call() {
    check(ClientCalls.blockingUnaryCall(channel, ECHO, withDeadline(), NOTE));
  }

  CompletableFuture<?> callLater() {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    ClientCalls.asyncUnaryCall(
        channel.newCall(ECHO, withDeadline()), NOTE, observer(Grpc::check, ended));
    return ended;
  }

  private static void check(Note reply) {
    Contender.check(reply.id().equals(NOTE.id()));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    server.shutdownNow();
  }
}
