package dev.culebra;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.ffi.cuda.CUDA_MEMCPY2D;
import dev.culebra.ffi.cuda.CudaDriver;
import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.cuda.cudaPitchedPtr;
import dev.culebra.testing.DeviceTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class InteropTest extends DeviceTest {
  @Test
  void wrappedMemoryIsSharedAndNeverFreed() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2, 3});
    try (DeviceBuffer<I32> wrapped = stream.wrap(x.slice(1, 2).address(), I32.TYPE, 2)) {
      stream.fill(wrapped, 7);
      stream.copy(x.slice(0, 2), wrapped);
    }
    assertThat(stream.download(x)).containsExactly(1, 1, 7);
  }

  @Test
  void whatCannotBeDeviceMemoryIsRefused() {
    MemorySegment odd =
        MemorySegment.ofAddress(stream.allocate(I32.TYPE, 2).address().address() + 1);
    for (MemorySegment address :
        List.of(
            odd,
            MemorySegment.NULL,
            MemorySegment.ofArray(new int[1]),
            Arena.ofAuto().allocate(2, 4))) {
      assertThatThrownBy(() -> stream.wrap(address, I32.TYPE, 1))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aGpuRefusesHostMemoryAndRangesPastTheEnd() {
    assumeGpu();
    MemorySegment own = stream.allocate(I8.TYPE, 8).address();
    assertThatThrownBy(() -> stream.wrap(Arena.ofAuto().allocate(8), I8.TYPE, 8))
        .hasMessageContaining("not memory of");
    assertThatThrownBy(() -> stream.wrap(own, I8.TYPE, 1L << 44))
        .hasMessageContaining("not memory of");
  }

  @Test
  void rawCudaAndTheTypedLayerShareStreamsAndMemory() {
    assumeTrue(DEVICE_ID.startsWith("cuda"), "needs CUDA");
    MemorySegment out = Arena.ofAuto().allocate(JAVA_LONG, 2);
    stream.runNative(
        () -> {
          assertThat(CudaRuntime.cudaStreamCreate(out)).isZero();
          assertThat(CudaRuntime.cudaMalloc(out.asSlice(8), 8)).isZero();
        });
    MemorySegment handle = MemorySegment.ofAddress(out.get(JAVA_LONG, 0));
    MemorySegment memory = MemorySegment.ofAddress(out.get(JAVA_LONG, 8));

    try (DeviceStream wrapped = device.wrapStream(handle)) {
      DeviceBuffer<I32> theirs = wrapped.wrap(memory, I32.TYPE, 2);
      DeviceBuffer<I32> ours = stream.upload(new int[] {1, 2});
      wrapped.runNative(
          () -> CudaRuntime.cudaMemsetAsync(ours.address(), 0xff, 4, wrapped.nativeHandle()), ours);
      stream.copy(ours, theirs);
      assertThat(wrapped.download(theirs)).containsExactly(-1, 2);
    }
    assertThat(CudaRuntime.cudaStreamDestroy(handle)).isZero();
    assertThat(CudaRuntime.cudaFree(memory)).isZero();
  }

  @Test
  void aVendorsErrorNamesItsFunctionAndStatus() {
    assumeTrue(DEVICE_ID.startsWith("cuda"), "needs CUDA");
    try (DeviceStream legacy = device.wrapStream(MemorySegment.NULL)) {
      assertThatThrownBy(() -> legacy.capture(() -> {}))
          .isInstanceOf(VendorException.class)
          .hasMessageStartingWith(
              "cudaStreamBeginCapture failed with cudaErrorStreamCaptureUnsupported: ");
      assertThat(legacy.getLong(legacy.scalar(I32.TYPE, 3))).isEqualTo(3);
    }
  }

  @Test
  void rawCallsTakeStructuresByPointerAndByValue() {
    assumeTrue(DEVICE_ID.startsWith("cuda"), "needs CUDA");
    assumeNotSimulated();
    Arena arena = Arena.ofAuto();
    DeviceBuffer<U8> cube = stream.zeros(U8.TYPE, 18);
    DeviceBuffer<U8> corner = stream.zeros(U8.TYPE, 4);

    MemorySegment pitched = cudaPitchedPtr.allocate(arena);
    cudaPitchedPtr.ptr(pitched, cube.address());
    cudaPitchedPtr.pitch(pitched, 3);
    cudaPitchedPtr.xsize(pitched, 3);
    cudaPitchedPtr.ysize(pitched, 3);
    MemorySegment extent = arena.allocateFrom(JAVA_LONG, 2, 1, 2);
    MemorySegment copy = CUDA_MEMCPY2D.allocate(arena);
    CUDA_MEMCPY2D.srcMemoryType(copy, CudaDriver.CU_MEMORYTYPE_DEVICE());
    CUDA_MEMCPY2D.srcDevice(copy, cube.address().address() + 1);
    CUDA_MEMCPY2D.srcPitch(copy, 9);
    CUDA_MEMCPY2D.dstMemoryType(copy, CudaDriver.CU_MEMORYTYPE_DEVICE());
    CUDA_MEMCPY2D.dstDevice(copy, corner.address().address());
    CUDA_MEMCPY2D.dstPitch(copy, 2);
    CUDA_MEMCPY2D.WidthInBytes(copy, 2);
    CUDA_MEMCPY2D.Height(copy, 2);
    stream.runNative(
        () -> {
          assertThat(CudaRuntime.cudaMemset3DAsync(pitched, 7, extent, stream.nativeHandle()))
              .isZero();
          assertThat(CudaDriver.cuMemcpy2DAsync_v2(copy, stream.nativeHandle())).isZero();
        },
        cube,
        corner);

    assertThat(stream.download(cube))
        .containsExactly(7, 7, 0, 0, 0, 0, 0, 0, 0, 7, 7, 0, 0, 0, 0, 0, 0, 0);
    assertThat(stream.download(corner)).containsExactly(7, 0, 7, 0);
  }

  private MemorySegment viewOf(DeviceBuffer<?> buffer, Arena arena) {
    return buffer.address().reinterpret(buffer.byteSize(), arena, null);
  }

  @Test
  void aReadOnlySegmentIsReadAndNeverWritten() {
    DeviceBuffer<F64> x = stream.upload(new double[] {3, 4});
    DeviceBuffer<F64> wrapped = stream.wrap(viewOf(x, Arena.global()).asReadOnly(), F64.TYPE, 2);
    assertThat(stream.blas().nrm2(wrapped)).isEqualTo(5);
    stream.runNative(() -> {}, wrapped);
    for (ThrowingCallable write :
        List.<ThrowingCallable>of(
            () -> stream.blas().scal(2, wrapped),
            () -> stream.fill(wrapped.reversed(), 1),
            () -> stream.upload(new double[2], wrapped),
            () -> stream.primitives().sort(wrapped))) {
      assertThatThrownBy(write)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("read-only");
    }
    assertThat(stream.download(wrapped)).containsExactly(3, 4);
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker")
  void aSegmentWhoseArenaIsClosedIsRefusedWheneverThatHappened() {
    Arena arena = Arena.ofShared();
    MemorySegment segment = viewOf(stream.upload(new double[] {3, 4}), arena);
    DeviceBuffer<F64> wrapped = stream.wrap(segment, F64.TYPE, 2);
    DeviceGraph graph = stream.capture(() -> stream.blas().scal(2, wrapped));
    arena.close();
    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            () -> stream.wrap(segment, F64.TYPE, 2),
            () -> stream.blas().nrm2(wrapped),
            graph::launch)) {
      assertThatThrownBy(use)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("arena is closed");
    }
  }
}
