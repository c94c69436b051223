package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.BlasFamily;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.step.Coefficient;
import dev.culebra.internal.view.Checks;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of a routine: it takes the operands through the gate, and hands them to the back end. A
 * stream has one, which its lock guards.
 */
final class Invocation implements AutoCloseable {
  private static final int RESULT_SLOT = 2;

  final Arguments args = new Arguments(Precision.D);
  private final DeviceStream stream;
  private ElementType<?> type = F64.TYPE;
  private @Nullable Call open;

  Invocation(DeviceStream stream) {
    this.stream = stream;
  }

  Invocation begin(ElementType<?> type) {
    Precision precision = Precision.of(type);
    Call call = Call.begin(stream);
    // Storing a reference in an old object costs G1 a memory fence, and these seldom change.
    if (call != open || type != this.type) {
      open = call;
      this.type = type;
      args.precision = precision;
    }
    args.clear();
    return this;
  }

  Call call() {
    return Objects.requireNonNull(open);
  }

  Invocation alpha(double value) {
    args.alpha.set(value, 0);
    return this;
  }

  Invocation beta(double value) {
    args.hasBeta = true;
    args.beta.set(value, 0);
    return this;
  }

  Invocation alpha(Scalar<?> value) {
    args.alpha.load(call(), value, type);
    return this;
  }

  Invocation beta(Scalar<?> value) {
    args.hasBeta = true;
    args.beta.load(call(), value, type);
    return this;
  }

  void read(Operand operand, DeviceVector<?> vector) {
    Checks.type(vector, type);
    operand.set(call().read(vector), vector);
  }

  void read(Operand operand, DeviceMatrix<?> matrix) {
    Checks.type(matrix, type);
    operand.set(call().read(matrix), matrix);
  }

  void write(Operand operand, DeviceVector<?> vector) {
    Checks.type(vector, type);
    operand.set(call().write(vector), vector);
    protectCoefficients(operand);
  }

  void write(Operand operand, DeviceMatrix<?> matrix) {
    Checks.type(matrix, type);
    operand.set(call().write(matrix), matrix);
    protectCoefficients(operand);
  }

  void read(Operand operand, Batch<?> batch) {
    load(operand, batch, false);
  }

  void write(Operand operand, Batch<?> batch) {
    load(operand, batch, true);
    protectCoefficients(operand);
  }

  private void load(Operand operand, Batch<?> batch, boolean write) {
    Checks.type(batch.firstMemory(), type);
    batch.enter(call(), operand, write);
    args.batched = true;
    args.count = batch.size();
  }

  /** A coefficient may be an element of the output, as when a vector is scaled by its first. */
  void protectCoefficients(Operand output) {
    if (liesIn(args.alpha, output)) {
      args.alpha.replaceByCopy(call(), args.precision, false);
    }
    if (liesIn(args.beta, output)) {
      args.beta.replaceByCopy(call(), args.precision, false);
    }
  }

  private boolean liesIn(Coefficient coefficient, Operand output) {
    for (long item = 0; coefficient.isOnDevice() && item < args.count; item++) {
      if (coefficient.liesIn(output.addressOf(item), output.span() * output.width)) {
        return true;
      }
    }
    return false;
  }

  void conjugate(Coefficient coefficient) {
    if (!coefficient.isOnDevice()) {
      coefficient.im = coefficient.real ? 0 : -coefficient.im;
    } else if (!coefficient.real) {
      coefficient.replaceByCopy(call(), args.precision, true);
    }
  }

  void resultTo(DeviceArray<?> result, ElementType<?> expected) {
    Checks.type(result, expected);
    args.result = call().write(result);
    args.resultOnDevice = true;
  }

  /** {@return where the routine's result will be, once it has run} */
  MemorySegment resultToHost(String routine) {
    Call call = call();
    call.refuseCapture(routine);
    if (Thread.currentThread().isVirtual()) {
      call.synchronize();
    }
    call.throwQueuedError();
    args.result = call.slot(RESULT_SLOT).fill((byte) 0);
    return args.result;
  }

  /** {@return the real or the imaginary part of a result on the host} */
  double resultPart(int part) {
    return args.precision.isSingle()
        ? args.result.getAtIndex(JAVA_FLOAT, part)
        : args.result.getAtIndex(JAVA_DOUBLE, part);
  }

  /** {@return uninitialised room for {@code rows} by {@code cols} elements of each item} */
  Operand temporary(long rows, long cols) {
    long bytes = Call.byteSize(type, Math.multiplyExact(rows * cols, args.count));
    return Operand.dense(call().scratch(bytes), type.byteSize(), rows, cols);
  }

  /** {@return a nested call, behind which the temporaries made meanwhile are freed} */
  Call nest() {
    return call().nest();
  }

  /** Copies the elements as each operand sees them, and leaves the call's arguments alone. */
  void copy(Operand source, Operand target) {
    Arguments copy = new Arguments(args.precision);
    copy.clear();
    copy.batched = args.batched;
    copy.count = args.count;
    copy.a.set(source).conjugated ^= target.conjugated;
    copy.c.set(target).conjugated = false;
    if (target.transposed) {
      copy.a.transpose();
      copy.c.transpose();
    }
    run(Routine.COMBINE, copy);
  }

  void run(Routine routine) {
    run(routine, args);
  }

  void run(Routine routine, Arguments arguments) {
    backend().run(call(), routine, arguments);
  }

  BlasBackend backend() {
    return BlasFamily.BACKEND.on(call());
  }

  @Override
  public void close() {
    call().close();
  }
}
