package dev.culebra.internal.sparse.spi;

import dev.culebra.DeviceVector;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Strided;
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

  /** Prepares a vendor's ILU(0) of a matrix that stores its whole diagonal. */
  default @Nullable Factoriser tryIlu0(
      Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost) {
    return null;
  }

  /** Prepares a vendor's IC(0) of a lower triangle that stores its whole diagonal. */
  default @Nullable Factoriser tryIc0(Job job, Csr matrix, LevelPolicy policy) {
    return null;
  }

  /** {@return the vendor's direct solver, if that is installed} */
  default VendorFactors.@Nullable Analyser directSolver() {
    return null;
  }

  /** Does what a {@link Factoriser} would, with no analysis and no vendor's routine. */
  void factorise(Job job, Compressed a, boolean cholesky, @Nullable PivotBoost boost);

  /** Fills {@code target}. Indices have 32 bits. */
  void transpose(Job job, Compressed source, Compressed target);

  /** {@return a matrix with the places of a b, and no values} A's columns may be in any order. */
  @Nullable Csr productPattern(Job job, Compressed a, Compressed b, long most);

  /** Sets c's values to those of a b, the same in each run. It reports a row that lacks a place. */
  void productValues(Job job, Compressed a, Compressed b, Compressed c, FailedCheck.Report report);

  /** It can be captured. */
  void relax(Job job, Relaxation relaxation);

  /** Indices have 32 bits. */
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
