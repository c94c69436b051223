package dev.culebra.internal.blas.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Handles;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.step.Coefficient;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each routine to the vendor's library or to a kernel of ours. */
public final class GpuBlas implements BlasBackend {

  private final GpuStream stream;
  private final BlasTable table;
  private final BlasKernels kernels;
  private final VendorCalls vendor;
  private final int notSupported;
  private final boolean isAmd;

  /** The routines of level 1 whose batches the library has not refused. */
  private final Set<Routine> vendorBatches = EnumSet.noneOf(Routine.class);

  private final Handles<BlasHandle> direct;

  /** The same as {@code direct}, unless those leave their workspace to the library. */
  private final Handles<BlasHandle> captured;

  private UserHandles.@Nullable Lent lent;

  public GpuBlas(GpuStream stream, BlasTable table) {
    this.stream = stream;
    this.table = table;
    this.isAmd = stream.device().vendor() == Vendor.HIP;
    this.notSupported = table.constants().statuses().notSupported();
    this.kernels = new BlasKernels(stream);
    this.vendor = new VendorCalls(table, kernels);
    this.captured = handles("a BLAS handle", true);
    this.direct = table.outgrowsWorkspace() ? handles("a growing BLAS handle", false) : captured;
    if (table.batchedLevel1() != null) {
      vendorBatches.addAll(
          List.of(Routine.DOT, Routine.DOTC, Routine.AXPY, Routine.COPY, Routine.SCAL));
    }
  }

  private Handles<BlasHandle> handles(String name, boolean withWorkspace) {
    return new Handles<>(
        stream, name, parts -> new BlasHandle(stream.device(), table, parts, withWorkspace));
  }

  @Override
  public long longestSum(Routine routine, boolean batched) {
    // Only a gemv, and NVIDIA's single gemm, share a long sum among threads where the output is
    // small.
    return switch (routine) {
      case GEMV -> 1 << 18;
      case GEMM, GEMM_F16, GEMM_BF16, GEMM_TF32 -> batched || isAmd ? 1 << 13 : 1 << 18;
      default -> 1 << 13;
    };
  }

  @Override
  public boolean roundsToHalves(long terms, boolean batched) {
    return terms <= longestSum(Routine.GEMM_F16, batched);
  }

  @Override
  public boolean tryWithBias(
      Call call, Routine routine, Arguments args, long bias, boolean rectifies) {
    return args.k <= longestSum(routine, false)
        && new Epilogue(call, table, captured.take(call), routine, args).tryRun(bias, rectifies);
  }

  @Override
  public void run(Call call, Routine routine, Arguments args) {
    if (needsKernel(routine, args)) {
      kernels.run(call, routine, args);
    } else {
      BlasHandle handle = (call.isCapturing() ? captured : direct).take(call);
      int status = callVendor(call, handle, routine, args);
      if (status != 0) {
        recover(call, handle, routine, args, status);
      } else if (routine == Routine.IAMAX || routine == Routine.IAMIN) {
        countFromZero(call, args);
      } else if (routine.isLu()) {
        handle.checkLaunches(routine.lowerCase() + "Batched");
      }
    }
  }

  private boolean needsKernel(Routine routine, Arguments args) {
    if (routine == Routine.GEMM_I8) {
      return !suitsIntegerUnits(args);
    }
    if (routine == Routine.NRM2) {
      return args.batched || table.nrm2(args.precision) == null;
    }
    if (routine == Routine.HEMV) {
      // For a lower triangle, rocBLAS 7.2 uses the imaginary part of the diagonal.
      return isAmd && args.precision.isComplex() && !args.upper;
    }
    // Zdscal multiplies as complex numbers, which turns an infinity into NaN. The vendor gets only
    // a contiguous vector, as twice as many real numbers.
    if (routine == Routine.SCAL && args.precision.isComplex() && args.alpha.real) {
      return args.batched || args.x.ld != 1;
    }
    return routine.isAuxiliary()
        || (args.batched && routine.isLevel1() && !vendorBatches.contains(routine));
  }

