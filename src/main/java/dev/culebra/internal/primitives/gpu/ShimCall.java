package dev.culebra.internal.primitives.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.primitives.Shim;
import dev.culebra.ffi.primitives.culebra_algorithm;
import dev.culebra.ffi.primitives.culebra_call;
import dev.culebra.internal.Call;
import dev.culebra.internal.Extension;
import dev.culebra.internal.StreamBackend;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Seed;
import dev.culebra.internal.primitives.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Fills in the shim's arguments, and calls it. A stream reuses the memory for them. */
final class ShimCall {
  private static final Extension<MemorySegment> ARGUMENTS =
      new Extension<>(_ -> culebra_call.allocate(Arena.ofAuto()), _ -> {});

  private static final long WORKSPACE_BYTES = 1 << 20;
  private static final Extension<Workspace> WORKSPACE =
      new Extension<>(Workspace::allocate, Workspace::free);

  /** Temporary storage that a stream keeps. Its address is 0 if there was no room. */
  private record Workspace(StreamBackend stream, long address) {
    static Workspace allocate(StreamBackend stream) {
      return new Workspace(
          stream, stream.allocate(WORKSPACE_BYTES, Arena.ofAuto().allocate(JAVA_LONG)));
    }

    void free() {
      if (address != 0) {
        stream.free(address);
      }
    }
  }

  final MemorySegment arguments;
  private final Call call;
  private final GpuStream stream;

  ShimCall(Call call, GpuStream stream, long count) {
    this.call = call;
    this.stream = stream;
    arguments = stream.extension(ARGUMENTS).fill((byte) 0);
    culebra_call.stream(arguments, stream.handle().address());
    culebra_call.count(arguments, count);
  }

  ShimCall keys(Span in, Span out) {
    culebra_call.keys(arguments, in.address());
    culebra_call.keys_out(arguments, out.address());
    culebra_call.float_keys(arguments, in.kind().isIntegral() ? 0 : 1);
    return this;
  }

  ShimCall values(Span in, Span out) {
    culebra_call.values(arguments, in.address());
    culebra_call.value_stride(arguments, in.stride());
    culebra_call.values_out(arguments, out.address());
    return this;
  }

  ShimCall second(long count, Span keys, Span values) {
    culebra_call.second_count(arguments, count);
    culebra_call.second_keys(arguments, keys.address());
    culebra_call.second_values(arguments, values.address());
    return this;
  }

  ShimCall countOut(Span count) {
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
    long[] constants = lambda.constants(lambda.constantCount());
    MemorySegment.copy(
        constants, 0, arguments, JAVA_LONG, culebra_call.constants$offset(), constants.length);
    return this;
  }

  /**
   * Tries the stream's own workspace first, which saves a query, an allocation and a free. With too
   * little storage the vendors do nothing and fail; then the algorithm is asked what it needs.
   */
  void run(Unit unit) {
    MemorySegment entry = ShimLibraries.entry(unit, stream.device().properties().architecture());
    call.activate();
    // A graph may be launched on another stream, so it needs storage of its own.
    long workspace = call.isCapturing() ? 0 : stream.extension(WORKSPACE).address;
    int status = workspace == 0 ? 0 : invoke(entry, workspace, WORKSPACE_BYTES);
    if (workspace == 0 || status != 0) {
      check(invoke(entry, 0, 0), unit);
      long needed = Math.max(1, culebra_call.storage_bytes(arguments));
      if (workspace == 0 || needed > WORKSPACE_BYTES) {
        status = invoke(entry, call.scratch(needed).address(), needed);
      }
    }
    check(status, unit);
  }

  private int invoke(MemorySegment entry, long storage, long byteSize) {
    culebra_call.storage(arguments, storage);
    culebra_call.storage_bytes(arguments, byteSize);
    return culebra_algorithm.invoke(entry, arguments);
  }

  private void check(int status, Unit unit) {
    if (status == Shim.CULEBRA_TOO_MANY()) {
      throw new IllegalArgumentException(
          unit
              + " counts in 32 bits in this version of the vendor's library, and so cannot take that many elements");
    }
    if (status != 0) {
      stream.device().status().check(status, " " + unit);
    }
  }
}
