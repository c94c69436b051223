package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.I32;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.linalg.Powers;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** A binary exponent for each row or column, on the device. They may all be 0, and take no room. */
record Exponents(@Nullable DeviceBuffer<I32> values) {
  static final Exponents NONE = new Exponents(null);

  /** The owner keeps them; with none, they end with the call. An empty array stands for zeros. */
  static Exponents upload(Work<?> work, @Nullable Owner owner, int[] exponents) {
    if (exponents.length == 0) {
      return NONE;
    }
    DeviceBuffer<I32> values = work.allocate(owner, I32.TYPE, exponents.length);
    work.stream.upload(exponents, values);
    return new Exponents(values);
  }

  /** Passes them through the gate. */
  Indices read(Work<?> work) {
    return values == null ? Indices.NONE : new Indices(work.call.read(values).address(), false);
  }

  /** Divides each row of a matrix by its power of two, where it lies. */
  void divideRows(Work<?> work, DeviceMatrix<?> a) {
    scale(work, a, -1, 0, NONE);
  }

  /** Scales the rows by these powers and the columns by others: a sign of -1 divides. */
  void scale(Work<?> work, DeviceMatrix<?> a, int rowSign, int colSign, Exponents cols) {
    if (values != null || cols.values != null) {
      Powers.scale(
          work.job, Strided.of(a), a.cols(), rowSign, read(work), colSign, cols.read(work));
    }
  }
}
