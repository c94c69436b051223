package dev.culebra.solve;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.multigrid.Hierarchy;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import java.util.List;
import java.util.Locale;

/**
 * Algebraic multigrid by smoothed aggregation: a preconditioner whose number of iterations hardly
 * grows with the size of an elliptic problem. It is Hermitian and positive definite where the
 * matrix is, and takes singular matrices such as those of Neumann problems and floating networks.
 * It adapts to anisotropy, jumps, hubs and the unknowns' units, and its levels together have at
 * most 3 times the matrix's entries.
 *
 * <p>It is built on the device, is the same in each run, and holds its own copy of the matrix. The
 * stream or scope that made it owns it. Any thread may use it, on any stream of its device; streams
 * that share one take turns.
 *
 * @param <T> the element type
 */
public final class Amg<T extends Numeric<?>> implements Preconditioner<T>, AutoCloseable {
  private final Hierarchy hierarchy;

  /**
   * The size of one level's matrix.
   *
   * @param rows its order
   * @param nnz its stored entries
   */
  public record Level(long rows, long nnz) {}

  private Amg(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  /**
   * {@return the preconditioner for a square matrix} It blocks.
   *
   * @throws dev.culebra.sparse.ZeroPivotException with the first row whose diagonal entry is not
   *     finite, or is zero or not stored while another of its entries is not zero
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public static <T extends Numeric<?>> Amg<T> of(DeviceStream stream, SparseMatrix<T> a) {
    return of(stream, a, AmgOptions.DEFAULT);
  }

  /**
   * {@return the same, with options} It blocks.
   *
   * @throws dev.culebra.sparse.ZeroPivotException as {@link #of(DeviceStream, SparseMatrix)} does
   * @throws IllegalArgumentException if {@code a} is not square, or the options do not fit it
   * @throws IllegalStateException if the stream is capturing
   */
  public static <T extends Numeric<?>> Amg<T> of(
      DeviceStream stream, SparseMatrix<T> a, AmgOptions options) {
    return Hierarchy.of(stream, a, options.choices, Amg<T>::new);
  }

  /**
   * Takes new values in the same pattern. It keeps the aggregates and the near-null space, which
   * suit values that have not changed out of all proportion. Graphs that were captured earlier see
   * them. It blocks.
   *
   * @throws IllegalArgumentException if the pattern differs; the old values then stay
   * @throws dev.culebra.sparse.ZeroPivotException as {@link #of(DeviceStream, SparseMatrix)} does;
   *     the old values then stay
   * @throws IllegalStateException if the stream is capturing
   */
  public void refactor(DeviceStream stream, SparseMatrix<T> a) {
    hierarchy.refactor(stream, a);
  }

  /**
   * Runs one V-cycle; {@code z} may be {@code r} itself. It can be captured in a graph. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   */
  @Override
  public void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    hierarchy.apply(stream, r, z);
  }

  @Override
  public boolean isCapturable() {
    return true;
  }

  /** {@return the levels, finest first} It does not block. */
  public List<Level> levels() {
    return hierarchy.levels(Level::new);
  }

  /** Frees the levels. It may wait for the device. Closing again does nothing. */
  @Override
  public void close() {
    hierarchy.close();
  }

  @Override
  public String toString() {
    List<Level> levels = levels();
    return String.format(
        Locale.ROOT,
        "multigrid with %s rows, and %.2f times the matrix's entries",
        levels.stream().map(Level::rows).toList(),
        (double) levels.stream().mapToLong(Level::nnz).sum()
            / (double) Math.max(1, levels.getFirst().nnz()));
  }
}
