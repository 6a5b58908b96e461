package dev.podrpc.system;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/** A {@link Talk} whose uploads go to a function of the test's. */
final class TalkService implements Talk {
  /** The inputs of {@link #keep}, for the test to subscribe to. */
  final BlockingQueue<Flow.Publisher<Long>> kept = new LinkedBlockingQueue<>();

  private final Function<Stream<String>, String> upload;

  TalkService(Function<Stream<String>, String> upload) {
    this.upload = upload;
  }

  @Override
  public String upload(String name, Stream<String> lines) {
    return name + ":" + upload.apply(lines);
  }

  @Override
  public Stream<String> mirror(Stream<String> lines) {
    return lines;
  }

  @Override
  public Flow.Publisher<Long> relay(String hostId, Flow.Publisher<Long> numbers) {
    return numbers;
  }

  @Override
  public CompletableFuture<Void> keep(Flow.Publisher<Long> numbers) {
    kept.add(numbers);
    return new CompletableFuture<>();
  }

  @Override
  public String echo(String text) {
    return text;
  }
}