  /** cuBLAS multiplies bytes only in aligned groups of four. */
  private static boolean suitsIntegerUnits(Arguments args) {
    long alignment = args.a.address.address() | args.b.address.address() | args.a.ld | args.b.ld;
    return args.k > 0 && alignment % 4 == 0;
  }

  private int callVendor(Call call, BlasHandle handle, Routine routine, Arguments args) {
    boolean onDevice = args.alpha.isOnDevice() || args.beta.isOnDevice();
    if (onDevice && routine.isLevel3() && !table.capturesLevel3WithDeviceScalars()) {
      call.refuseCapture(routine.lowerCase() + " with a DeviceScalar, in " + table.prefix() + ",");
    }
    MemorySegment alpha = pointer(call, 0, routine, args.precision, args.alpha, onDevice);
    MemorySegment beta = args.hasBeta ? beta(call, routine, args, onDevice) : alpha;
    handle.expectScalars(onDevice || args.resultOnDevice);
    vendor.use(handle.handle());
    if (args.batched) {
      return vendor.batched(call, routine, args, alpha, beta);
    } else if (routine.isLevel1()) {
      return vendor.level1(routine, args, alpha, beta);
    }
    return routine.isLevel3()
        ? vendor.level3(routine, args, alpha, beta)
        : vendor.level2(routine, args, alpha, beta);
  }

  /** Both vendors have a gemm that tests beta's bits, and reads its output for a negative zero. */
  private MemorySegment beta(Call call, Routine routine, Arguments args, boolean onDevice) {
    if (!routine.isLevel3() || routine == Routine.GEMM_I8) {
      return pointer(call, 1, routine, args.precision, args.beta, onDevice);
    }
    return onDevice
        ? kernels.betaWithPositiveZeros(call, args)
        : call.scalar(1, args.precision, args.beta.re + 0.0, args.beta.im + 0.0);
  }

  private MemorySegment pointer(
      Call call, int slot, Routine routine, Precision p, Coefficient value, boolean onDevice) {
    MemorySegment address = value.address;
    if (address != null) {
      return address;
    } else if (onDevice) {
      return moveToDevice(call, p, value);
    } else if (routine == Routine.GEMM_I8) {
      call.slot(slot).set(JAVA_INT, 0, (int) value.re);
      return call.slot(slot);
    }
    return call.scalar(slot, p, value.re, value.im);
  }

  /** A handle has one pointer mode for both coefficients. */
  private MemorySegment moveToDevice(Call call, Precision p, Coefficient value) {
    Strided stored = Strided.scratch(call, p.kind(), 1, 1);
    Moves.fill(call, stored, Bits.of(p.kind(), value.re, value.im));
    return stored.pointer();
  }

  private void recover(Call call, BlasHandle handle, Routine routine, Arguments args, int status) {
    if (status == notSupported && routine == Routine.GEMM_I8) {
      kernels.run(call, routine, args);
    } else if (status == notSupported && routine == Routine.GEMM_TF32) {
      run(call, Routine.GEMM, args);
    } else if (status == notSupported && args.batched && vendorBatches.remove(routine)) {
      kernels.run(call, routine, args);
    } else {
      handle.check(status, args.precision + routine.lowerCase() + (args.batched ? "Batched" : ""));
    }
  }

  private void countFromZero(Call call, Arguments args) {
    if (args.resultOnDevice) {
      kernels.countFromZero(call, args);
    } else {
      args.result.set(JAVA_LONG, 0, Math.max(0, args.result.get(JAVA_LONG, 0) - 1));
    }
  }

  @Override
  public MemorySegment userHandle(Call call) {
    UserHandles.Lent own = lent;
    if (own == null) {
      UserHandles all = stream.device().shared(UserHandles.class, UserHandles::new);
      UserHandles.Lent taken = all.take(stream.device(), table);
      call.onStreamClose(
          () -> {
            lent = null;
            stream.synchronize();
            all.giveBack(taken);
          });
      lent = taken;
      own = taken;
      call.activate();
    }
    own.handle().moveTo(stream);
    return own.handle().handle();
  }
}
