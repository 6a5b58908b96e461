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
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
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
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                ServerServiceDefinition.builder("Echo")
                    .addMethod(
                        ECHO,
                        ServerCalls.asyncUnaryCall(
                            (note, reply) -> {
                              reply.onNext(note);
                              reply.onCompleted();
                            }))
                    .build())
            .build()
            .start();
    channel =
        io.grpc.Grpc.newChannelBuilderForAddress(
                InetAddress.getLoopbackAddress().getHostAddress(),
                server.getPort(),
                InsecureChannelCredentials.create())
            .proxyDetector(address -> null)
            .build();
  }

  @Override
  public void call() {
    Contender.check(
        ClientCalls.blockingUnaryCall(
                channel, ECHO, CallOptions.DEFAULT.withDeadlineAfter(10, TimeUnit.SECONDS), NOTE)
            .id()
            .equals(NOTE.id()));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    server.shutdownNow();
  }
}
