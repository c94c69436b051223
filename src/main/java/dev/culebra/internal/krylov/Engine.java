package dev.culebra.internal.krylov;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import dev.culebra.internal.Views;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Runs a recurrence for one solve, on one thread. What it allocates belongs to the present scope.
 *
 * @param <T> the element type
 */
public abstract sealed class Engine<T extends Numeric<?>> permits HostEngine, FusedEngine {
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
  }

  Engine(Problem<T> problem) {
    this.problem = problem;
    stream = problem.stream();
    precision = Precision.of(problem.type());
    stride = Math.ceilDiv(problem.order(), ALIGNMENT) * ALIGNMENT;
    work = stream.allocate(problem.type(), stride * problem.recurrence().vectors);
    basis = stream.allocate(problem.type(), Math.multiplyExact(stride, problem.basisColumns()));
    hessenberg = stream.zeros(problem.type(), 2 * columnStart(problem.basisColumns()));
  }

  public static <T extends Numeric<?>> Engine<T> open(Problem<T> problem) {
    return problem.stream().device().isGpu()
        ? new FusedEngine<>(problem)
        : new HostEngine<>(problem);
  }

  /** Refuses what no solve can take, before anything is changed. */
  public static void check(DeviceStream stream, DeviceMemory<?> b, DeviceMemory<?> x) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("solve");
      call.read(b);
      call.read(x);
    }
    Views.requireDisjoint("x", x, "b", b);
  }

  /** Begins afresh, to run until the residual's norm is at most {@code target}. */
  public abstract void start(double target);

  /** Runs between 1 and {@code limit} iterations, unless it must stop. It blocks. */
  public abstract Progress advance(int limit);

  public final DeviceBuffer<T> vector(Step.Vector vector) {
    return work.slice(vector.index() * stride, problem.order());
  }

  public final String describe(Progress progress) {
    return problem.recurrence().cause(progress.cause());
  }

  final void call(Step.Apply step) {
    problem.apply(step, vector(step.source()), vector(step.target()));
  }

  static long columnStart(long column) {
    return column * (column + 3) / 2;
  }

  /** {@return the Hessenberg matrix's first columns, where column j has j + 2 entries} */
  public final ComplexValue[][] hessenbergColumns(int count) {
    DeviceBuffer<T> packed = hessenberg.slice(0, columnStart(count));
    stream.blas().axpy(1, hessenberg.slice(hessenberg.length() / 2, packed.length()), packed);
    MemorySegment host = hostMemoryFor(packed);
    stream.download(packed, host);
    ComplexValue[][] columns = new ComplexValue[count][];
    for (int j = 0; j < count; j++) {
      long start = columnStart(j);
      columns[j] = new ComplexValue[j + 2];
      Arrays.setAll(columns[j], i -> element(host, start + i));
    }
    return columns;
  }

  /** Sets a vector to a combination of the basis's first columns. */
  public final void combineBasis(ComplexValue[] factors, DeviceBuffer<T> target) {
    try (DeviceBuffer<T> onDevice = stream.allocate(problem.type(), factors.length)) {
      MemorySegment host = hostMemoryFor(onDevice);
      int parts = precision.isComplex() ? 2 : 1;
      for (int i = 0; i < parts * factors.length; i++) {
        double part = i % parts == 0 ? factors[i / parts].re() : factors[i / parts].im();
        if (precision.isSingle()) {
          host.setAtIndex(ValueLayout.JAVA_FLOAT, i, (float) part);
        } else {
          host.setAtIndex(ValueLayout.JAVA_DOUBLE, i, part);
        }
      }
      stream.upload(host, onDevice);
      stream
          .blas()
          .gemv(
              1, basis.asColumnMajor(problem.order(), factors.length, stride), onDevice, 0, target);
    }
  }

  private static MemorySegment hostMemoryFor(DeviceBuffer<?> buffer) {
    long[] words = new long[Math.toIntExact(Math.ceilDiv(buffer.byteSize(), Long.BYTES))];
    return MemorySegment.ofArray(words).asSlice(0, buffer.byteSize());
  }

  private ComplexValue element(MemorySegment host, long i) {
    return precision.isComplex()
        ? new ComplexValue(part(host, 2 * i), part(host, 2 * i + 1))
        : Arithmetic.real(part(host, i));
  }

  private double part(MemorySegment host, long i) {
    return precision.isSingle()
        ? host.getAtIndex(ValueLayout.JAVA_FLOAT, i)
        : host.getAtIndex(ValueLayout.JAVA_DOUBLE, i);
  }
}
