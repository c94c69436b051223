package dev.culebra.internal.host;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The calling thread and the common pool, on numbered pieces of work. A parallel stream will not
 * do: it throws while its other threads are still working, on memory that the caller then frees.
 */
final class ParallelLoop implements Runnable {
  /** The others' pieces are about to end, and parking takes longer than most of them. */
  private static final int SPINS = 1 << 12;

  private final int count;
  private final IntConsumer piece;
  private final Thread caller = Thread.currentThread();
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger unfinished;
  private final AtomicInteger helpersLeft;
  private volatile @Nullable Throwable failure;

  private ParallelLoop(int count, IntConsumer piece) {
    this.count = count;
    this.piece = piece;
    this.unfinished = new AtomicInteger(count);
    this.helpersLeft =
        new AtomicInteger(Math.min(count - 1, ForkJoinPool.getCommonPoolParallelism()));
  }

  static void run(int count, IntConsumer piece) {
    ParallelLoop team = new ParallelLoop(count, piece);
    team.run();
    team.await();
    if (team.failure instanceof Error error) {
      throw error;
    } else if (team.failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  @Override
  public void run() {
    recruit();
    recruit();
    for (int mine = next.getAndIncrement(); mine < count; mine = next.getAndIncrement()) {
      try {
        if (failure == null) {
          piece.accept(mine);
        }
      } catch (Throwable e) {
        failure = e;
      }
      if (unfinished.decrementAndGet() == 0 && Thread.currentThread() != caller) {
        LockSupport.unpark(caller);
      }
    }
  }

  /** Each member wakes two more, so that no one waits to wake all. */
  private void recruit() {
    try {
      if (next.get() < count && helpersLeft.getAndDecrement() > 0) {
        ForkJoinPool.commonPool().execute(this);
      }
    } catch (RuntimeException | VirtualMachineError noHelp) {
      // Those who are there do all the pieces.
    }
  }

  private void await() {
    boolean interrupted = false;
    for (int spin = 0; unfinished.get() > 0; spin++) {
      if (spin < SPINS) {
        Thread.onSpinWait();
      } else {
        interrupted |= Thread.interrupted();
        LockSupport.park(this);
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
