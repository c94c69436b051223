package dev.culebra.internal.sparse.direct;

import static java.util.Objects.requireNonNull;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.jvm.Log;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Exports;
import dev.culebra.internal.sparse.HostValues;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.Substitution;
import dev.culebra.internal.sparse.spi.VendorFactors;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import dev.culebra.sparse.FactorsTooLargeException;
import dev.culebra.sparse.ZeroPivotException;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A matrix's analysis and its present factors. The host matches and scales it. A vendor's solver
 * then factorises it, if there is one; and the host, if not, or if that one's pivots do not serve.
 */
public final class DirectSolver {
  private static final String NAME = "a sparse factorisation";

  private final Owner owner;
  private final boolean isCholesky;
  private final ElementType<? extends Numeric<?>> type;
  private final long order;
  private final Budget budget;
  private final VendorFactors.@Nullable Analyser library;

  /** Each call that changes anything writes this, which makes the gate keep it apart. */
  private final DeviceBuffer<?> turn;

  /** The matrix as it was first given, for its pattern. */
  private @Nullable Rows pattern;

  private @Nullable Matching matching;
  private @Nullable Supernodes plan;
  private @Nullable DeviceFactors onDevice;
  private volatile @Nullable Factors onHost;
  private boolean hasWarned;

  /** How many numbers the present factors hold; negative if there are none. */
  private volatile long entries = -1;

  private DirectSolver(
      Job job, ElementType<? extends Numeric<?>> type, long order, boolean isCholesky) {
    this.isCholesky = isCholesky;
    this.type = type;
    this.order = order;
    owner = job.temporaryOwner(NAME);
    turn = job.call().allocate(owner, type, 1);
    budget = new Budget(type.kind().isComplex() ? 2 : 1, isCholesky ? 1 : 2);
    library = order == 0 ? null : SparseFamily.on(job).directSolver();
  }

  public static DirectSolver of(
      DeviceStream stream,
      SparseOperand a,
      ElementType<? extends Numeric<?>> type,
      boolean isCholesky) {
    String name = isCholesky ? "cholesky" : "lu";
    try (Job job = Job.blocking(stream, type, name)) {
      Substitution.square(a, name).stored().read(job.call());
      DirectSolver solver = new DirectSolver(job, type, a.rows(), isCholesky);
      solver.refactor(stream, a);
      job.keep(solver.owner);
      return solver;
    }
  }

  public Owner owner() {
    return owner;
  }

  /** A vendor's solve changes what it holds, where the host's can run side by side. */
  private void enter(Call call, boolean changes) {
    call.hold(owner);
    MemorySegment _ = changes || library != null ? call.write(turn) : call.read(turn);
  }

  public void refactor(DeviceStream stream, SparseOperand a) {
    try (Job job = Job.blocking(stream, type, "refactor")) {
      enter(job.call(), true);
      a.stored().read(job.call());
      if (a.stored().type() != type || a.rows() != order || a.cols() != order) {
        throw otherPattern(a);
      }
      try {
        DeviceFactors held = onDevice;
        if (held != null && onHost == null && held.tryLoad(job, Algebra.rowsOf(job, a))) {
          factoriseOnDevice(job, held);
        } else {
          analyse(job, a);
        }
      } finally {
        settle(job);
      }
    }
  }

  /** The gate does not see a vendor's use of its memory, so none may be left queued. */
  private void settle(Job job) {
    if (library != null) {
      job.call().backend().synchronize();
    }
  }

  private IllegalArgumentException otherPattern(SparseOperand a) {
    return new IllegalArgumentException(
        "a is " + a + ", whose type or pattern is not that of the factorised matrix");
  }

  private void analyse(Job job, SparseOperand operand) {
    Rows given = Rows.of(Exports.download(job, operand, type));
    if (pattern != null && !given.hasPatternOf(pattern)) {
      throw otherPattern(operand);
    }
    Rows a = isCholesky ? given.hermitian() : given;
    pattern = given;
    entries = -1;
    onHost = null;
    Rows scaled = scale(a);
    Matching own = requireNonNull(matching);
    if (library == null) {
      factoriseOnHost(scaled);
      return;
    }
    DeviceFactors held = onDevice;
    if (held == null || !held.tryRescale(job, scaled, own)) {
      dropFromDevice(job);
      VendorFactors.Analyser analyser = library;
      try {
        held =
            owner
                .newChild(NAME)
                .build(
                    parts ->
                        new DeviceFactors(job, parts, analyser, given, scaled, own, isCholesky));
      } catch (OutOfDeviceMemoryException e) {
        throw new FactorsTooLargeException(e);
      }
    }
    factoriseOnDevice(job, held);
  }

