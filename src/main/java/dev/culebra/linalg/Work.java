package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.blas.Side;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.linalg.LinalgFamily;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.linalg.spi.StackBackend;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call: its temporaries, its back end, and the checks that the routines share. */
final class Work<T extends Numeric<?>> implements AutoCloseable {
  final DeviceStream stream;
  final Job job;
  final Call call;
  final ElementType<T> type;

  /** Whether factors that it makes solve with a singular matrix too. */
  boolean allowsSingular;

  private Work(Job job, ElementType<T> type) {
    this.stream = job.stream();
    this.job = job;
    this.call = job.call();
    this.type = type;
  }

  static <T extends Numeric<?>> Work<T> queued(DeviceStream stream, ElementType<T> type) {
    return new Work<>(Job.queued(stream, type), type);
  }

  static <T extends Numeric<?>> Work<T> blocking(
      DeviceStream stream, ElementType<T> type, String operation) {
    return new Work<>(Job.blocking(stream, type, operation), type);
  }

  LinalgBackend backend() {
    return LinalgFamily.BACKEND.on(call);
  }

  StackBackend stacks() {
    return LinalgFamily.STACKS.on(call);
  }

  /** {@return a call within this one, whose temporaries are freed sooner} */
  Work<T> nest() {
    Work<T> inner = new Work<>(job.nest(), type);
    inner.allowsSingular = allowsSingular;
    return inner;
  }

  /** Does one matrix of a batch, in a call of its own. A failure names it. */
  void onMember(long item, Consumer<Work<T>> routine) {
    try (Work<T> inner = nest()) {
      routine.accept(inner);
    } catch (FactorisationException e) {
      throw e.inBatch(item);
    }
  }

  static void requireShape(
      String name, DeviceArray<?> view, ElementType<?> type, long rows, long cols) {
    Checks.type(view, type);
    Strided shape = Strided.of(view);
    if (shape.rows() != rows || shape.cols() != cols) {
      throw new IllegalArgumentException(
          "%s is %d x %d, but must be %d x %d"
              .formatted(name, shape.rows(), shape.cols(), rows, cols));
    }
    require32Bits(name, rows * cols);
  }

