package dev.culebra.internal.blas.gpu;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.gpu.GpuStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One product whose kernel also adds a bias, and may rectify the sum. */
record Epilogue(Call call, BlasTable table, BlasHandle handle, Routine routine, Arguments args) {

  /** For each kernel that a device has run, whether its rectifier keeps NaN. Some make 0 of it. */
  private static final class Verdicts {
    final Map<List<?>, Boolean> keepsNaN = new ConcurrentHashMap<>();
  }

  boolean tryRun(long bias, boolean rectifies) {
    try (BlasTable.BiasedGemm gemm =
        table.biasedGemm(handle.handle(), handle.workspaceBytes, routine, args, bias, rectifies)) {
      return gemm != null && (!rectifies || keepsNaN(gemm)) && tryRun(gemm, bias);
    }
  }

  private GpuStream stream() {
    return (GpuStream) call.backend();
  }

  private boolean tryRun(BlasTable.BiasedGemm gemm, long bias) {
    int status = gemm.run(stream().handle(), handle.workspace, bias);
    handle.check(status == table.constants().statuses().notSupported() ? 0 : status, "LtMatmul");
    return status == 0;
  }

  /** A new kernel is tried once with a bias of NaN, which waits for the stream. */
  private boolean keepsNaN(BlasTable.BiasedGemm gemm) {
    Map<List<?>, Boolean> known = stream().device().shared(Verdicts.class, Verdicts::new).keepsNaN;
    List<?> key = List.of(gemm.kernel(), routine, args.c.width);
    if (!known.containsKey(key) && !call.isCapturing()) {
      long bytes = args.m * args.c.width;
      long nans = call.scratch(bytes).address();
      stream().fillBytes(nans, (byte) -1, bytes);
      known.put(key, tryRun(gemm, nans) && !isZero(0, 0) && !isZero(args.m - 1, args.n - 1));
    }
    return known.getOrDefault(key, false);
  }

  private boolean isZero(long row, long col) {
    byte[] bits = new byte[args.c.width];
    stream().download(args.c.addressOf(0, row, col), MemorySegment.ofArray(bits));
    return Arrays.equals(bits, new byte[bits.length]);
  }
}
