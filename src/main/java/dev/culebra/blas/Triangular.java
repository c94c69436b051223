package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.blas.spi.Arguments;
import java.util.Objects;

/**
 * A view of a matrix that is 0 on one side of its main diagonal. It is immutable and owns nothing;
 * any thread may use it while its storage is open, and nothing here blocks. A matrix that is not
 * square throws {@link IllegalArgumentException}.
 *
 * @param <S> its storage: a {@link DeviceMatrix}, a {@link BandMatrix} or a {@link PackedMatrix}
 */
public final class Triangular<S> extends SquareView {
  private final Diagonal diagonal;

  private Triangular(Triangle triangle, Diagonal diagonal) {
    super(triangle);
    this.diagonal = Objects.requireNonNull(diagonal, "diagonal");
  }

  /**
   * {@return the matrix that one triangle of {@code a} defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Numeric<?>> Triangular<DeviceMatrix<T>> of(
      DeviceMatrix<T> a, Fill fill, Diagonal diagonal) {
    return new Triangular<>(Triangle.of(a, fill), diagonal);
  }

  /**
   * {@return the matrix that one half of a band defines}
   *
   * @throws IllegalArgumentException if {@code a} is not square
   */
  public static <T extends Numeric<?>> Triangular<BandMatrix<T>> of(
      BandMatrix<T> a, Fill fill, Diagonal diagonal) {
    return new Triangular<>(Triangle.of(a, fill), diagonal);
  }

  /** {@return the matrix that a packed triangle defines} */
  public static <T extends Numeric<?>> Triangular<PackedMatrix<T>> of(
      PackedMatrix<T> a, Diagonal diagonal) {
    return new Triangular<>(a.triangle, diagonal);
  }

  /** {@return a view of the complex conjugate} */
  public Triangular<S> conjugated() {
    return new Triangular<>(triangle.conjugated(), diagonal);
  }

  /** {@return a view of the transpose, whose fill is the opposite} */
  public Triangular<S> transposed() {
    return new Triangular<>(triangle.transposed(), diagonal);
  }

  /** {@return a view of the conjugate transpose} */
  public Triangular<S> adjoint() {
    return transposed().conjugated();
  }

  /** {@return what is on the main diagonal} */
  public Diagonal diagonal() {
    return diagonal;
  }

  void describe(Arguments args) {
    triangle.describe(args);
    args.unit = diagonal == Diagonal.UNIT;
  }
}
