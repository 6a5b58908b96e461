package dev.podrpc.internal.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** See {@link ItemSource#of(Stream)}. */
final class StreamSource<T extends @Nullable Object> implements ItemSource<T> {
  private final Stream<? extends T> stream;
  private final List<T> ready = new ArrayList<>(1);
  private @Nullable Spliterator<? extends T> items;

  StreamSource(Stream<? extends T> stream) {
    this.stream = stream;
  }

  @Override
  public Next peek(boolean wantsItem) {
    if (!wantsItem) {
      return Next.NOT_YET;
    }
    if (items == null) {
      items = stream.spliterator();
    }
    return !ready.isEmpty() || items.tryAdvance(ready::add) ? Next.ITEM : Next.END;
  }

  @Override
  public T take() {
    return ready.remove(0);
  }

  @Override
  public void onChange(Runnable action) {}

  @Override
  public void cancel() {
    stream.close();
  }
}
