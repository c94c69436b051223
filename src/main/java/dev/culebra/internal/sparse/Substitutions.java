package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.spi.SparseBackend.Triangle;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.List;

/** The solver for one triangle. */
public final class Substitutions {
  private static final String TRIANGULAR = "a triangular solver";

  private Substitutions() {}

  public static Substitution triangular(
      Job job, SparseOperand a, boolean lower, boolean unitDiagonal) {
    Csr copy = Algebra.copy(job, Substitution.square(a, TRIANGULAR));
    if (!unitDiagonal) {
      Pivots.requireStored(job, copy.read(job.call()), TRIANGULAR);
    }
    return new Plain(job, copy, lower, unitDiagonal).start(job);
  }

  private static final class Plain extends Substitution {
    private final boolean lower;
    private final boolean unitDiagonal;

    Plain(Job job, Csr matrix, boolean lower, boolean unitDiagonal) {
      super(job, matrix, TRIANGULAR);
      this.lower = lower;
      this.unitDiagonal = unitDiagonal;
    }

    @Override
    Runnable prepare(Job job) {
      Compressed a = matrix.read(job.call());
      return unitDiagonal
          ? () -> {}
          : () -> Pivots.requireNonZero(job, a, Indices.NONE, TRIANGULAR);
    }

    @Override
    List<Triangle> analyse(Job job, Strided work) {
      return List.of(
          matrix.nnz() == 0
              ? new Identity()
              : SparseFamily.on(job).analyse(job, matrix, lower, unitDiagonal, work));
    }
  }

  /** A unit diagonal with no entries, which the vendors refuse. */
  private static final class Identity implements Triangle {
    @Override
    public void refresh(Job job, Strided work) {}

    @Override
    public void solve(Job job, Strided b, Strided x) {
      Moves.copy(job.call(), b, x);
    }
  }
}
