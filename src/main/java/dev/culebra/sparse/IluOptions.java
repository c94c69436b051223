package dev.culebra.sparse;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How {@link Sparse#ilu0(SparseMatrix, IluOptions)} factorises. It is immutable: each setting gives
 * a new one. Any thread may use it, and nothing here blocks.
 */
public final class IluOptions {
  /** {@link LevelPolicy#WHEN_REFACTORED}, and no boost. */
  public static final IluOptions DEFAULT = new IluOptions(LevelPolicy.WHEN_REFACTORED, null);

  final LevelPolicy policy;
  final @Nullable Boost boost;

  private IluOptions(LevelPolicy policy, @Nullable Boost boost) {
    this.policy = policy;
    this.boost = boost;
  }

  /** {@return these options, with a policy on the analysis of levels} */
  public IluOptions levels(LevelPolicy levels) {
    return new IluOptions(Objects.requireNonNull(levels, "levels"), boost);
  }

  /** {@return these options, with small pivots replaced} */
  public IluOptions boost(Boost pivots) {
    return new IluOptions(policy, Objects.requireNonNull(pivots, "boost"));
  }
}
