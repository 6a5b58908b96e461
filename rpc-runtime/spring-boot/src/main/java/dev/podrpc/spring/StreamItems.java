package dev.podrpc.spring;

import jakarta.validation.Validator;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.valueextraction.ExtractedValue;
import jakarta.validation.valueextraction.ValueExtractor;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets Bean Validation check the items of a stream parameter as the handler reads them. A validator
 * expects to look through a whole container, which would use a stream up. So it is shown a stream
 * as empty, or as holding just the item that is being read.
 */
final class StreamItems {
  private record Item(long index, @Nullable Object value) {}

  private static final ThreadLocal<Item> BEING_READ = new ThreadLocal<>();

  private StreamItems() {}

  static boolean isStream(Class<?> type) {
    return type == Stream.class || type == Flow.Publisher.class;
  }

  /** A validator that takes constraints such as {@code Stream<@NotBlank String>}. */
  static Validator validatorOf(ValidatorFactory factory) {
    return factory
        .usingContext()
        .addValueExtractor(new OfStream())
        .addValueExtractor(new OfPublisher())
        .getValidator();
  }

  /** The same items, with {@code check} run before each. What it throws ends the stream. */
  static Object checked(Object source, Runnable check) {
    AtomicLong count = new AtomicLong();
    if (source instanceof Stream<?> stream) {
      return stream.map(item -> pass(item, count, check));
    }
    Flow.Publisher<Object> checked =
        subscriber ->
            ((Flow.Publisher<?>) source).subscribe(new Checking(subscriber, count, check));
    return checked;
  }

  private static Object pass(Object item, AtomicLong count, Runnable check) {
    BEING_READ.set(new Item(count.getAndIncrement(), item));
    try {
      check.run();
      return item;
    } finally {
      BEING_READ.remove();
    }
  }

  private static void show(ValueExtractor.ValueReceiver receiver) {
    Item item = BEING_READ.get();
    if (item != null) {
      receiver.keyedValue("<item>", item.index(), item.value());
    }
  }

  private static final class OfStream implements ValueExtractor<Stream<@ExtractedValue ?>> {
    @Override
    public void extractValues(Stream<?> stream, ValueReceiver receiver) {
      show(receiver);
    }
  }

  private static final class OfPublisher
      implements ValueExtractor<Flow.Publisher<@ExtractedValue ?>> {
    @Override
    public void extractValues(Flow.Publisher<?> publisher, ValueReceiver receiver) {
      show(receiver);
    }
  }

  /** A publisher signals one thing at a time, so this needs no lock. */
  private static final class Checking implements Flow.Subscriber<Object> {
    private final Flow.Subscriber<Object> handler;
    private final AtomicLong count;
    private final Runnable check;
    private Runnable cancel = () -> {};
    private boolean hasFailed;

    Checking(Flow.Subscriber<Object> handler, AtomicLong count, Runnable check) {
      this.handler = Objects.requireNonNull(handler, "subscriber");
      this.count = count;
      this.check = check;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      cancel = subscription::cancel;
      handler.onSubscribe(subscription);
    }

    @Override
    public void onNext(Object item) {
      if (hasFailed) {
        return;
      }
      try {
        pass(item, count, check);
      } catch (RuntimeException e) {
        hasFailed = true;
        cancel.run();
        handler.onError(e);
        return;
      }
      handler.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      if (!hasFailed) {
        handler.onError(failure);
      }
    }

    @Override
    public void onComplete() {
      if (!hasFailed) {
        handler.onComplete();
      }
    }
  }
}