  static void require32Bits(String name, long elements) {
    if (elements > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%s has %d elements, but the factorisations take at most %d"
              .formatted(name, elements, Integer.MAX_VALUE));
    }
  }

  static void requireSquare(DeviceMatrix<?> a) {
    Checks.sameSize("a's height", a.rows(), "its width", a.cols());
  }

  /** Checks an output of any number of axes, and passes it through the gate. */
  void admitOutput(String name, DeviceArray<?> out, ElementType<?> elements, long[] shape) {
    Checks.type(out, elements);
    if (!Arrays.equals(out.shape(), shape) || Region.of(out).repeats()) {
      throw new IllegalArgumentException(
          "%s is %s, but must have the shape %s, and not be broadcast"
              .formatted(name, out, Arrays.toString(shape)));
    }
    require32Bits(name, out.count());
    call.write(out);
  }

  /** Checks the sides of a x = b, and passes them through the gate. */
  void admitSides(DeviceMatrix<T> a, DeviceArray<T> b, DeviceArray<T> x) {
    long count = Strided.of(b).cols();
    requireShape("b", b, type, a.rows(), count);
    requireShape("x", x, type, a.cols(), count);
    call.write(x);
    call.read(b);
  }

  /** Passes what is to be factored through the gate. For a matrix, there must be a library. */
  void admit(DeviceArray<T> a, boolean overwrite) {
    require32Bits("a", a.count());
    if (overwrite && a instanceof DeviceMatrix<T>) {
      call.write(a);
    } else {
      call.read(a);
    }
    if (a instanceof DeviceMatrix<T>) {
      backend();
    }
  }

  /** {@return a buffer that an owner keeps, or with none, that ends with the call} */
  <U extends Element> DeviceBuffer<U> allocate(
      @Nullable Owner owner, ElementType<U> elements, long length) {
    return owner == null
        ? call.temporary(elements, length)
        : call.allocate(owner, elements, length);
  }

  DeviceMatrix<T> temporary(long rows, long cols) {
    return call.temporary(type, rows * cols).asColumnMajor(rows, cols);
  }

  /** {@return an uninitialised matrix for the user, once the job is finished} */
  DeviceMatrix<T> result(long rows, long cols) {
    return job.result(type, rows * cols).asColumnMajor(rows, cols);
  }

  void copy(DeviceArray<?> source, DeviceArray<?> target) {
    Moves.copy(call, Strided.of(source), Strided.of(target));
  }

  DeviceMatrix<T> copyOf(DeviceArray<T> source) {
    return copyOf(Strided.of(source));
  }

  DeviceMatrix<T> copyOf(Strided source) {
    DeviceMatrix<T> copy = temporary(source.rows(), source.cols());
    Moves.copy(call, source, Strided.of(copy));
    return copy;
  }

  /**
   * {@return a's elements as the back end takes them: in a's own memory if that is allowed and
   * possible, or else in a copy}
   *
   * @param owner keeps the copy; null for one that ends with the call
   */
  DeviceMatrix<T> columns(DeviceMatrix<T> a, boolean overwrite, @Nullable Owner owner) {
    long span = Math.max(a.rows(), a.cols()) * a.leadingDimension();
    if (overwrite && !a.isConjugated() && span <= Integer.MAX_VALUE) {
      if (!a.isRowMajor()) {
        return a;
      } else if (a.rows() == a.cols()) {
        Rearrangements.transpose(job, Strided.of(a));
        return a.transposed();
      }
    }
    DeviceMatrix<T> copy =
        allocate(owner, type, a.rows() * a.cols()).asColumnMajor(a.rows(), a.cols());
    call.write(copy);
    copy(a, copy);
    return copy;
  }

  /** {@return the sizes of the matrices that stand side by side in {@code a}} It is not empty. */
  Ranges measure(Strided a, long period, boolean hermitian, boolean transposed) {
    Ranges ranges = Ranges.of(job, a, period);
    refuse(ranges.measure(job, a, hermitian), a, period, transposed);
    return ranges;
  }

  void requireFinite(Strided a, long period, boolean transposed) {
    refuse(Reports.firstNotFinite(job, a), a, period, transposed);
  }

  /** Refuses what looks like an upper triangle, where only the lower one would be read. */
  void requireLower(Strided batch) {
    FailedCheck fault = batch.count() == 0 ? null : Reports.firstUpperTriangle(job, batch);
    if (fault != null) {
      throw upperTriangle("a", batch, fault);
    }
  }

  static IllegalArgumentException upperTriangle(String name, Strided batch, FailedCheck fault) {
    boolean single = batch.cols() == batch.rows();
    return new IllegalArgumentException(
        (single ? name : "matrix " + fault.position() + " of " + name)
            + " is 0 below its diagonal and not above, but only its lower triangle would be read; "
            + (single
                ? "pass Symmetric.of(%s, Fill.UPPER) or Hermitian.of(%s, Fill.UPPER)"
                    .formatted(name, name)
                : "fill that in, or exchange the last two axes of a real batch"));
  }

  private static void refuse(
      @Nullable FailedCheck fault, Strided a, long period, boolean transposed) {
    if (fault != null) {
      long down = fault.position() % a.rows();
      long across = fault.position() / a.rows();
      long col = across % period;
      throw FactorisationException.notFinite(transposed ? col : down, transposed ? down : col)
          .inBatch(item(a, period, across));
    }
  }

  /** {@return which matrix of a batch has a column; -1 if there is only one} */
  static long item(Strided batch, long period, long column) {
    return batch.cols() == period ? -1 : column / period;
  }

  /** Replaces b by the solution of a triangular system. */
  void substitute(Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    if (b.cols() == 1) {
      stream.blas().trsv(a, b.column(0));
    } else {
      stream.blas().trsm(Side.LEFT, 1, a, b);
    }
  }

  void multiplyByPowerOfTwo(int power, DeviceMatrix<T> a) {
    if (power != 0) {
      Combination.scale(job, Num.real(Math.scalb(1.0, power)), Strided.of(a));
    }
  }

  void setIdentity(DeviceArray<T> a) {
    Strided all = Strided.of(a).conjugatedIf(Region.of(a).conjugated());
    Moves.fill(call, all, Bits.of(type.kind(), 0, 0));
    Strided diagonal =
        Strided.vector(type.kind(), all.address(), all.rows(), all.rowStep() + all.colStep());
    Moves.fill(call, diagonal, Bits.of(type.kind(), 1, 0));
  }

  DeviceMatrix<T> identity(long order) {
    DeviceMatrix<T> identity = temporary(order, order);
    setIdentity(identity);
    return identity;
  }

  /** {@return a temporary of numbers that look random, and are the same in each run} */
  DeviceBuffer<T> noise(long length) {
    DeviceBuffer<T> noise = call.temporary(type, length);
    Scramble.fill(job, Strided.of(noise), 0);
    return noise;
  }

  double[] downloadRealParts(DeviceVector<?> vector) {
    Num[] values = download(vector);
    double[] parts = new double[values.length];
    Arrays.setAll(parts, i -> values[i].re());
    return parts;
  }

  Num[] download(DeviceVector<?> vector) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment host = arena.allocate(vector.length() * vector.type().byteSize());
      stream.download(vector, host);
      Values values = new Values(host.address(), Precision.of(vector.type()));
      Num[] all = new Num[(int) vector.length()];
      Arrays.setAll(all, values::get);
      return all;
    }
  }

  @Override
  public void close() {
    job.close();
  }
}
