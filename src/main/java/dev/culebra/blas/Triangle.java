package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.internal.blas.spi.Arguments;
import java.util.Objects;

/**
 * One triangle of a square matrix, in full, band or packed storage.
 *
 * @param elements the storage, whose order and conjugation are the matrix's too
 */
record Triangle(DeviceMatrix<?> elements, long order, long bandwidth, Fill fill) {
  Triangle {
    Objects.requireNonNull(fill, "fill");
  }

  static Triangle of(DeviceMatrix<?> a, Fill fill) {
    Shapes.square(a.rows(), a.cols());
    return new Triangle(a, a.rows(), Math.max(0, a.rows() - 1), fill);
  }

  static Triangle of(BandMatrix<?> a, Fill fill) {
    Shapes.square(a.rows(), a.cols());
    if (a.storage().isRowMajor()) {
      return of(a.transposed(), fill.opposite()).transposed();
    }
    boolean upper = fill == Fill.UPPER;
    long bandwidth = upper ? a.above() : a.below();
    DeviceMatrix<?> half = a.storage().submatrix(upper ? 0 : a.above(), 0, bandwidth + 1, a.cols());
    return new Triangle(half, a.rows(), bandwidth, fill);
  }

  Triangle transposed() {
    return new Triangle(elements.transposed(), order, bandwidth, fill.opposite());
  }

  Triangle conjugated() {
    return new Triangle(elements.conjugated(), order, bandwidth, fill);
  }

  void describe(Arguments args) {
    args.shape(order, order, bandwidth);
    args.upper = (fill == Fill.UPPER) != elements.isRowMajor();
  }

  @Override
  public String toString() {
    return fill + " triangle of order " + order + " in " + elements;
  }
}
