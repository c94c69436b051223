package dev.culebra.internal.blas.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ElementKind;
import dev.culebra.internal.Bits;
import dev.culebra.internal.Block;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import dev.culebra.internal.blas.Arguments;
import dev.culebra.internal.blas.BlasBackend;
import dev.culebra.internal.blas.Coefficient;
import dev.culebra.internal.blas.Routine;
import dev.culebra.internal.gpu.GpuStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each routine to the vendor's library or to a kernel of ours. */
public final class GpuBlas implements BlasBackend {
  private final GpuStream stream;
  private final BlasTable table;
  private final BlasKernels kernels;
  private final VendorCalls direct;
  private final int notSupported;

  /** The routines of level 1 whose batches the library has not refused. */
  private final Set<Routine> vendorBatches = EnumSet.noneOf(Routine.class);

  private final Deque<Handle> handles = new ArrayDeque<>();

  /** The same as {@code direct}, unless that leaves its workspace to the library. */
  private @Nullable VendorCalls captured;

  private @Nullable Handle userHandle;

  public GpuBlas(GpuStream stream, BlasTable table) {
    this.stream = stream;
    this.table = table;
    this.notSupported = table.constants().statuses().notSupported();
    this.kernels = new BlasKernels(stream);
    this.direct = new VendorCalls(table, newHandle(!table.outgrowsWorkspace()), kernels);
    this.captured = table.outgrowsWorkspace() ? null : direct;
    if (table.batchedLevel1() != null) {
      vendorBatches.addAll(EnumSet.range(Routine.NRM2, Routine.SCAL));
    }
  }

  private Handle newHandle(boolean withWorkspace) {
    Handle handle = new Handle(stream, table, withWorkspace);
    handles.push(handle);
    return handle;
  }

  private VendorCalls vendorFor(Call call) {
    if (!call.isCapturing()) {
      return direct;
    }
    if (captured == null) {
      captured = new VendorCalls(table, newHandle(true), kernels);
    }
    return captured;
  }

  @Override
  public void run(Call call, Routine routine, Arguments args) {
    if (needsKernel(routine, args)) {
      kernels.run(call, routine, args);
    } else {
      int status = callVendor(call, routine, args);
      if (status != 0) {
        recover(call, routine, args, status);
      } else if (routine == Routine.IAMAX || routine == Routine.IAMIN) {
        countFromZero(args);
      }
    }
  }

  private boolean needsKernel(Routine routine, Arguments args) {
    if (routine == Routine.GEMM_I8) {
      return !suitsIntegerUnits(args);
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

  private int callVendor(Call call, Routine routine, Arguments args) {
    boolean onDevice = args.alpha.isOnDevice() || args.beta.isOnDevice();
    if (onDevice && routine.isLevel3() && !table.capturesLevel3WithDeviceScalars()) {
      call.refuseCapture(routine.lowerCase() + " with a DeviceScalar, in " + table.name() + ",");
    }
    MemorySegment alpha = pointer(call, 0, routine, args.precision, args.alpha, onDevice);
    MemorySegment beta =
        args.hasBeta ? pointer(call, 1, routine, args.precision, args.beta, onDevice) : alpha;
    VendorCalls vendor = vendorFor(call);
    vendor.owner.expectScalars(onDevice || args.resultOnDevice);
    if (args.batched) {
      return vendor.batched(call, routine, args, alpha, beta);
    } else if (routine.isLevel1()) {
      return vendor.level1(routine, args, alpha, beta);
    }
    return routine.isLevel3()
        ? vendor.level3(routine, args, alpha, beta)
        : vendor.level2(routine, args, alpha, beta);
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
    ElementKind kind = p.pick(ElementKind.F32, ElementKind.F64, ElementKind.C64, ElementKind.C128);
    MemorySegment address = call.scratch(p.byteSize());
    stream.fill(
        Block.contiguous(address.address(), p.byteSize(), 1, 1), Bits.of(kind, value.re, value.im));
    return address;
  }

  private void recover(Call call, Routine routine, Arguments args, int status) {
    if (status == notSupported && routine == Routine.GEMM_I8) {
      kernels.run(call, routine, args);
    } else if (status == notSupported && routine == Routine.GEMM_TF32) {
      run(call, Routine.GEMM, args);
    } else if (status == notSupported && args.batched && vendorBatches.remove(routine)) {
      kernels.run(call, routine, args);
    } else {
      direct.owner.check(
          status, args.precision + routine.lowerCase() + (args.batched ? "Batched" : ""));
    }
  }

  private void countFromZero(Arguments args) {
    if (args.resultOnDevice) {
      kernels.countFromZero(args);
    } else {
      args.result.set(JAVA_LONG, 0, Math.max(0, args.result.get(JAVA_LONG, 0) - 1));
    }
  }

  @Override
  public MemorySegment userHandle(boolean reset) {
    if (userHandle == null) {
      userHandle = newHandle(!table.outgrowsWorkspace());
    } else if (reset) {
      userHandle.reset();
    }
    return userHandle.address;
  }

  @Override
  public void close() {
    handles.forEach(Handle::close);
  }
}
