package dev.culebra.internal.krylov;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.step.StepSource;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs a recurrence, for one solve at a time. What it allocates at first belongs to the present
 * scope.
 *
 * @param <T> the element type
 */
public abstract sealed class Engine<T extends Numeric<?>> permits HostEngine, FusedEngine {

  /** Makes a device's engines. */
  public interface Maker {
    Family<Maker> FAMILY = Family.of(_ -> HostEngine::new, _ -> FusedEngine::new, Engine::kernels);

    <T extends Numeric<?>> Engine<T> make(Problem<T> problem);
  }

  /** So many roundings of a column may be all that sets it apart from the others. */
  private static final int NOISE = 16;

  /** Elements to which each vector is padded, so that all start on a cache line. */
  private static final int ALIGNMENT = 32;

  final Problem<T> problem;
  final DeviceStream stream;
  final Precision precision;
  final long stride;
  final DeviceBuffer<T> work;
  final DeviceBuffer<T> basis;

  /** One packed matrix for each pass of Gram-Schmidt. */
  final DeviceBuffer<T> hessenberg;

  /**
   * What some iterations came to.
   *
   * @param residuals the norm after each one that was completed
   * @param cause why they ended early without meeting the target, or 0
   */
  @SuppressWarnings("ArrayRecordComponent") // handed over once, never compared
  public record Progress(double[] residuals, int cause) {
    public boolean isNotFinite() {
      return cause == Recurrence.NOT_FINITE;
    }

    public boolean isSettled() {
      return cause == Recurrence.SETTLED;
    }
  }

  Engine(Problem<T> problem) {
    this.problem = problem;
    stream = problem.stream();
    precision = Precision.of(problem.type());
    stride = Math.ceilDiv(problem.order(), ALIGNMENT) * ALIGNMENT;
    work = stream.allocate(problem.type(), stride * problem.recurrence().vectors);
    basis =
        stream.allocate(
            problem.type(),
            Math.multiplyExact(stride, (long) problem.recurrence().bases * problem.basisColumns()));
    hessenberg = stream.zeros(problem.type(), 2 * columnStart(problem.basisColumns()));
  }

  public static <T extends Numeric<?>> Engine<T> open(Problem<T> problem) {
    Maker maker;
    try (Call call = Call.begin(problem.stream())) {
      maker = Maker.FAMILY.on(call);
    }
    return maker.make(problem);
  }

  /** Each method, with each of its parts fused or called, and each precision once. */
  private static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>(KernelSource.InPrecision.all("krylov_setup.cu"));
    all.addAll(StepSource.declaredIn(InverseDiagonal.class, RowScales.class, Probes.class));
    for (Method method : List.of(Method.CG, Method.BICGSTAB, Method.GMRES)) {
      all.add(FusedProgram.of(method.recurrence(true), true, true).source(Precision.D));
      all.add(FusedProgram.of(method.recurrence(true), true, false).source(Precision.C));
      all.add(FusedProgram.of(method.recurrence(true), false, true).source(Precision.S));
      all.add(FusedProgram.of(method.recurrence(false), false, false).source(Precision.Z));
    }
    for (Method method : List.of(Method.FLEXIBLE_GMRES, Method.MINRES, Method.LSQR)) {
      all.add(FusedProgram.of(method.recurrence(true), true, true).source(Precision.D));
      all.add(FusedProgram.of(method.recurrence(true), false, false).source(Precision.C));
    }
    return all;
  }

  /** {@return what {@code solve} gives} What it allocates on the stream is closed when it ends. */
  public static <V> V inScope(DeviceStream stream, Supplier<V> solve) {
    Owner scope;
    try (Call call = Call.begin(stream)) {
      scope = call.openScope("a solve that has ended");
    }
    try {
      return solve.get();
    } finally {
      scope.close();
    }
  }

  /** Refuses what no solve can take, before anything is changed. */
  public static void check(DeviceStream stream, DeviceArray<?> b, DeviceArray<?> x) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("solve");
      call.read(b);
      call.read(x);
    }
    Checks.disjoint("x", x, "b", b);
  }

  /** Zeroes the ends of a rectangle's vectors, where an earlier solve may have left NaN. */
  public final void clear() {
    if (!problem.isSquare()) {
      stream.fill(work, 0);
    }
  }

  /** Begins afresh, to run until the residual's norm is at most {@code target}. */
  public abstract void start(double target, double threshold);

  /** Runs between 1 and {@code limit} iterations, unless it must stop. It blocks. */
  public abstract Progress advance(int limit);

  public final DeviceBuffer<T> vector(Statement.Vector vector) {
    return work.slice(vector.index() * stride, problem.order());
  }

  public final String describe(Progress progress) {
    return problem.recurrence().cause(progress.cause());
  }

  final void call(Statement.Apply step) {
    problem.apply(step, vector(step.source()), vector(step.target()));
  }

  static long columnStart(long column) {
    return column * (column + 3) / 2;
  }

  /** {@return the Hessenberg matrix's first columns, where column j has j + 2 entries} */
  private Num[][] hessenbergColumns(int count) {
    DeviceBuffer<T> packed = hessenberg.slice(0, columnStart(count));
    stream.blas().axpy(1, hessenberg.slice(hessenberg.length() / 2, packed.length()), packed);
    Num[][] columns = new Num[count][];
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment host = arena.allocate(packed.byteSize());
      stream.download(packed, host);
      Values entries = new Values(host.address(), precision);
      for (int j = 0; j < count; j++) {
        columns[j] = new Num[j + 2];
        Arrays.setAll(columns[j], entries.from(columnStart(j))::get);
      }
    }
    return columns;
  }

  /** {@return whether {@link #combineBasis} gives what is already preconditioned} */
  public final boolean isFlexible() {
    return problem.recurrence().bases > 1;
  }

  /** Sets a vector to the combination of the basis's first columns that leaves least of a norm. */
  public final void combineBasis(int count, double norm, DeviceBuffer<T> target) {
    Num[] factors = LeastSquares.solve(hessenbergColumns(count), norm, NOISE * precision.epsilon());
    try (DeviceBuffer<T> onDevice = stream.allocate(problem.type(), factors.length);
        Arena arena = Arena.ofConfined()) {
      MemorySegment host = arena.allocate(onDevice.byteSize());
      for (int i = 0; i < factors.length; i++) {
        new Values(host.address(), precision).set(i, factors[i]);
      }
      stream.upload(host, onDevice);
      long first = isFlexible() ? stride * problem.basisColumns() : 0;
      stream
          .blas()
          .gemv(
              1,
              basis
                  .slice(first, basis.length() - first)
                  .asColumnMajor(problem.order(), factors.length, stride),
              onDevice,
              0,
              target);
    }
  }
}