  /** {@return a matrix in the old scales if those still serve, and else in new ones} */
  private Rows scale(Rows a) {
    Matching old = matching;
    Rows scaled = old == null || isCholesky ? null : a.scaled(old);
    if (old != null && scaled != null && old.serves(scaled)) {
      return scaled;
    }
    Matching next = isCholesky ? Matching.ofDiagonal(a) : Matching.of(a);
    plan = old != null && Arrays.equals(old.columnOf(), next.columnOf()) ? plan : null;
    matching = next;
    return a.scaled(next);
  }

  private void factoriseOnDevice(Job job, DeviceFactors held) {
    entries = -1;
    onDevice = held;
    try {
      if (held.tryFactorise(job)) {
        entries = held.entries();
        return;
      }
    } catch (RuntimeException e) {
      // A vendor's analysis may keep the state of its failure.
      dropFromDevice(job);
      throw e;
    }
    takeOver(job, "pivots are too small");
  }

  private void dropFromDevice(Job job) {
    if (onDevice != null) {
      settle(job);
      onDevice.close();
      onDevice = null;
    }
  }

  private Factors factoriseOnHost(Rows scaled) {
    Matching own = requireNonNull(matching);
    Supernodes tree = plan != null ? plan : new Supernodes(scaled, own.columnOf(), budget);
    plan = tree;
    Factors made =
        new Factors(scaled, own, tree, Elimination.run(scaled, tree, isCholesky, budget));
    onHost = made;
    entries = made.entries();
    return made;
  }

  public long entries() {
    long count = owner.whileOpen(() -> entries);
    if (count < 0) {
      throw new IllegalStateException("the last refactoring failed, or has not ended");
    }
    return count;
  }

  public boolean isOnHost() {
    return onHost != null;
  }

  /** Each of the two is a vector, or has a column for each right-hand side. */
  public void solve(DeviceStream stream, DeviceArray<?> b, DeviceArray<?> x) {
    Checks.type(b, type);
    Checks.type(x, type);
    try (Job job = Job.blocking(stream, type, "a direct solve")) {
      enter(job.call(), false);
      Strided given = Strided.read(job.call(), b);
      Strided found = Strided.write(job.call(), x);
      if (entries() == 0 || given.count() == 0) {
        return;
      }
      try {
        if (onHost != null || !requireNonNull(onDevice).trySolve(job, given, found)) {
          solveOnHost(job, b, x);
        }
      } finally {
        settle(job);
      }
    }
  }

  private void solveOnHost(Job job, DeviceArray<?> b, DeviceArray<?> x) {
    if (b.count() * budget.parts() >= HostValues.LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "b is too large for Java's arrays; solve some columns at a time");
    }
    double[] sides = HostValues.download(job.stream(), bySides(b));
    if (!isFinite(sides)) {
      throw new IllegalArgumentException("b is not finite");
    }
    Factors factors = onHost != null ? onHost : takeOverSolve(job);
    int length = budget.parts() * (int) order;
    int count = sides.length / length;
    Chunks.share(
        count,
        count == 1 ? 0 : count * factors.entries(),
        (from, to) ->
            LongStream.range(from, to).forEach(side -> factors.solve(sides, (int) side * length)));
    if (!isFinite(sides)) {
      throw overflow(type);
    }
    HostValues.upload(job.stream(), sides, bySides(x));
  }

  /** The host is far slower, so the user is told; but once, since a loop may refactor. */
  private Factors takeOver(Job job, String failure) {
    Factors made = factoriseOnHost(requireNonNull(onDevice).download(job));
    if (!hasWarned) {
      hasWarned = true;
      Log.LOGGER.log(
          Level.WARNING,
          "The host has factorised a matrix of order %d, since cuDSS's %s"
              .formatted(order, failure));
    }
    return made;
  }

  private Factors takeOverSolve(Job job) {
    try {
      return takeOver(job, "solution fails its check");
    } catch (ZeroPivotException | FactorsTooLargeException e) {
      ArithmeticException failure =
          new ArithmeticException(
              "cuDSS's solution fails its check, and the host cannot take over: " + e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }

  private static DeviceArray<?> bySides(DeviceArray<?> view) {
    return view instanceof DeviceMatrix<?> matrix ? matrix.transposed() : view;
  }

  static ArithmeticException overflow(ElementType<?> type) {
    return new ArithmeticException("the solution is too large for " + type);
  }

  private boolean isFinite(double[] values) {
    double most = Precision.of(type).isSingle() ? Float.MAX_VALUE : Double.MAX_VALUE;
    return Arrays.stream(values).allMatch(value -> Math.abs(value) <= most);
  }
}
