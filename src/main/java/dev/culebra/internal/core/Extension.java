package dev.culebra.internal.core;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A key to what one family of routines keeps for each queue, such as its back end. Make one as a
 * constant. The value must not hold a stream, a call, a buffer or anything that needs closing: it
 * is reused by later streams.
 *
 * @param <V> the value's type
 */
public final class Extension<V> {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final int index = COUNT.getAndIncrement();
  final Function<StreamBackend, V> maker;

  public Extension(Function<StreamBackend, V> maker) {
    this.maker = maker;
  }
}
