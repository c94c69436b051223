package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.Real;

/**
 * A view of a matrix that equals its transpose. It is immutable and owns nothing; any thread may
 * use it while its storage is open, and nothing here blocks. A matrix that is not square throws
 * {@link IllegalArgumentException}.
 *
 * @param <S> its storage: a {@link DeviceMatrix}, a {@link BandMatrix} or a {@link PackedMatrix}
 */
public final class Symmetric<S> extends SquareView {

  private Symmetric(Triangle triangle) {
    super(triangle);
  }

  /**
   * {@return the matrix that one triangle of {@code a} defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Numeric<?>> Symmetric<DeviceMatrix<T>> of(DeviceMatrix<T> a, Fill fill) {
    return new Symmetric<>(Triangle.of(a, fill));
  }

  /**
   * {@return the matrix that one half of a band defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Real<T>> Symmetric<BandMatrix<T>> of(BandMatrix<T> a, Fill fill) {
    return new Symmetric<>(Triangle.of(a, fill));
  }

  /** {@return the matrix that a packed triangle defines} */
  public static <T extends Real<T>> Symmetric<PackedMatrix<T>> of(PackedMatrix<T> a) {
    return new Symmetric<>(a.triangle);
  }

  /** {@return a view of the complex conjugate} */
  public Symmetric<S> conjugated() {
    return new Symmetric<>(triangle.conjugated());
  }
}
