package dev.culebra.internal.cache;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Values that are slow to make, of which the least lately used go first. A hit takes no lock and
 * makes no garbage. Any thread may use it.
 *
 * @param <K> the keys' type
 * @param <V> the values' type
 */
public final class BoundedCache<K, V> {
  private final int capacity;
  private final long mostBytes;
  private final ToLongFunction<V> bytesOf;
  private final AtomicLong bytes = new AtomicLong();
  private final Consumer<V> discard;
  private final Map<K, Slot<V>> slots = new ConcurrentHashMap<>();

  /** Counts what was added: a finer clock would make every hit a write that threads share. */
  private final AtomicLong clock = new AtomicLong();

  private static final class Slot<V> {
    final V value;
    volatile long lastUse;

    Slot(V value, long now) {
      this.value = value;
      this.lastUse = now;
    }
  }

  /** For values that are all small. */
  public BoundedCache(int capacity, Consumer<V> discard) {
    this(capacity, 0, _ -> 0, discard);
  }

  /** Keeps no more than some bytes either, unless its newest value alone has more. */
  public BoundedCache(
      int capacity, long mostBytes, ToLongFunction<V> bytesOf, Consumer<V> discard) {
    this.mostBytes = mostBytes;
    this.bytesOf = bytesOf;
    this.capacity = capacity;
    this.discard = discard;
  }

  /** {@return the value for a key} It is made outside any lock, so two threads may both make it. */
  public V get(K key, Function<K, V> maker) {
    Slot<V> slot = slots.get(key);
    if (slot == null) {
      return add(key, maker.apply(key));
    }
    if (slot.lastUse != clock.get()) {
      slot.lastUse = clock.get();
    }
    return slot.value;
  }

  public boolean contains(K key) {
    return slots.containsKey(key);
  }

  private V add(K key, V value) {
    Slot<V> earlier = slots.putIfAbsent(key, new Slot<>(value, clock.incrementAndGet()));
    if (earlier != null) {
      discard.accept(value);
      return earlier.value;
    }
    bytes.addAndGet(bytesOf.applyAsLong(value));
    while (slots.size() > capacity || (slots.size() > 1 && bytes.get() > mostBytes)) {
      slots.entrySet().stream()
          .filter(entry -> !entry.getKey().equals(key))
          .min(Comparator.comparingLong(entry -> entry.getValue().lastUse))
          .filter(oldest -> slots.remove(oldest.getKey(), oldest.getValue()))
          .ifPresent(oldest -> evict(oldest.getValue().value));
    }
    return value;
  }

  private void evict(V value) {
    bytes.addAndGet(-bytesOf.applyAsLong(value));
    discard.accept(value);
  }
}
