package dev.culebra.internal;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A key to what one family of routines keeps for each queue, such as its back end with a vendor's
 * handle. Make one as a constant. The value must not hold a stream, a call or a buffer: it is
 * reused by later streams.
 *
 * @param <V> the value's type
 */
public final class Extension<V> {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final int index = COUNT.getAndIncrement();
  final Function<StreamBackend, V> maker;
  final Consumer<V> destroyer;

  /** Both functions run with the device current; the queue is idle for {@code destroyer}. */
  public Extension(Function<StreamBackend, V> maker, Consumer<V> destroyer) {
    this.maker = maker;
    this.destroyer = destroyer;
  }
}
