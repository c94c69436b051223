package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.Element;
import dev.culebra.Numeric;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The matrices in an array's last two axes, which the libraries take column-major and side by side.
 * The other axes are the batch.
 */
final class Batches {
  private Batches() {}

  /** {@return the shape of {@code a}, which has matrices} */
  static long[] shape(DeviceArray<?> a) {
    long[] shape = a.shape();
    if (shape.length < 2) {
      throw new IllegalArgumentException("a is " + a + ", but must be a matrix or a stack of them");
    }
    Work.require32Bits("a", a.count());
    return shape;
  }

  /** {@return the same, of square ones} */
  static long[] squareShape(DeviceArray<?> a) {
    long[] shape = shape(a);
    Checks.sameSize("a's height", Shapes.fromEnd(shape, 1), "its width", Shapes.fromEnd(shape, 0));
    return shape;
  }

  /** {@return a shape with others in place of its last two lengths} */
  static long[] ending(long[] shape, long... last) {
    return Shapes.followedBy(Arrays.copyOf(shape, shape.length - 2), last);
  }

  private static long lesserSide(long[] shape) {
    return Math.min(Shapes.fromEnd(shape, 0), Shapes.fromEnd(shape, 1));
  }

  /** {@return the shape of a stack's eigenvalues or singular values} */
  static long[] valuesOf(long[] shape) {
    return ending(shape, lesserSide(shape));
  }

  /** {@return a shape whose axis so far from the last is only as long as the lesser side} */
  static long[] thinned(long[] shape, int distance) {
    return Shapes.with(shape, shape.length - 1 - distance, lesserSide(shape));
  }

  /** {@return a view of the transpose of each matrix} */
  static <T extends Element> DeviceArray<T> transposed(DeviceArray<T> a) {
    if (a instanceof DeviceMatrix<T> matrix) {
      return matrix.transposed();
    }
    int[] order = IntStream.range(0, a.shape().length).toArray();
    order[order.length - 2]++;
    order[order.length - 1]--;
    return a.permute(order);
  }

  /** {@return matrices that are not empty side by side: in a copy, or as {@link Work#columns}} */
  static <T extends Numeric<?>> DeviceMatrix<T> gather(
      Work<T> work, DeviceArray<T> a, boolean overwrite) {
    if (a instanceof DeviceMatrix<T> matrix) {
      return work.columns(matrix, overwrite, null);
    }
    long rows = Shapes.fromEnd(a.shape(), 1);
    DeviceMatrix<T> all = work.temporary(rows, a.count() / rows);
    Moves.copy(work.call, Region.of(a), like(a, Strided.of(all)));
    return all;
  }

  /** Copies matrices that stand side by side to an array. */
  static void scatter(Work<?> work, Strided all, DeviceArray<?> target) {
    Moves.copy(work.call, like(target, all), Region.of(target));
  }

  private static Region like(DeviceArray<?> a, Strided all) {
    long[] shape = a.shape();
    long width = Shapes.fromEnd(shape, 0);
    long column = all.colStep() * all.width();
    long[] steps = Shapes.packedSteps(ending(shape, 1, 1), width * column);
    return new Region(
        null, all.kind(), all.address(), shape, ending(steps, all.width(), column), false);
  }

  /** Copies packed numbers to an array, row by row. */
  static void scatterValues(Work<?> work, Strided values, DeviceArray<?> target) {
    Moves.copy(
        work.call,
        Region.packed(values.kind(), values.address(), target.shape()),
        Region.of(target));
  }
}
