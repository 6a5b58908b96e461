package dev.podrpc.spring;

import io.smallrye.mutiny.Multi;
import jakarta.validation.Validator;
import jakarta.validation.ValidatorContext;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.valueextraction.ExtractedValue;
import jakarta.validation.valueextraction.ValueExtractor;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;

/**
 * Lets Bean Validation check the items of a stream parameter as the handler reads them. A validator
 * expects to look through a whole container, which would use a stream up. So it is shown a stream
 * as empty, or as holding just the item that is being read.
 */
final class StreamItems {
  private record Item(long index, @Nullable Object value) {}

  private static final ThreadLocal<Item> BEING_READ = new ThreadLocal<>();

  private static final ClassLoader LOADER = StreamItems.class.getClassLoader();
  private static final String FLUX = "reactor.core.publisher.Flux";
  private static final String MULTI = "io.smallrye.mutiny.Multi";

  private StreamItems() {}

  static boolean isStream(Class<?> type) {
    return type == Stream.class
        || Flow.Publisher.class.isAssignableFrom(type)
        || type.getName().equals(FLUX);
  }

  /** A validator that takes constraints such as {@code Stream<@NotBlank String>}. */
  static Validator validatorOf(ValidatorFactory factory) {
    ValidatorContext context =
        factory
            .usingContext()
            .addValueExtractor(new OfStream())
            .addValueExtractor(new OfPublisher());
    if (ClassUtils.isPresent(FLUX, LOADER)) {
      context.addValueExtractor(new OfFlux());
    }
    return context.getValidator();
  }

  /**
   * The same items in the same {@code type}, with {@code check} run before each. What it throws
   * ends the stream.
   */
  static Object checked(Class<?> type, Object source, Runnable check) {
    AtomicLong count = new AtomicLong();
    UnaryOperator<Object> passing = item -> pass(item, count, check);
    if (source instanceof Stream<?> stream) {
      return stream.map(passing);
    }
    Flow.Publisher<Object> checked =
        subscriber -> ((Flow.Publisher<?>) source).subscribe(new Checking(subscriber, passing));
    return switch (type.getName()) {
      case FLUX -> ((Flux<?>) source).map(passing);
      case MULTI -> ((Multi<?>) source).map(passing);
      default -> checked;
    };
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

  /** A {@code Multi} needs no extractor of its own, since it is a {@code Flow.Publisher}. */
  private static final class OfFlux implements ValueExtractor<Flux<@ExtractedValue ?>> {
    @Override
    public void extractValues(Flux<?> flux, ValueReceiver receiver) {
      show(receiver);
    }
  }

  /** A publisher signals one thing at a time, so this needs no lock. */
  private static final class Checking implements Flow.Subscriber<Object> {
    private final Flow.Subscriber<Object> handler;
    private final UnaryOperator<Object> passing;
    private Runnable cancel = () -> {};
    private boolean hasFailed;

    Checking(Flow.Subscriber<Object> handler, UnaryOperator<Object> passing) {
      this.handler = Objects.requireNonNull(handler, "subscriber");
      this.passing = passing;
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
        Object unused = passing.apply(item);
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
