package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.I32;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges of rows that Gaussian elimination made.
 *
 * @param onDevice for each step, the row that it took, from 1
 * @param report the same, and then LAPACK's info
 */
record Pivots(DeviceBuffer<I32> onDevice, int[] report) {
  /**
   * Replaces a matrix that is not wide by its LU factors. It blocks.
   *
   * @param owner keeps the pivots; null for those that end with the call
   */
  static Pivots of(Work<?> work, @Nullable Owner owner, DeviceMatrix<?> a) {
    DeviceBuffer<I32> report = work.allocate(owner, I32.TYPE, a.cols() + 1);
    if (a.cols() == 0) {
      return new Pivots(report, new int[1]);
    }
    Indices pivots = new Indices(work.call.write(report).address(), false);
    work.backend().getrf(work.job, Strided.of(a), pivots, pivots.from(a.cols()));
    return new Pivots(report, work.stream.download(report));
  }

  private int steps() {
    return report.length - 1;
  }

  /** {@return the first step whose pivot is exactly 0, or -1} */
  int firstZero() {
    return report[steps()] - 1;
  }

  boolean isOdd() {
    return IntStream.range(0, steps()).filter(step -> report[step] > step + 1).count() % 2 == 1;
  }

  /** {@return for each row after the exchanges, which it was before} */
  int[] order(int rows) {
    int[] order = IntStream.range(0, rows).toArray();
    for (int step = 0; step < steps(); step++) {
      // After an overflow to NaN, a pivot may be anything.
      int other = Math.clamp(report[step] - 1L, step, rows - 1);
      int held = order[step];
      order[step] = order[other];
      order[other] = held;
    }
    return order;
  }

  /** Makes the exchanges in another matrix, or undoes them. */
  void exchange(Work<?> work, boolean undo, DeviceMatrix<?> a) {
    Indices pivots = new Indices(work.call.read(onDevice).address(), false);
    Rearrangements.exchangeRows(work.job, pivots, steps(), undo, Strided.of(a));
  }
}
