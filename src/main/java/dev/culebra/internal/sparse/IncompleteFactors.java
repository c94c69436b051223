package dev.culebra.internal.sparse;

import dev.culebra.Scalar;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.sparse.spi.SparseBackend.Factoriser;
import dev.culebra.internal.sparse.spi.SparseBackend.PivotBoost;
import dev.culebra.internal.sparse.spi.SparseBackend.Triangle;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.sparse.LevelPolicy;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** ILU(0) and IC(0), in the matrix's own order or by colours. */
public abstract class IncompleteFactors extends Substitution {
  private static final String ILU = "ILU(0)";
  private static final String IC = "IC(0)";

  final Factoriser factoriser;
  private final int sweeps;
  private final @Nullable Colouring colouring;

  /**
   * What a user chose. {@code colours} is 0 for the given order, and {@code sweeps} for exact
   * solves.
   */
  public record Choices(LevelPolicy policy, @Nullable PivotBoost boost, int colours, int sweeps) {}

  private IncompleteFactors(
      Job job, Csr matrix, boolean cholesky, Choices choices, @Nullable Colouring found) {
    super(job, matrix, cholesky ? IC : ILU);
    sweeps = choices.sweeps;
    colouring = found == null ? null : found.keptBy(job, matrix.owner());
    SparseBackend backend = SparseFamily.on(job);
    // Rows of one colour wait for no others, so an analysis has nothing to find.
    Factoriser vendors =
        found != null || matrix.rows() == 0
            ? null
            : cholesky
                ? backend.tryIc0(job, matrix, choices.policy)
                : backend.tryIlu0(job, matrix, choices.policy, choices.boost);
    factoriser =
        vendors != null
            ? vendors
            : own ->
                SparseFamily.on(own)
                    .factorise(own, matrix.write(own.call()), cholesky, choices.boost);
  }

  public static Substitution ilu0(Job job, SparseOperand a, Choices choices) {
    Csr copy = Algebra.copy(job, square(a, ILU));
    Colouring colouring = checkAndColour(job, copy, ILU, choices);
    Csr ordered =
        colouring == null
            ? copy
            : Submatrices.permuted(job, copy.read(job.call()), colouring.order());
    return new Lu(job, ordered, choices, colouring).start(job);
  }

  public static Substitution ic0(Job job, SparseOperand a, Choices choices) {
    Csr lower = Selection.triangle(job, Algebra.rowsOf(job, square(a, IC)), true);
    Colouring colouring = checkAndColour(job, lower, IC, choices);
    Csr ordered = colouring == null ? lower : permutedLower(job, lower, colouring.order());
    return new Cholesky(job, ordered, choices, colouring).start(job);
  }

  private static @Nullable Colouring checkAndColour(Job job, Csr a, String name, Choices choices) {
    Pivots.requireStored(job, a.read(job.call()), name);
    return choices.colours > 0 && a.rows() > 0
        ? Colouring.of(job, a.read(job.call()), choices.colours)
        : null;
  }

  /** A permutation moves entries across the diagonal, so both triangles go through it. */
  private static Csr permutedLower(Job job, Csr lower, Indices order) {
    SparseOperand below =
        SparseOperand.of(Selection.strictTriangle(job, lower.read(job.call()), true));
    Csr whole =
        Algebra.add(
            job,
            Scalar.of(1),
            SparseOperand.of(lower),
            Scalar.of(1),
            below.transpose().conjugate());
    Csr permuted = Submatrices.permuted(job, whole.read(job.call()), order);
    return Selection.triangle(job, permuted.read(job.call()), true);
  }

  @Override
  final Indices order() {
    return colouring == null ? Indices.NONE : colouring.order();
  }

  /** For ILU(0), {@code upper} is the matrix itself. */
  final List<Triangle> analyse(Job job, Csr upper, Strided work) {
    boolean cholesky = upper != matrix;
    if (colouring == null && sweeps == 0) {
      return List.of(
          SparseFamily.on(job).analyse(job, matrix, true, !cholesky, work),
          SparseFamily.on(job).analyse(job, upper, false, false, work));
    }
    var source =
        new RelaxedFactors.Source(matrix.read(job.call()), upper.read(job.call()), cholesky);
    return List.of(new RelaxedFactors(job, matrix.owner(), source, colouring, sweeps));
  }

  private static final class Lu extends IncompleteFactors {
    private final @Nullable PivotBoost boost;

    Lu(Job job, Csr matrix, Choices choices, @Nullable Colouring colouring) {
      super(job, matrix, false, choices, colouring);
      boost = choices.boost;
    }

    @Override
    Compressed partOf(Job job, SparseOperand a) {
      Compressed rows = super.partOf(job, a);
      return order().isPresent() ? Submatrices.permuted(job, rows, order()).read(job.call()) : rows;
    }

    @Override
    Runnable prepare(Job job) {
      Compressed factors = matrix.write(job.call());
      factoriser.factorise(job);
      if (boost != null) {
        job.run(factors.rows(), new Pivots.BoostPivots(factors, boost));
      }
      return () -> Pivots.requireNonZero(job, factors, order(), ILU);
    }

    @Override
    List<Triangle> analyse(Job job, Strided work) {
      return analyse(job, matrix, work);
    }
  }

  /** It stores the adjoint too, since solving with a transpose is slower on every back end. */
  private static final class Cholesky extends IncompleteFactors {
    private @Nullable Csr adjoint;

    Cholesky(Job job, Csr lower, Choices choices, @Nullable Colouring colouring) {
      super(job, lower, true, choices, colouring);
    }

    @Override
    List<Csr> matrices() {
      return adjoint == null ? super.matrices() : List.of(matrix, adjoint);
    }

    @Override
    Compressed partOf(Job job, SparseOperand a) {
      Csr lower = Selection.triangle(job, super.partOf(job, a), true);
      return (order().isPresent() ? permutedLower(job, lower, order()) : lower).read(job.call());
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
      return () -> Pivots.requirePositive(job, factor, diagonal, order(), IC);
    }

    @Override
    List<Triangle> analyse(Job job, Strided work) {
      return analyse(job, Objects.requireNonNull(adjoint), work);
    }
  }
}
