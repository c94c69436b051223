package dev.culebra.benchmarks;

import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;

/** One way to do the benchmarks' work. */
interface Peer extends AutoCloseable {
  /** Work whose inputs are in place. */
  interface Work {
    /** {@return the seconds that {@code count} repetitions take, until the device has finished} */
    double time(int count);

    /** {@return a number that sums up the present output} */
    double digest();
  }

  /** {@return work named by a word and its arguments} It lasts until {@link #release}. */
  Work open(List<String> name);

  /** Frees all open work. */
  void release();

  /** {@return whether it runs in this JVM, whose compiler needs warming} */
  default boolean isJava() {
    return true;
  }

  @Override
  default void close() {}

  /** For work that is long enough for a lambda's call not to matter. */
  static IntConsumer loop(Runnable once) {
    return count -> {
      for (int i = 0; i < count; i++) {
        once.run();
      }
    };
  }

  /** Short work has a loop of its own, so that the compiler inlines what is repeated. */
  static Work work(IntConsumer loop, Runnable await, DoubleSupplier digest) {
    return new Work() {
      @Override
      public double time(int count) {
        await.run();
        long began = System.nanoTime();
        loop.accept(count);
        await.run();
        return (System.nanoTime() - began) * 1e-9;
      }

      @Override
      public double digest() {
        return digest.getAsDouble();
      }
    };
  }
}
