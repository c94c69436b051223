package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.ResourceGroup;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.sparse.LinearOperator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Solver} for one operator on one stream, from {@link Solver#prepare}. It keeps its work
 * vectors and its captured iteration between solves, and sees new values of the matrix and the
 * preconditioner, neither of which it owns. One that chooses for itself keeps its choice and what
 * it built, until new values make those slow.
 *
 * <p>The stream or scope that made it owns it. Threads that share one take turns.
 *
 * @param <T> the element type
 */
public final class PreparedSolver<T extends Numeric<?>> implements AutoCloseable {
  private final Settings settings;
  private final Given<T> given;
  private final DeviceStream stream;
  private final LinearOperator<T> a;
  private final ResourceGroup parts;
  private final ReentrantLock turn = new ReentrantLock();
  private @Nullable BiFunction<DeviceVector<T>, DeviceVector<T>, SolveResult> method;
  private @Nullable NullSpace<T> nullSpace;

  PreparedSolver(
      Settings settings,
      Given<T> given,
      DeviceStream stream,
      LinearOperator<T> a,
      ResourceGroup parts) {
    this.settings = settings;
    this.given = given;
    this.stream = stream;
    this.a = a;
    this.parts = parts;
  }

  /**
   * {@return what {@link Solver#solve} would} It blocks.
   *
   * @throws IllegalArgumentException if a size does not match, or x overlaps b
   * @throws IllegalStateException if the stream is capturing, something is closed, or its own
   *     operator, preconditioner or listener calls this
   */
  public SolveResult solve(DeviceVector<T> b, DeviceVector<T> x) {
    Solver.requireFit(a, b.length(), x.length());
    if (turn.isHeldByCurrentThread()) {
      throw new IllegalStateException("a prepared solver cannot be used within its own solve");
    }
    turn.lock();
    try {
      Engine.check(stream, b, x);
      var solver = parts.make(this::method);
      return Engine.inScope(
          stream,
          () -> {
            if (nullSpace == null) {
              return solver.apply(b, x);
            }
            nullSpace.project(x);
            return solver.apply(nullSpace.attainable(b), x);
          });
    } finally {
      turn.unlock();
    }
  }

  private BiFunction<DeviceVector<T>, DeviceVector<T>, SolveResult> method() {
    if (method == null) {
      nullSpace = given.nullSpace() == null ? null : NullSpace.of(stream, a, given.nullSpace());
      if (given.leavesAChoice()) {
        method = new Auto<>(settings, given, stream, a, nullSpace, parts)::solve;
      } else {
        Workspace<T> shared =
            new Workspace<>(settings, stream, a, given.preconditioner(), nullSpace);
        method = (b, x) -> new Run<>(shared, null, b, x).solve();
      }
    }
    return method;
  }

  /**
   * {@return the result for each column} It solves one after another. It blocks.
   *
   * @throws IllegalArgumentException if a size does not match, or x overlaps b
   * @throws IllegalStateException as for vectors, or if a view is conjugated
   */
  public List<SolveResult> solve(DeviceMatrix<T> b, DeviceMatrix<T> x) {
    Solver.requireFit(a, b.rows(), x.rows());
    if (b.cols() != x.cols()) {
      throw new IllegalArgumentException("b has " + b.cols() + " columns, but x has " + x.cols());
    }
    Engine.check(stream, b, x);
    return LongStream.range(0, b.cols()).mapToObj(j -> solve(b.column(j), x.column(j))).toList();
  }

  /**
   * Frees its workspace, behind the work that uses it. Closing again does nothing. It does not
   * block.
   */
  @Override
  public void close() {
    parts.close();
  }
}
