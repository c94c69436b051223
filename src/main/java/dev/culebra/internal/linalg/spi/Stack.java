package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;

/**
 * Evenly spaced matrices, in any layout.
 *
 * @param pitch the bytes from each to the next
 */
@Cpp(
    """
    METHOD Strided member(index_t item) const {
      Strided one = first;
      one.address += item * pitch;
      return one;
    }
    """)
public record Stack(Strided first, long pitch) {
  public static final Stack NONE = new Stack(Strided.NONE, 0);

  /** {@return the matrices of a region of three axes} */
  public static Stack of(Region all) {
    long[] shape = all.shape();
    long[] steps = all.steps();
    return new Stack(
        Strided.of(all.with(Arrays.copyOfRange(shape, 1, 3), Arrays.copyOfRange(steps, 1, 3))),
        steps[0]);
  }

  public Strided member(long item) {
    return new Strided(
        first.kind(),
        first.address() + item * pitch,
        first.rows(),
        first.cols(),
        first.rowStep(),
        first.colStep(),
        first.conjugated());
  }
}
