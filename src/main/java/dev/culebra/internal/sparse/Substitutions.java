package dev.culebra.internal.sparse;

import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Moves;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.spi.SparseBackend.Factoriser;
import dev.culebra.internal.sparse.spi.SparseBackend.PivotBoost;
import dev.culebra.internal.sparse.spi.SparseBackend.Triangle;
import dev.culebra.sparse.LevelPolicy;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The three kinds of {@link Substitution}. */
public final class Substitutions {
  private static final String TRIANGULAR = "a triangular solver";
  private static final String ILU = "ILU(0)";
  private static final String IC = "IC(0)";
  private static final Factoriser NOTHING = _ -> {};

  private Substitutions() {}

  public static Substitution triangular(
      Job job, SparseOperand a, boolean lower, boolean unitDiagonal) {
    Csr copy = Algebra.copy(job, Substitution.square(a, TRIANGULAR));
    if (!unitDiagonal) {
      Pivots.requireStored(job, copy.read(job.call()), TRIANGULAR);
    }
    return started(job, new Plain(job, copy, lower, unitDiagonal));
  }

  public static Substitution ilu0(
      Job job, SparseOperand a, LevelPolicy policy, @Nullable PivotBoost boost) {
    Csr copy = Algebra.copy(job, Substitution.square(a, ILU));
    Pivots.requireStored(job, copy.read(job.call()), ILU);
    Factoriser factoriser =
        a.rows() == 0 ? NOTHING : SparseFamily.on(job).ilu0(job, copy, policy, boost);
    return started(job, new Lu(job, copy, factoriser, boost));
  }

  public static Substitution ic0(Job job, SparseOperand a, LevelPolicy policy) {
    Csr lower = Selection.triangle(job, Algebra.rowsOf(job, Substitution.square(a, IC)), true);
    Pivots.requireStored(job, lower.read(job.call()), IC);
    Factoriser factoriser = a.rows() == 0 ? NOTHING : SparseFamily.on(job).ic0(job, lower, policy);
    return started(job, new Cholesky(job, lower, factoriser));
  }

  private static Substitution started(Job job, Substitution substitution) {
    substitution.start(job);
    return substitution;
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
      return unitDiagonal ? () -> {} : () -> Pivots.requireNonZero(job, a, TRIANGULAR);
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

  private static final class Lu extends Substitution {
    private final Factoriser factoriser;
    private final @Nullable PivotBoost boost;

    Lu(Job job, Csr matrix, Factoriser factoriser, @Nullable PivotBoost boost) {
      super(job, matrix, ILU);
      this.factoriser = factoriser;
      this.boost = boost;
    }

    @Override
    Runnable prepare(Job job) {
      Compressed factors = matrix.write(job.call());
      factoriser.factorise(job);
      if (boost != null) {
        job.run(factors.rows(), new Pivots.BoostPivots(factors, boost));
      }
      return () -> Pivots.requireNonZero(job, factors, ILU);
    }

    @Override
    List<Triangle> analyse(Job job, Strided work) {
      return List.of(
          SparseFamily.on(job).analyse(job, matrix, true, true, work),
          SparseFamily.on(job).analyse(job, matrix, false, false, work));
    }
  }

  /** It stores the adjoint too, since solving with a transpose is slower on every back end. */
  private static final class Cholesky extends Substitution {
    private final Factoriser factoriser;
    private @Nullable Csr adjoint;

    Cholesky(Job job, Csr lower, Factoriser factoriser) {
      super(job, lower, IC);
      this.factoriser = factoriser;
    }

    @Override
    List<Csr> matrices() {
      return adjoint == null ? super.matrices() : List.of(matrix, adjoint);
    }

    @Override
    Compressed partOf(Job job, SparseOperand a) {
      return Selection.triangle(job, super.partOf(job, a), true).read(job.call());
    }

    @Override
    Runnable prepare(Job job) {
      Compressed factor = matrix.write(job.call());
      Strided diagonal = job.dense(factor.rows(), 1);
      job.run(factor.rows(), new Exports.ListDiagonal(factor, diagonal));
      factoriser.factorise(job);
      Csr fresh = Algebra.copy(job, SparseOperand.of(matrix).transpose().conjugate());
      if (adjoint == null) {
        adjoint = fresh;
        matrix.owner().adopt(fresh.keep(job).owner());
      } else {
        job.copy(fresh.read(job.call()).values(), adjoint.write(job.call()).values(), fresh.nnz());
      }
      return () -> Pivots.requirePositive(job, factor, diagonal, IC);
    }

    @Override
    List<Triangle> analyse(Job job, Strided work) {
      return List.of(
          SparseFamily.on(job).analyse(job, matrix, true, false, work),
          SparseFamily.on(job).analyse(job, Objects.requireNonNull(adjoint), false, false, work));
    }
  }
}
