package dev.podrpc.benchmarks;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** gRPC-Java on its defaults. Its messages are the bytes themselves. */
final class GrpcMedia implements MediaCaller {
  private static final MethodDescriptor.Marshaller<byte[]> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] bytes) {
          return new ByteArrayInputStream(bytes);
        }

        @Override
        public byte[] parse(InputStream message) {
          try {
            // An uncompressed message has arrived whole, so it knows its length.
            byte[] bytes = new byte[message.available()];
            Contender.check(message.readNBytes(bytes, 0, bytes.length) == bytes.length);
            return bytes;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };
  private static final MethodDescriptor<byte[], byte[]> ECHO =
      method("echo", MethodDescriptor.MethodType.UNARY);
  private static final MethodDescriptor<byte[], byte[]> FRAMES =
      method("frames", MethodDescriptor.MethodType.BIDI_STREAMING);
  private static final MethodDescriptor<byte[], byte[]> UPLOAD =
      method("upload", MethodDescriptor.MethodType.CLIENT_STREAMING);

  private final ManagedChannel channel;

  GrpcMedia(int port) {
    channel = Grpc.connect(port);
  }

  static MediaProgram.Served serve(Runnable onChunk) throws IOException {
    Server server =
        Grpc.serve(
            ServerServiceDefinition.builder("Media")
                .addMethod(
                    ECHO,
                    ServerCalls.asyncUnaryCall(
                        (bytes, reply) -> {
                          reply.onNext(bytes);
                          reply.onCompleted();
                        }))
                .addMethod(FRAMES, ServerCalls.asyncBidiStreamingCall(replies -> replies))
                .addMethod(
                    UPLOAD, ServerCalls.asyncClientStreamingCall(reply -> count(reply, onChunk)))
                .build());
    return new MediaProgram.Served(Integer.toString(server.getPort()), server::shutdownNow);
  }

  @Override
  public byte[] echo(byte[] bytes) {
    return ClientCalls.blockingUnaryCall(channel, ECHO, Grpc.withDeadline(), bytes);
  }

  @Override
  public LiveCall open(Consumer<byte[]> onFrame) {
    StreamObserver<byte[]> frames =
        ClientCalls.asyncBidiStreamingCall(
            channel.newCall(FRAMES, CallOptions.DEFAULT),
            Grpc.observer(onFrame, new CompletableFuture<>()));
    return new LiveCall() {
      @Override
      public void send(byte[] frame) {
        frames.onNext(frame);
      }

      @Override
      public void end() {
        frames.onCompleted();
      }
    };
  }

  @Override
  public long upload(Stream<byte[]> chunks) throws Exception {
    BlockingClientCall<byte[], byte[]> call =
        ClientCalls.blockingClientStreamingCall(channel, UPLOAD, CallOptions.DEFAULT);
    for (Iterator<byte[]> each = chunks.iterator(); each.hasNext(); ) {
      Contender.check(call.write(each.next()));
    }
    call.halfClose();
    return ByteBuffer.wrap(call.read()).getLong();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private static StreamObserver<byte[]> count(StreamObserver<byte[]> reply, Runnable onChunk) {
    AtomicLong bytes = new AtomicLong();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    Future<?> unused =
        ended.thenRun(
            () -> {
              reply.onNext(ByteBuffer.allocate(Long.BYTES).putLong(bytes.get()).array());
              reply.onCompleted();
            });
    return Grpc.observer(
        chunk -> {
          onChunk.run();
          bytes.addAndGet(chunk.length);
        },
        ended);
  }

  private static MethodDescriptor<byte[], byte[]> method(
      String name, MethodDescriptor.MethodType type) {
    return MethodDescriptor.newBuilder(BYTES, BYTES)
        .setType(type)
        .setFullMethodName("Media/" + name)
        .build();
  }
}
