package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.krylov.Engine;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

/**
 * A {@link Solver} for one operator on one stream, from {@link Solver#prepare}. It keeps its work
 * vectors and its captured iteration between solves, and sees new values of the matrix and the
 * preconditioner, neither of which it owns.
 *
 * <p>The stream or scope that made it owns it. Threads that share one take turns.
 *
 * @param <T> the element type
 */
public final class PreparedSolver<T extends Numeric<?>> implements AutoCloseable {
  private final Workspace<T> shared;
  private final ReentrantLock turn = new ReentrantLock();

  PreparedSolver(Workspace<T> shared) {
    this.shared = shared;
  }

  /**
   * {@return what {@link Solver#solve} would} It blocks.
   *
   * @throws IllegalArgumentException if a size does not match, or x overlaps b
   * @throws IllegalStateException if the stream is capturing, something is closed, or its own
   *     operator, preconditioner or listener calls this
   */
  public SolveResult solve(DeviceVector<T> b, DeviceVector<T> x) {
    Solver.requireFit(shared.a, b.length(), x.length());
    if (turn.isHeldByCurrentThread()) {
      throw new IllegalStateException("a prepared solver cannot be used within its own solve");
    }
    turn.lock();
    try {
      Run<T> run = shared.parts.make(() -> new Run<>(shared, b, x));
      return Engine.inScope(shared.stream, run::solve);
    } finally {
      turn.unlock();
    }
  }

  /**
   * {@return the result for each column} It solves one after another. It blocks.
   *
   * @throws IllegalArgumentException if a size does not match, or x overlaps b
   * @throws IllegalStateException as for vectors, or if a view is conjugated
   */
  public List<SolveResult> solve(DeviceMatrix<T> b, DeviceMatrix<T> x) {
    Solver.requireFit(shared.a, b.rows(), x.rows());
    if (b.cols() != x.cols()) {
      throw new IllegalArgumentException("b has " + b.cols() + " columns, but x has " + x.cols());
    }
    Engine.check(shared.stream, b, x);
    return LongStream.range(0, b.cols()).mapToObj(j -> solve(b.column(j), x.column(j))).toList();
  }

  /**
   * Frees its workspace, behind the work that uses it. Closing again does nothing. It does not
   * block.
   */
  @Override
  public void close() {
    shared.parts.close();
  }
}
