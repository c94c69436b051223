package dev.culebra.internal.sparse.spi;

import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.sparse.LevelPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What one queue does for the sparse routines. Arguments are checked, and no operand is empty. A
 * {@code try} method may decline, and the caller then does the work in {@link Step}s.
 */
public interface SparseBackend {
  /** Notes what products need to know of a new matrix. It may block. */
  default void inspect(Job job, Csr matrix) {}

  /** Sets y to alpha a x + beta y. It gates all three itself, and need make no garbage. */
  void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      SparseOperand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y);

  /** Sets c to alpha a b + beta c. */
  void multiply(Job job, Num alpha, SparseOperand a, Strided b, Num beta, Strided c);

  /**
   * Prepares solves with one triangle of {@code matrix}, for as long as that is open. An analysis
   * may name {@code work}, a vector of its order, as its operands.
   */
  Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Strided work);

  /** Prepares ILU(0) of a matrix that stores its whole diagonal. */
  Factoriser ilu0(Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost);

  /** Prepares IC(0) of a lower triangle that stores its whole diagonal. */
  Factoriser ic0(Job job, Csr matrix, LevelPolicy policy);

  /** Fills {@code target}. Indices have 32 bits, here and in the next two. */
  void transpose(Job job, Compressed source, Compressed target);

  @Nullable Csr tryMultiply(Job job, Compressed a, Compressed b, long terms, boolean longSums);

  default @Nullable Csr tryPrune(Job job, Compressed a, double threshold) {
    return null;
  }

  default boolean solvesTridiagonal(Strided b) {
    return false;
  }

  /**
   * Solves in place, perhaps without pivoting. Each diagonal is packed, a column for each system,
   * and padded with zero.
   */
  default void solveTridiagonal(Job job, Strided lower, Strided main, Strided upper, Strided b) {
    throw new UnsupportedOperationException();
  }

  /** An analysed triangle. Any stream may use it, one at a time. */
  interface Triangle {
    /** Takes note of new values, in the same place. */
    void refresh(Job job, Strided work);

    /** Both operands are packed, and do not overlap. */
    void solve(Job job, Strided b, Strided x);
  }

  /** Overwrites a matrix's values with its factors, and carries on past a zero pivot. */
  interface Factoriser {
    void factorise(Job job);
  }

  /** A pivot of magnitude at most {@code tolerance} becomes {@code value}. */
  record PivotBoost(double tolerance, Num value) {}
}
