package dev.culebra.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Something native that calls use and any thread may close. Closing marks it; whoever lets go of it
 * last destroys it.
 */
public abstract class Resource {
  static final long USE = 1;
  static final long PIN = 1L << 32;
  private static final long CLOSED = Long.MIN_VALUE;
  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Resource.class, "state", long.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  final DeviceCore device;

  /** The sign marks it closed; below that are graphs that pin it, then calls in progress. */
  private volatile long state;

  // The owner's list runs through its children, and its monitor guards these.
  @Nullable Owner owner;
  @Nullable Resource older;
  @Nullable Resource newer;

  Resource(DeviceCore device) {
    this.device = device;
  }

  /** Frees what this stands for. It runs once, on any thread. */
  abstract void destroy();

  public final boolean isClosed() {
    return state < 0;
  }

  public final void close() {
    long before = (long) STATE.getAndBitwiseOr(this, CLOSED);
    if (before < 0) {
      return;
    }
    Owner parent = owner;
    if (parent != null) {
      parent.remove(this);
    }
    if (before == 0) {
      destroy();
    }
  }

  final void acquire() {
    long seen;
    do {
      seen = state;
      if (seen < 0) {
        throw new IllegalStateException(this + " is closed");
      }
    } while (!STATE.weakCompareAndSet(this, seen, seen + USE));
  }

  /** Adds a use or a pin. The caller has one already, so it does not matter if this is closed. */
  final void retain(long amount) {
    long _ = (long) STATE.getAndAdd(this, amount);
  }

  final void release(long amount) {
    if ((long) STATE.getAndAdd(this, -amount) - amount == CLOSED) {
      destroy();
    }
  }

  final int uses() {
    return (int) state;
  }
}
