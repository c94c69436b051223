package dev.culebra.internal;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One queue's values for each {@link Extension}. The stream's lock guards it. */
final class Extensions {
  private final Deque<Runnable> destroyers = new ArrayDeque<>();
  private @Nullable Object[] values = new Object[0];

  @SuppressWarnings("unchecked") // only make() stores, under the same key
  <V> @Nullable V find(Extension<V> key) {
    return key.index < values.length ? (V) values[key.index] : null;
  }

  <V> V make(Extension<V> key, StreamBackend queue) {
    V value = key.maker.apply(queue);
    values = Arrays.copyOf(values, Math.max(values.length, key.index + 1));
    values[key.index] = value;
    destroyers.push(() -> key.destroyer.accept(value));
    queue.activate();
    return value;
  }

  void close() {
    while (!destroyers.isEmpty()) {
      destroyers.pop().run();
    }
  }
}
