package dev.culebra.internal.load;

import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps the opening of a library apart from ROCm's compiler. A library with AMD's kernels registers
 * them with that compiler while it holds the system loader's lock, which the compiler may be
 * waiting for while it holds its own. Neither thread would ever go on.
 */
public final class LoaderLock {
  private static final ReentrantLock LOCK = new ReentrantLock();

  /** A native call. Any library that it needs is open already. */
  public interface Action<V, E extends Exception> {
    V run() throws E;
  }

  private LoaderLock() {}

  public static <V, E extends Exception> V holding(Action<V, E> action) throws E {
    LOCK.lock();
    try {
      return action.run();
    } finally {
      LOCK.unlock();
    }
  }
}
