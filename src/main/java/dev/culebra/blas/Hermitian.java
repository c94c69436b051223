package dev.culebra.blas;

import dev.culebra.Complex;
import dev.culebra.DeviceMatrix;

/**
 * A view of a matrix that equals its conjugate transpose. Routines take the imaginary parts of its
 * diagonal as 0, and an update sets them to 0. It is immutable and owns nothing; any thread may use
 * it while its storage is open, and nothing here blocks. A matrix that is not square throws {@link
 * IllegalArgumentException}.
 *
 * @param <S> its storage: a {@link DeviceMatrix}, a {@link BandMatrix} or a {@link PackedMatrix}
 */
public final class Hermitian<S> extends SquareView {

  private Hermitian(Triangle triangle) {
    super(triangle);
  }

  /**
   * {@return the matrix that one triangle of {@code a} defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Complex<?>> Hermitian<DeviceMatrix<T>> of(DeviceMatrix<T> a, Fill fill) {
    return new Hermitian<>(Triangle.of(a, fill));
  }

  /**
   * {@return the matrix that one half of a band defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Complex<?>> Hermitian<BandMatrix<T>> of(BandMatrix<T> a, Fill fill) {
    return new Hermitian<>(Triangle.of(a, fill));
  }

  /** {@return the matrix that a packed triangle defines} */
  public static <T extends Complex<?>> Hermitian<PackedMatrix<T>> of(PackedMatrix<T> a) {
    return new Hermitian<>(a.triangle);
  }

  /** {@return a view of the complex conjugate} */
  public Hermitian<S> conjugated() {
    return new Hermitian<>(triangle.conjugated());
  }
}
