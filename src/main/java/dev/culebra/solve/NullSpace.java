package dev.culebra.solve;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.blas.Blas;
import dev.culebra.internal.krylov.Survey;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import org.jspecify.annotations.Nullable;

/**
 * Some vectors, made orthonormal, to project out of others. Its buffers belong to the scope that
 * made it.
 */
final class NullSpace<T extends Numeric<?>> {
  /** A vector is no null vector if its image is more than this share of a random one's. */
  private static final double MOST_IMAGE = 1e-4;

  /** So many roundings may be all that sets two vectors apart. */
  private static final double NOISE = 32;

  private final DeviceStream stream;
  private final DeviceMatrix<T> basis;

  /** The basis times the mass matrix: the basis itself, if there is none. */
  private final DeviceMatrix<T> weighted;

  private final DeviceBuffer<T> shares;

  /** Whether the adjoint annihilates the vectors too, so that no residual has a part along them. */
  private boolean isTwoSided;

  /** The vectors are copied, and made orthonormal under the mass. It blocks. */
  NullSpace(DeviceStream stream, DeviceMatrix<T> vectors, @Nullable LinearOperator<T> mass) {
    this.stream = stream;
    basis = like(vectors);
    weighted = mass == null ? basis : like(vectors);
    shares = stream.allocate(vectors.type(), vectors.cols());
    stream.copy(vectors, basis);
    Blas blas = stream.blas();
    for (int j = 0; j < basis.cols(); j++) {
      DeviceVector<T> column = basis.column(j);
      double before = blas.nrm2(column);
      project(column, j);
      project(column, j);
      double after = blas.nrm2(column);
      if (!(after > NOISE * Settings.epsilon(vectors.type()) * before)) {
        throw refused(j, "is 0, not finite, or a combination of those before it");
      }
      blas.scal(1 / after, column);
      if (mass != null) {
        mass.apply(stream, column, weighted.column(j));
        double factor = 1 / Math.sqrt(blas.dotc(column, weighted.column(j)).re());
        blas.scal(factor, column);
        blas.scal(factor, weighted.column(j));
      }
    }
  }

  /** {@return the vectors, once a has been seen to annihilate them} It blocks. */
  static <T extends Numeric<?>> NullSpace<T> of(
      DeviceStream stream, LinearOperator<T> a, DeviceMatrix<T> vectors) {
    NullSpace<T> space = new NullSpace<>(stream, vectors, null);
    boolean isSquare = a.rows() == a.cols();
    space.isTwoSided =
        isSquare && (a instanceof SparseMatrix<T> || Survey.isHermitian(stream, vectors.type(), a));
    for (int j = 0; j < vectors.cols(); j++) {
      try (Scope _ = stream.scope()) {
        DeviceVector<T> vector = space.basis.column(j);
        double usual = space.imageOf(a, Survey.shaken(stream, vector, j));
        double own = space.imageOf(a, vector);
        if (own > MOST_IMAGE * usual) {
          throw refused(j, "is no null vector of " + a);
        }
        if (space.isTwoSided && a instanceof SparseMatrix<T> matrix) {
          double rounding = Settings.epsilon(vectors.type()) * usual;
          space.isTwoSided = space.imageOf(matrix.adjoint(), vector) <= 2 * own + NOISE * rounding;
        }
      }
    }
    return space;
  }

  static void requireFit(LinearOperator<?> a, @Nullable DeviceMatrix<?> vectors) {
    if (vectors != null && vectors.rows() != a.cols()) {
      throw new IllegalArgumentException(
          "a has "
              + a.cols()
              + " columns, but the null space's vectors have length "
              + vectors.rows());
    }
  }

  private static IllegalArgumentException refused(int column, String fault) {
    return new IllegalArgumentException(
        "column " + column + " (counted from 0) of the null space " + fault);
  }

  private DeviceMatrix<T> like(DeviceMatrix<T> vectors) {
    return stream
        .allocate(vectors.type(), vectors.count())
        .asColumnMajor(vectors.rows(), vectors.cols());
  }

  private double imageOf(LinearOperator<T> a, DeviceVector<T> vector) {
    DeviceBuffer<T> image = stream.allocate(vector.type(), a.rows());
    a.apply(stream, vector, image);
    return stream.blas().nrm2(image);
  }

  /** Takes the null space out of a vector. It only queues work. */
  void project(DeviceVector<T> vector) {
    project(vector, basis.cols());
  }

  private void project(DeviceVector<T> vector, long count) {
    if (count > 0) {
      DeviceBuffer<T> along = shares.slice(0, count);
      stream
          .blas()
          .gemv(1, weighted.submatrix(0, 0, basis.rows(), count).adjoint(), vector, 0, along);
      stream.blas().gemv(-1, basis.submatrix(0, 0, basis.rows(), count), along, 1, vector);
    }
  }

  /** {@return what some x can meet of b, as far as this null space tells} */
  DeviceVector<T> attainable(DeviceVector<T> b) {
    if (!isTwoSided) {
      return b;
    }
    DeviceBuffer<T> rest = stream.allocate(b.type(), b.length());
    stream.copy(b, rest);
    // The first pass leaves the rounding of what it took out, which may have been most of b.
    project(rest);
    project(rest);
    return rest;
  }

  /** {@return a preconditioner, or the identity, between projections} It stays Hermitian. */
  Preconditioner<T> around(@Nullable Preconditioner<T> inner) {
    DeviceBuffer<T> input =
        inner != null && isTwoSided ? stream.allocate(basis.type(), basis.rows()) : null;
    return new Preconditioner<>() {
      @Override
      public void apply(DeviceStream s, DeviceVector<T> r, DeviceVector<T> z) {
        if (inner == null) {
          s.copy(r, z);
        } else if (input == null) {
          inner.apply(s, r, z);
        } else {
          s.copy(r, input);
          project(input);
          inner.apply(s, input, z);
        }
        project(z);
      }

      @Override
      public boolean isCapturable() {
        return inner == null || inner.isCapturable();
      }
    };
  }
}
