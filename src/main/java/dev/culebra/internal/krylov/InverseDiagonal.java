package dev.culebra.internal.krylov;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.internal.Call;
import dev.culebra.internal.Owner;
import dev.culebra.internal.Precision;
import dev.culebra.internal.Views;
import dev.culebra.internal.gpu.GpuKernel;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Csr;
import dev.culebra.internal.sparse.Values;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.sparse.ZeroPivotException.Kind;
import java.util.function.Function;

/**
 * The reciprocals of a matrix's diagonal, which stand behind a Jacobi preconditioner.
 *
 * @param <T> the element type
 */
public final class InverseDiagonal<T extends Numeric<?>> {
  private static final GpuKernel INVERT = new GpuKernel("krylov_setup.cu", "invert_diagonal");
  private static final GpuKernel MULTIPLY = new GpuKernel("krylov_setup.cu", "multiply_elements");

  private final Owner owner;
  private final DeviceBuffer<T> values;
  private final Precision precision;

  private InverseDiagonal(Owner owner, DeviceBuffer<T> values) {
    this.owner = owner;
    this.values = values;
    this.precision = Precision.of(values.type());
  }

  /** {@return the public object that {@code facade} makes, owned by the present scope} */
  public static <T extends Numeric<?>, F> F of(
      DeviceStream stream, CsrMatrix<T> matrix, Function<InverseDiagonal<T>, F> facade) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("making a Jacobi preconditioner");
      Compressed arrays = Csr.of(matrix).read(call);
      Owner owner = call.newOwner("a Jacobi preconditioner");
      try {
        var diagonal =
            new InverseDiagonal<>(owner, call.allocate(owner, matrix.type(), matrix.rows()));
        if (call.backend() instanceof GpuStream gpu) {
          diagonal.invertOnGpu(stream, call, gpu, arrays);
        } else {
          diagonal.invertOnHost(call, arrays);
        }
        F made = facade.apply(diagonal);
        owner.standFor(made);
        return made;
      } catch (RuntimeException | Error e) {
        owner.close();
        throw e;
      }
    }
  }

  private void invertOnGpu(DeviceStream stream, Call call, GpuStream gpu, Compressed matrix) {
    DeviceScalar<I64> firstZero = call.temporary(I64.TYPE, 1).element(0);
    stream.fill(firstZero, -1L);
    long flag = call.write(firstZero).address();
    long inverse = call.write(values).address();
    gpu.launch(INVERT, precision)
        .arg(matrix.rows())
        .arg(matrix.offsets().wide() ? 1 : 0)
        .arg(matrix.offsets().address())
        .arg(matrix.columns().address())
        .arg(matrix.values().address())
        .arg(inverse)
        .arg(flag)
        .forEach(matrix.rows());
    long found = stream.getLong(firstZero);
    if (found != -1) {
      throw zero(found / 2, found % 2 == 1);
    }
  }

  private void invertOnHost(Call call, Compressed matrix) {
    Values inverse = new Values(call.write(values).address(), precision);
    for (long row = 0; row < matrix.rows(); row++) {
      long at = matrix.find(row, row);
      ComplexValue entry = at < 0 ? Arithmetic.real(0) : HostVectors.get(matrix.values(), at);
      if (entry.abs() == 0) {
        throw zero(row, at >= 0);
      }
      HostVectors.set(inverse, row, Arithmetic.over(Arithmetic.real(1), entry));
    }
  }

  private static ZeroPivotException zero(long row, boolean stored) {
    return new ZeroPivotException(
        row, stored ? Kind.NUMERICAL : Kind.STRUCTURAL, "the Jacobi preconditioner");
  }

  public long order() {
    return values.length();
  }

  long read(Call call) {
    call.hold(owner);
    return call.read(values).address();
  }

  /** Sets {@code z} to {@code r} over the diagonal. Both have its length. */
  public void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    Views.requireDisjoint("z", z, "r", r);
    try (Call call = Call.begin(stream)) {
      DeviceVector<T> source = r.stride() == 1 ? r : call.temporary(r.type(), order());
      DeviceVector<T> target = z.stride() == 1 ? z : call.temporary(z.type(), order());
      stream.copy(r, source);
      multiply(call, read(call), call.read(source).address(), call.write(target).address());
      stream.copy(target, z);
    }
  }

  private void multiply(Call call, long factors, long source, long target) {
    if (call.backend() instanceof GpuStream gpu) {
      gpu.launch(MULTIPLY, precision)
          .arg(order())
          .arg(factors)
          .arg(source)
          .arg(target)
          .forEach(order());
    } else {
      HostVectors vectors = new HostVectors(order(), precision.isComplex());
      ((HostStream) call.backend())
          .run(
              () ->
                  vectors.multiplyElements(
                      new Values(factors, precision),
                      new Values(source, precision),
                      new Values(target, precision)));
    }
  }

  public void close() {
    owner.close();
  }
}
