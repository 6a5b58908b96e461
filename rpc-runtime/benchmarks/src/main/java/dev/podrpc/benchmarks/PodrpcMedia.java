package dev.podrpc.benchmarks;

import dev.podrpc.RpcRuntime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Generated code in CBOR, with the same settings as {@link Podrpc}. */
final class PodrpcMedia implements MediaCaller {
  private final RpcRuntime runtime;
  private final Media media;

  PodrpcMedia(String uri) {
    runtime = Podrpc.builder(uri).build();
    media = new MediaClient(runtime);
  }

  static MediaProgram.Served serve(String uri, Runnable onChunk) {
    RpcRuntime pod = Podrpc.builder(uri).build();
    pod.serve(MediaServer.bind(new Media.Service(onChunk)));
    return new MediaProgram.Served(uri, pod::close);
  }

  void echoNote() {
    Contender.check(media.echoNote(Contender.NOTE).id().equals(Contender.NOTE.id()));
  }

  @Override
  public byte[] echo(byte[] bytes) {
    return media.echoBytes(bytes);
  }

  @Override
  public float[] echo(float[] floats) {
    return media.echoFloats(floats);
  }

  @Override
  public LiveCall open(Consumer<byte[]> onFrame) {
    SubmissionPublisher<byte[]> frames =
        new SubmissionPublisher<>(Runnable::run, Flow.defaultBufferSize());
    CompletableFuture<Boolean> opened = new CompletableFuture<>();
    media
        .echoFrames(
            subscriber -> {
              frames.subscribe(subscriber);
              opened.complete(true);
            })
        .subscribe(
            new Flow.Subscriber<>() {
              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                subscription.request(Long.MAX_VALUE);
              }

              @Override
              public void onNext(byte[] frame) {
                onFrame.accept(frame);
              }

              @Override
              public void onError(Throwable failure) {
                opened.completeExceptionally(failure);
                System.err.println("A live call failed: " + failure);
              }

              @Override
              public void onComplete() {}
            });
    return new LiveCall() {
      @Override
      public void awaitOpen() throws Exception {
        opened.get();
      }

      @Override
      public void send(byte[] frame) {
        frames.submit(frame);
      }

      @Override
      public void end() {
        frames.close();
      }
    };
  }

  @Override
  public long upload(Stream<byte[]> chunks) {
    return media.upload(chunks);
  }

  @Override
  public void close() {
    runtime.close();
  }
}
