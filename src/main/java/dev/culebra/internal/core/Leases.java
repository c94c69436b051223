package dev.culebra.internal.core;

import dev.culebra.OutOfDeviceMemoryException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A few costly objects that any number of streams share, such as a vendor's handles. A stream keeps
 * the one that it used last until there are more streams than objects. Each passes the gate as an
 * output, so a call has it to itself, and its work and that of graphs are ordered on the device.
 *
 * @param <V> the objects' type
 */
public final class Leases<V> {
  private final Owner parent;
  private final String name;
  private final int most;
  private final boolean handles;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile Lease<?>[] leases = {};
  private int victim;

  private static final class Lease<V> {
    final Allocation guard;
    final V value;
    volatile StreamCore lastUser;

    Lease(Allocation guard, V value, StreamCore maker) {
      this.guard = guard;
      this.value = value;
      this.lastUser = maker;
    }
  }

  private Leases(Owner parent, String name, int most, boolean handles) {
    this.parent = parent;
    this.name = name;
    this.most = most;
    this.handles = handles;
  }

  /** {@return leases that are taken like operands, before any work, and close with the parent} */
  public static <V> Leases<V> ofPlans(Owner parent, String name, int most) {
    return new Leases<>(parent, name, most, false);
  }

  /** {@return leases that may be taken at any point of a call, which takes no other kind} */
  public static <V> Leases<V> ofHandles(DeviceCore device, String name, int most) {
    return new Leases<>(device.contents, name, most, true);
  }

  /** {@return whether the call's stream has one, which spares its caller making a maker} */
  public boolean hasOneFor(Call call) {
    return usedLastBy(call.stream) != null;
  }

  public boolean isEmpty() {
    return leases.length == 0;
  }

  /**
   * {@return an object that is this call's until it ends}
   *
   * @param maker gives the parts of a new one to its argument; null if none may be made
   */
  @SuppressWarnings("unchecked") // the array holds only leases of V
  public V take(Call call, @Nullable Function<Owner, V> maker) {
    while (true) {
      Lease<?> lease = usedLastBy(call.stream);
      if (lease == null) {
        lease = handles ? chooseHandle(call, maker) : Objects.requireNonNull(choose(call, maker));
        call.activate();
      }
      if (call.tryUse(lease.guard, true, false)) {
        if (lease.lastUser != call.stream) {
          lease.lastUser = call.stream;
        }
        return (V) lease.value;
      }
      if (!handles) {
        throw lease.guard.closedException();
      }
    }
  }

  private @Nullable Lease<?> usedLastBy(StreamCore stream) {
    for (Lease<?> lease : leases) {
      if (lease.lastUser == stream) {
        return lease;
      }
    }
    return null;
  }

  /** Where making one would ruin a capture, it shares. Only the first has to wait. */
  private Lease<?> chooseHandle(Call call, @Nullable Function<Owner, V> maker) {
    Captures captures = parent.device.captures;
    Supplier<Lease<?>> mayMake = () -> Objects.requireNonNull(choose(call, maker));
    Lease<?> lease = captures.tryMake(mayMake);
    if (lease == null) {
      lease = choose(call, null);
    }
    return lease != null ? lease : captures.make(name, mayMake);
  }

  /** {@return null if there is none, and none may be made} */
  private @Nullable Lease<?> choose(Call call, @Nullable Function<Owner, V> maker) {
    lock.lock();
    try {
      for (Lease<?> lease : leases) {
        if (lease.lastUser.isRetired()) {
          return lease;
        }
      }
      if (maker != null && leases.length < most) {
        try {
          return make(call, maker);
        } catch (OutOfDeviceMemoryException full) {
          if (leases.length == 0) {
            throw full;
          }
        }
      }
      if (leases.length == 0) {
        return null;
      }
      victim = (victim + 1) % leases.length;
      return leases[victim];
    } finally {
      lock.unlock();
    }
  }

  private Lease<V> make(Call call, Function<Owner, V> maker) {
    call.activate();
    return new Owner(parent.device, name)
        .build(
            parts -> {
              V value = maker.apply(parts);
              Allocation guard = new Allocation.Guard(call.stream, parts, handles, call.number);
              if (handles) {
                parts.awaitOnClose(guard);
              }
              Lease<V> lease = new Lease<>(guard, value, call.stream);
              Lease<?>[] more = Arrays.copyOf(leases, leases.length + 1);
              more[leases.length] = lease;
              parent.add(guard);
              leases = more;
              return lease;
            });
  }

  /** Closes those whose last user is closed, unless another thread is making one. */
  @SuppressWarnings("unchecked") // the array holds only leases of V
  public void closeIdle(Predicate<V> mayClose) {
    if (lock.tryLock()) {
      try {
        for (Lease<?> lease : leases) {
          if (lease.lastUser.isRetired() && mayClose.test((V) lease.value)) {
            leases = Arrays.stream(leases).filter(each -> each != lease).toArray(Lease<?>[]::new);
            lease.guard.close();
          }
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
