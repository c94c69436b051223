package dev.culebra.internal.sparse.direct;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.sparse.HostValues;
import dev.culebra.internal.view.Checks;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A matrix's analysis and its present factors, and the way between them and a device. */
public final class DirectSolver {
  private final boolean isCholesky;
  private final ElementType<?> type;
  private final int order;
  private final Budget budget;
  private @Nullable Analysis analysis;
  private volatile @Nullable Factors factors;
  private volatile boolean isClosed;

  /** The matrix is as it was given, for its pattern. */
  private record Analysis(Rows given, Matching matching, Supernodes plan) {}

  public DirectSolver(HostCsr<?> a, boolean isCholesky) {
    this.isCholesky = isCholesky;
    type = a.type();
    order = a.rows();
    budget = new Budget(type.kind().isComplex() ? 2 : 1, isCholesky ? 1 : 2);
    factorise(a);
  }

  public synchronized void factorise(HostCsr<?> matrix) {
    requireOpen();
    Rows given = Rows.of(matrix);
    Analysis old = analysis;
    if (matrix.type() != type
        || matrix.cols() != order
        || (old != null && !given.hasPatternOf(old.given))) {
      throw new IllegalArgumentException(
          "a is " + matrix + ", whose type or pattern is not that of the factorised matrix");
    }
    Rows a = isCholesky ? given.hermitian() : given;
    factors = null;
    Matching matching =
        isCholesky ? Matching.ofDiagonal(a) : old != null ? old.matching : Matching.of(a);
    Rows scaled = a.scaled(matching);
    if (!isCholesky && old != null && !matching.serves(scaled)) {
      matching = Matching.of(a);
      scaled = a.scaled(matching);
    }
    Supernodes plan =
        old != null && Arrays.equals(old.matching.columnOf(), matching.columnOf())
            ? old.plan
            : new Supernodes(a, matching.columnOf(), budget);
    analysis = new Analysis(given, matching, plan);
    factors =
        new Factors(scaled, matching, plan, Elimination.run(scaled, plan, isCholesky, budget));
  }

  private void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("the sparse factorisation is closed");
    }
  }

  private Factors present() {
    Factors present = factors;
    if (present == null) {
      requireOpen();
      throw new IllegalStateException("the last refactoring failed, or has not ended");
    }
    return present;
  }

  public long entries() {
    return present().entries();
  }

  /** Each of the two is a vector, or has a row for each right-hand side. */
  public void solve(DeviceStream stream, DeviceArray<?> b, DeviceArray<?> x) {
    Factors present = present();
    Checks.type(b, type);
    Checks.type(x, type);
    int length = budget.parts() * order;
    if (b.count() * budget.parts() >= HostValues.LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "b is too large for Java's arrays; solve some columns at a time");
    }
    double[] sides = HostValues.download(stream, b);
    if (!isFinite(sides)) {
      throw new IllegalArgumentException("b is not finite");
    } else if (sides.length == 0) {
      return;
    }
    int count = sides.length / length;
    Chunks.share(
        count,
        count == 1 ? 0 : count * present.entries(),
        (from, to) ->
            LongStream.range(from, to).forEach(side -> present.solve(sides, (int) side * length)));
    if (!isFinite(sides)) {
      throw new ArithmeticException("the solution is too large for " + type);
    }
    HostValues.upload(stream, sides, x);
  }

  private boolean isFinite(double[] values) {
    double most = Precision.of(type).isSingle() ? Float.MAX_VALUE : Double.MAX_VALUE;
    return Arrays.stream(values).allMatch(value -> Math.abs(value) <= most);
  }

  public synchronized void close() {
    isClosed = true;
    analysis = null;
    factors = null;
  }
}
