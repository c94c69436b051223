package dev.culebra.solve;

import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.internal.krylov.Method;
import dev.culebra.internal.krylov.Survey;
import dev.culebra.sparse.Boost;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.Sparse;
import dev.culebra.sparse.SparseMatrix;
import java.util.Locale;

/** The preconditioners and the factors that {@link Auto} can build. */
enum Aid {
  NONE,
  GIVEN,
  JACOBI,
  /** A positive diagonal, for MINRES or LSQR, or where the matrix's own has zeros. */
  SCALING,
  AMG,
  IC0,
  ILU0,
  BOOSTED_ILU0,
  CHOLESKY,
  LU,
  /** The factors of a singular matrix whose diagonal has been moved a little. */
  SHIFTED_LU;

  /** Pivots that boosting replaces, and their replacement, relative to the largest entry. */
  private static final double BOOST_BELOW = 1e-12;

  private static final double BOOST_TO = 1e-2;

  boolean isDirect() {
    return this == CHOLESKY || this == LU || this == SHIFTED_LU;
  }

  /** {@return this for a matrix, owned by the present scope} It blocks. */
  <T extends Numeric<?>> Preconditioner<T> build(
      DeviceStream stream, SparseMatrix<T> a, Method method) {
    Sparse sparse = stream.sparse();
    return switch (this) {
      case NONE, GIVEN -> throw new IllegalStateException(this + " is not built");
      case JACOBI -> Jacobi.of(stream, a);
      case SCALING ->
          Jacobi.of(
              stream,
              method == Method.LSQR
                  ? new Survey<>(stream, a.adjoint()).rowSquares()
                  : new Survey<>(stream, a).weights());
      case AMG -> Amg.of(stream, a);
      case IC0 -> sparse.ic0(a);
      case ILU0 -> sparse.ilu0(a);
      case BOOSTED_ILU0 -> {
        Survey<T> survey = new Survey<>(stream, a);
        double scale = survey.largest() > 0 ? survey.largest() : 1;
        // Only a stored pivot can be boosted, so first store a zero for each missing one.
        yield sparse.ilu0(
            sparse.add(1, a, 0, survey.rowSizes()),
            new Boost(BOOST_BELOW * scale, BOOST_TO * scale));
      }
      case CHOLESKY -> sparse.cholesky(a);
      case LU -> sparse.lu(a);
      case SHIFTED_LU -> {
        // A smaller shift would magnify the rounding of b, and a larger one take more iterations.
        double shift = Math.pow(Settings.epsilon(a.type()), 2 / 3.0);
        yield sparse.lu(sparse.add(1, a, shift, new Survey<>(stream, a).rowSizes()));
      }
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
