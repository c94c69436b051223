package dev.culebra.internal.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Something native that calls use and any thread may close. Closing marks it; whoever lets go of it
 * last destroys it.
 */
public abstract class Resource {
  // One word holds all counts, so that passing the gate is one atomic operation.
  static final long USE = 1;
  static final long READER = 1L << 31;
  static final long WRITER = 1L << 62;
  static final long CLAIMS = Long.MAX_VALUE & -READER;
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

  /** The sign marks it closed; below are its writer, its readers, and the calls and graphs. */
  private volatile long state;

  /** Who closed it, if that was not its user. */
  private @Nullable Owner closer;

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

  /** Never throws, so that a loop of closes needs no guard. */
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
      destroyQuietly();
    }
  }

  final void closeWith(Owner parent) {
    closer = parent;
    close();
  }

  private void destroyQuietly() {
    try {
      destroy();
    } catch (Throwable e) {
      device.cleanupFailed(e);
    }
  }

  public final IllegalStateException closedException() {
    Owner parent = closer;
    return new IllegalStateException(
        this + (parent == null ? "" : ", which belonged to " + parent + ",") + " is closed");
  }

  final void acquire() {
    if (!tryAcquire()) {
      throw closedException();
    }
  }

  final boolean tryAcquire() {
    return tryAdd(USE, CLOSED, 0);
  }

  /** {@return whether it was open, and free of claims that conflict with {@code claim}} */
  final boolean tryAcquire(long claim) {
    return tryAdd(USE + claim, CLOSED | conflictsOf(claim), 0);
  }

  /** Adds a claim for a caller that has a use already, and the claims {@code own}. */
  final boolean tryClaim(long claim, long own) {
    return tryAdd(claim, conflictsOf(claim), own & conflictsOf(claim));
  }

  private static long conflictsOf(long claim) {
    return claim >= WRITER ? CLAIMS : WRITER;
  }

  private boolean tryAdd(long amount, long mask, long expected) {
    long seen;
    do {
      seen = state;
      if ((seen & mask) != expected) {
        return false;
      }
    } while (!STATE.weakCompareAndSet(this, seen, seen + amount));
    return true;
  }

  /** Adds a use. The caller has one already, so it does not matter if this is closed. */
  final void retain() {
    long _ = (long) STATE.getAndAdd(this, USE);
  }

  /** Gives up a use, a claim or both. It never throws. */
  final void release(long amount) {
    if ((long) STATE.getAndAdd(this, -amount) - amount == CLOSED) {
      destroyQuietly();
    } else if (amount >= READER) {
      claimEnded();
    }
  }

  void claimEnded() {}
}
