package dev.podrpc.engine;

import dev.podrpc.RpcContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** Handlers that do nothing until the test tells them to. */
final class JobService implements Jobs {
  /** The names of the requests that have started, in order. */
  final List<String> started = new ArrayList<>();

  final Map<String, CompletableFuture<String>> results = new LinkedHashMap<>();
  final Map<String, Source> sources = new LinkedHashMap<>();
  final Map<String, Reader> inputs = new LinkedHashMap<>();
  final Map<String, RpcContext> contexts = new HashMap<>();

  /** How many items of its input a handler asks for at first. */
  long demand = Long.MAX_VALUE;

  /** Runs inside each handler, on its thread. */
  Consumer<String> inHandler = name -> {};

  @Override
  public CompletableFuture<String> run(String name) {
    CompletableFuture<String> result = new CompletableFuture<>();
    results.put(name, result);
    start(name);
    return result;
  }

  @Override
  public CompletableFuture<String> read(String name) {
    return run(name);
  }

  @Override
  public CompletableFuture<String> limited(String name) {
    return run(name);
  }

  @Override
  public Flow.Publisher<String> items(String name) {
    Source source = new Source();
    sources.put(name, source);
    start(name);
    return source;
  }

  @Override
  public CompletableFuture<String> upload(String name, Flow.Publisher<String> items) {
    inputs.put(name, new Reader(items, demand));
    return run(name);
  }

  @Override
  public Flow.Publisher<String> talk(String name, Flow.Publisher<String> items) {
    inputs.put(name, new Reader(items, demand));
    return items(name);
  }

  /** Completes a handler's future with the request's own name. */
  void finish(String name) {
    results.get(name).complete(name);
  }

  private void start(String name) {
    started.add(name);
    contexts.put(name, RpcContext.current());
    inHandler.accept(name);
  }

  /** A publisher of the numbers from zero. */
  static final class Source implements Flow.Publisher<String>, Flow.Subscription {
    Flow.Subscriber<? super String> subscriber;
    long requested;
    int sent;
    boolean isOver;

    @Override
    public void subscribe(Flow.Subscriber<? super String> given) {
      subscriber = given;
      given.onSubscribe(this);
    }

    @Override
    public void request(long count) {
      requested += count;
    }

    @Override
    public void cancel() {
      isOver = true;
    }

    /** Sends an item, if one has been asked for. */
    boolean emit() {
      boolean isWanted = !isOver && sent < requested;
      if (isWanted) {
        subscriber.onNext(String.valueOf(sent++));
      }
      return isWanted;
    }

    void complete() {
      if (subscriber != null && !isOver) {
        isOver = true;
        subscriber.onComplete();
      }
    }
  }
}
