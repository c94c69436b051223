package dev.culebra.internal.primitives.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.primitives.Shim;
import dev.culebra.ffi.primitives.culebra_algorithm;
import dev.culebra.ffi.primitives.culebra_call;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Extension;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Fills in the shim's arguments, and calls it. A stream reuses the memory for them. */
final class ShimCall {
  private static final Extension<State> STATE = new Extension<>(_ -> new State());

  private static final class State {
    final MemorySegment arguments = culebra_call.allocate(Arena.ofAuto());
    boolean waitsForCompiler;
  }

  /** Enough for a scan of 100 million elements. */
  private static final long USUAL_BYTES = 1 << 19;

  final MemorySegment arguments;
  private final Call call;
  private final GpuStream stream;

  ShimCall(Call call, GpuStream stream, long count) {
    this.call = call;
    this.stream = stream;
    arguments = stream.extension(STATE).arguments.fill((byte) 0);
    culebra_call.stream(arguments, stream.handle().address());
    culebra_call.count(arguments, count);
  }

  static void waitingForCompiler(GpuStream stream, Runnable calls) {
    State state = stream.extension(STATE);
    state.waitsForCompiler = true;
    try {
      calls.run();
    } finally {
      state.waitsForCompiler = false;
    }
  }

  ShimCall keys(Strided in, Strided out) {
    culebra_call.keys(arguments, in.address());
    culebra_call.keys_out(arguments, out.address());
    culebra_call.float_keys(arguments, in.kind().isIntegral() ? 0 : 1);
    return this;
  }

  ShimCall values(Strided in, Strided out) {
    culebra_call.values(arguments, in.address());
    culebra_call.value_stride(arguments, in.stride());
    culebra_call.values_out(arguments, out.address());
    return this;
  }

  ShimCall second(long count, Strided keys, Strided values) {
    culebra_call.second_count(arguments, count);
    culebra_call.second_keys(arguments, keys.address());
    culebra_call.second_values(arguments, values.address());
    return this;
  }

  ShimCall countOut(Strided count) {
    culebra_call.count_out(arguments, count.address());
    return this;
  }

  ShimCall seed(Seed seed) {
    culebra_call.has_seed(arguments, seed.isPresent() ? 1 : 0);
    culebra_call.seed(arguments, seed.address());
    culebra_call.seed_bits(arguments, seed.bits());
    culebra_call.exclusive(arguments, seed.exclusive() ? 1 : 0);
    return this;
  }

  ShimCall constants(Program lambda) {
    long[] constants = lambda.arguments();
    MemorySegment.copy(
        constants, 0, arguments, JAVA_LONG, culebra_call.constants$offset(), constants.length);
    return this;
  }

  private @Nullable MemorySegment entry(Unit unit) {
    MemorySegment entry =
        ShimLibraries.entry(
            unit,
            stream.device().properties().architecture(),
            culebra_call.count(arguments) + culebra_call.second_count(arguments),
            stream.extension(STATE).waitsForCompiler);
    call.activate();
    return entry;
  }

  boolean isReady(Unit unit) {
    return entry(unit) != null;
  }

  /**
   * {@return false, having done nothing, if the code is not ready or cannot count that far} Asking
   * how much storage an algorithm needs costs microseconds, so it first gets a guess: with too
   * little, the vendors do nothing and fail. A graph keeps its storage, and so gets no more than it
   * needs.
   */
  boolean tryRun(Unit unit) {
    MemorySegment entry = entry(unit);
    if (entry == null) {
      return false;
    }
    stream.noteWork();
    long guess = call.isCapturing() ? 0 : USUAL_BYTES;
    int status = invoke(entry, guess);
    if (status != Shim.CULEBRA_TOO_MANY() && (guess == 0 || status != 0)) {
      stream.device().status().check(invoke(entry, 0), " " + unit);
      long needed = Math.max(1, culebra_call.storage_bytes(arguments));
      status = needed > guess ? invoke(entry, needed) : status;
    }
    if (status != 0 && status != Shim.CULEBRA_TOO_MANY()) {
      stream.device().status().check(status, " " + unit);
    }
    return status == 0;
  }

  private int invoke(MemorySegment entry, long byteSize) {
    culebra_call.storage(arguments, byteSize == 0 ? 0 : call.scratch(byteSize).address());
    culebra_call.storage_bytes(arguments, byteSize);
    return culebra_algorithm.invoke(entry, arguments);
  }
}
