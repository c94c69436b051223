package dev.culebra.sparse;

import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.IncompleteFactors;
import dev.culebra.internal.sparse.spi.SparseBackend.PivotBoost;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How {@link Sparse#ilu0(SparseMatrix, IluOptions)} and {@link Sparse#ic0(SparseMatrix,
 * IluOptions)} factorise and solve. It is immutable: each setting gives a new one. Any thread may
 * use it, and nothing here blocks.
 */
public final class IluOptions {
  /** {@link LevelPolicy#WHEN_REFACTORED}, no boost, the matrix's own order, and exact solves. */
  public static final IluOptions DEFAULT = new IluOptions(LevelPolicy.WHEN_REFACTORED, null, 0, 0);

  private static final int DEFAULT_COLOURS = 2;
  private static final int MOST_COLOURS = 1024;

  private final LevelPolicy policy;
  final @Nullable Boost boost;
  private final int colours;
  private final int sweeps;

  private IluOptions(LevelPolicy policy, @Nullable Boost boost, int colours, int sweeps) {
    this.policy = policy;
    this.boost = boost;
    this.colours = colours;
    this.sweeps = sweeps;
  }

  /** {@return these options, with a policy on the analysis of levels} */
  public IluOptions levels(LevelPolicy levels) {
    return new IluOptions(Objects.requireNonNull(levels, "levels"), boost, colours, sweeps);
  }

  /** {@return these options, with small pivots replaced} Only ILU(0) takes it. */
  public IluOptions boost(Boost pivots) {
    return new IluOptions(policy, Objects.requireNonNull(pivots, "boost"), colours, sweeps);
  }

  /**
   * {@return these options, with the rows reordered into a few colours that are each solved at
   * once} The factors are then those of the {@linkplain Factorisation#permutation permuted} matrix.
   * It replaces {@link #sweeps}.
   */
  public IluOptions multicolour() {
    return multicolour(DEFAULT_COLOURS);
  }

  /**
   * {@return the same, with about so many colours, or as many more as the pattern needs} More
   * colours take fewer iterations, each of which is slower. The default is 2.
   *
   * @throws IllegalArgumentException unless {@code count} is from 2 to 1,024
   */
  public IluOptions multicolour(int count) {
    if (count < 2 || count > MOST_COLOURS) {
      throw new IllegalArgumentException(
          "colours must be from 2 to " + MOST_COLOURS + ", but is " + count);
    }
    return new IluOptions(policy, boost, count, 0);
  }

  /**
   * {@return these options, with each triangular solve replaced by sweeps of Jacobi's method} It
   * replaces {@link #multicolour}.
   *
   * @throws IllegalArgumentException if {@code count} is less than 1
   */
  public IluOptions sweeps(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("sweeps must be at least 1, but is " + count);
    }
    return new IluOptions(policy, boost, 0, count);
  }

  IncompleteFactors.Choices choices() {
    PivotBoost pivots =
        boost == null ? null : new PivotBoost(boost.tolerance(), Num.of(boost.value()));
    return new IncompleteFactors.Choices(policy, pivots, colours, sweeps);
  }
}
