package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.DeviceBuffer;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;

/**
 * Where a condition held, from {@link Primitives#filter}. It is owned as any buffer is, and any
 * thread may use it. Nothing here blocks.
 */
public final class Selection implements AutoCloseable {
  private final DeviceBuffer<I64> positions;
  private final long[] shape;

  Selection(DeviceBuffer<I64> positions, long[] shape) {
    this.positions = positions;
    this.shape = shape;
  }

  /** {@return the positions, ascending, and counted row by row} */
  public DeviceBuffer<I64> positions() {
    return positions;
  }

  /**
   * {@return a column's elements at those positions} Its first axes are the condition's, which
   * become one; so a table with further axes gives whole rows.
   *
   * @throws IllegalArgumentException if its shape starts otherwise
   */
  public <T extends Ordered> Expr<T> of(ArrayLike<T> column) {
    long[] own = column.shape();
    if (own.length < shape.length || !Arrays.equals(Arrays.copyOf(own, shape.length), shape)) {
      throw new IllegalArgumentException(
          "a condition of the shape %s cannot filter %s"
              .formatted(Arrays.toString(shape), Arrays.toString(own)));
    }
    long[] rest = Arrays.copyOfRange(own, shape.length, own.length);
    return Expr.of(column)
        .reshape(Shapes.inserted(rest, 0, Shapes.count(shape)))
        .take(0, positions);
  }

  /** Closes the positions. */
  @Override
  public void close() {
    positions.close();
  }
}
