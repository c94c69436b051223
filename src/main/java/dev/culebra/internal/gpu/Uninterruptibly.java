package dev.culebra.internal.gpu;

/** Waits that must run to their end, because native work is still using memory. */
final class Uninterruptibly {
  private Uninterruptibly() {}

  interface Wait {
    void run() throws InterruptedException;
  }

  /** Keeps the thread's interrupt status. */
  static void run(Wait wait) {
    boolean interrupted = false;
    while (true) {
      try {
        wait.run();
        break;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
