package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.Numeric;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An array whose last two axes are square matrices, copied to stand side by side. */
final class Batches<T extends Numeric<?>> {
  private final long[] shape;
  private final DeviceBuffer<T> storage;

  /** The other operands have passed the gate. */
  Batches(Work<T> work, DeviceArray<T> a) {
    this.shape = a.shape();
    work.call.read(a);
    work.backend();
    this.storage = work.call.temporary(work.type, Shapes.count(shape));
    work.stream.copy(a, asArray());
  }

  /** {@return the shape of {@code a}} */
  static long[] checked(DeviceArray<?> a) {
    long[] shape = a.shape();
    if (shape.length < 2 || Shapes.fromEnd(shape, 0) != Shapes.fromEnd(shape, 1)) {
      throw new IllegalArgumentException("the last two axes of " + a + " must be a square matrix");
    }
    Work.require32Bits("a", a.count());
    return shape;
  }

  /** Checks an output, and passes it through the gate. */
  static void admit(Work<?> work, String name, DeviceArray<?> out, long[] shape) {
    if (!Arrays.equals(out.shape(), shape) || Region.of(out).repeats()) {
      throw new IllegalArgumentException(
          "%s is %s, but must have the shape %s, and not be broadcast"
              .formatted(name, out, Arrays.toString(shape)));
    }
    work.call.write(out);
  }

  Strided sideBySide() {
    long n = Shapes.fromEnd(shape, 0);
    return Strided.of(storage.asColumnMajor(n, storage.length() / n));
  }

  /** {@return the copy, in the shape of the original} */
  DeviceArray<T> asArray() {
    int[] order = IntStream.range(0, shape.length).toArray();
    order[shape.length - 1] = shape.length - 2;
    order[shape.length - 2] = shape.length - 1;
    return storage.asArray(shape).permute(order);
  }
}
