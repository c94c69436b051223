package dev.culebra.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.CompilationException;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.VendorException;
import dev.culebra.internal.platform.GpuPlatform;
import dev.culebra.testing.DeviceTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelTest extends DeviceTest {
  private static final String SCALE =
      """
      template <class T> __global__ void scale(T* x, long long n, T factor) {
        long long i = blockIdx.x * (long long) blockDim.x + threadIdx.x;
        if (i < n) x[i] *= factor;
      }
      """;

  @TempDir Path folder;

  private int[] ints(DeviceBuffer<I32> buffer) {
    return stream.download(buffer);
  }

  @Test
  void theHostHasNoKernels() {
    assumeFalse(device.isGpu());
    assertThatThrownBy(() -> stream.kernels().compile(SCALE, "scale<int>"))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void aTemplateRunsOnASliceAndInAGraph() {
    assumeGpu();
    Kernel scale = stream.kernels().compile(SCALE, "scale<int>");
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2, 3, 4});
    scale.launch(stream, Grid.covering(2), x.slice(1, 2), 2L, 10);
    scale.launch(stream, Grid.covering(0), x, 4L, 0);
    DeviceGraph doubling = stream.capture(() -> scale.launch(stream, Grid.covering(4), x, 4L, 2));
    doubling.launch();
    doubling.launch();
    assertThat(ints(x)).containsExactly(4, 80, 120, 16);
  }

  @Test
  void wrongArgumentsAreExceptions() {
    assumeGpu();
    Kernel scale = stream.kernels().compile(SCALE, "scale<int>");
    DeviceBuffer<I32> x = stream.upload(new int[] {1});
    Grid grid = Grid.covering(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scale.launch(stream, grid, x, 1L))
        .withMessage("scale<int> takes 3 arguments, not 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scale.launch(stream, grid, x, 1, 2))
        .withMessageContaining("argument 1 of scale<int> must have 8 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scale.launch(stream, grid, new int[1], 1L, 2))
        .withMessageContaining("a int[]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scale.launch(stream, grid, null, 1L, 2))
        .withMessageContaining("null");
    assertThatThrownBy(() -> scale.launch(stream, Grid.of(1, 5000), x, 1L, 2))
        .isInstanceOf(VendorException.class);
    try (Device other = Device.open(DEVICE_ID);
        DeviceStream elsewhere = other.newStream()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scale.launch(elsewhere, grid, elsewhere.upload(new int[1]), 1L, 2))
          .withMessageContaining("another Device");
    }
    scale.launch(stream, grid, x, 1L, 7);
    assertThat(ints(x)).containsExactly(7);
  }

  @Test
  void structsSmallScalarsOptionsAndSharedMemory() {
    assumeGpu();
    String source =
        """
        struct Three { int a, b, c; };
        extern "C" __global__ void mix(bool on, Three t, short s, signed char b, float f, double d, int* out) {
          extern __shared__ int cell[];
          cell[0] = on * (t.a + t.b + t.c + s + b + (int) (f * d)) + EXTRA;
          *out = cell[0];
        }
        """;
    DeviceScalar<I32> out = stream.scalar(I32.TYPE);
    stream
        .kernels()
        .compile(source, "mix", "-DEXTRA=1000000")
        .launch(
            stream,
            Grid.of(1, 1).withSharedBytes(4),
            true,
            MemorySegment.ofArray(new int[] {1, 20, 300}),
            (short) 4000,
            (byte) -1,
            2.5f,
            20000.0,
            out);
    assertThat(stream.getLong(out)).isEqualTo(1_054_320);
  }

  @Test
  void theVendorsBlockPrimitivesCanBeIncluded() {
    assumeGpu();
    String source =
        """
        #ifdef __HIP_PLATFORM_AMD__
        #include <rocprim/block/block_scan.hpp>
        __global__ void scan(int* x) { rocprim::block_scan<int, 64>().inclusive_scan(x[threadIdx.x], x[threadIdx.x]); }
        #else
        #include <cub/block/block_scan.cuh>
        __global__ void scan(int* x) { cub::BlockScan<int, 64>().InclusiveSum(x[threadIdx.x], x[threadIdx.x]); }
        #endif
        """;
    DeviceBuffer<I32> x = stream.upload(IntStream.range(0, 64).toArray());
    stream.kernels().compile(source, "scan").launch(stream, Grid.of(1, 64), x);
    assertThat(ints(x)).isEqualTo(IntStream.range(0, 64).map(i -> i * (i + 1) / 2).toArray());
  }

  @Test
  void aChangedHeaderIsCompiledAgain() throws IOException {
    assumeGpu();
    DeviceScalar<I32> out = stream.scalar(I32.TYPE);
    for (int value : new int[] {3, 4}) {
      Files.writeString(folder.resolve("value.h"), "#define VALUE " + value);
      stream
          .kernels()
          .compile(
              "#include <value.h>\n__global__ void put(int* x) { *x = VALUE; }",
              "put",
              "-I" + folder)
          .launch(stream, Grid.of(1, 1), out);
      assertThat(stream.getLong(out)).isEqualTo(value);
    }
  }

  @Test
  void aCompileErrorShowsTheCompilersMessage() {
    assumeGpu();
    assertThatThrownBy(() -> stream.kernels().compile("__global__ void k() { misspelt(); }", "k"))
        .isInstanceOf(CompilationException.class)
        .hasMessageContaining("misspelt");
    assertThatThrownBy(() -> stream.kernels().compile(SCALE, "absent"))
        .isInstanceOf(CompilationException.class)
        .hasMessageContaining("absent");
  }

  @Test
  void machineCodeLoadsFromAFileUnlessItIsCutShort() throws IOException {
    assumeGpu();
    GpuPlatform platform = DEVICE_ID.startsWith("hip") ? GpuPlatform.HIP : GpuPlatform.CUDA;
    byte[] image =
        platform
            .compiler()
            .compile(
                "put",
                "extern \"C\" __global__ void put(int* x, int v) { *x = v; }",
                device.properties().architecture(),
                List.of(),
                List.of())
            .image();
    Path file = Files.write(folder.resolve("put.bin"), image);
    DeviceScalar<I32> out = stream.scalar(I32.TYPE);
    stream.kernels().load(file, "put").launch(stream, Grid.of(1, 1), out, 5);
    assertThat(stream.getLong(out)).isEqualTo(5);
    assertThatThrownBy(() -> stream.kernels().load(file, "absent"))
        .isInstanceOf(VendorException.class);
    Files.write(file, Arrays.copyOf(image, image.length / 2));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.kernels().load(file, "put"))
        .withMessageContaining("cut short");
  }

  @Test
  void ptxLoadsFromAFile() throws IOException {
    assumeTrue(device.properties().architecture().startsWith("sm_"), "needs an NVIDIA GPU");
    Path file =
        Files.writeString(
            folder.resolve("put.ptx"),
            """
        .version 7.0
        .target sm_75
        .address_size 64
        .visible .entry put(.param .u64 target, .param .u32 value) {
          .reg .u64 %p;
          .reg .u32 %v;
          ld.param.u64 %p, [target];
          ld.param.u32 %v, [value];
          st.u32 [%p], %v;
          ret;
        }
        """);
    Kernel put = stream.kernels().load(file, "put");
    DeviceScalar<I32> out = stream.scalar(I32.TYPE);
    put.launch(stream, Grid.of(1, 1), out, 6);
    assertThat(stream.getLong(out)).isEqualTo(6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> put.launch(stream, Grid.of(1, 1), out, 6L));
  }

  @Test
  void aDeepSourceCompilesWhateverTheCallersStack() throws Exception {
    assumeGpu();
    String horner = "1.0 + t * (".repeat(200) + "1.0" + ")".repeat(200);
    // The comment keeps it out of the cache.
    String source =
        "__global__ void horner(double* x) { double t = *x; *x = %s; } // %s"
            .formatted(horner, UUID.randomUUID());
    FutureTask<Kernel> compiling =
        new FutureTask<>(() -> stream.kernels().compile(source, "horner"));
    Thread.ofPlatform().stackSize(256 << 10).start(compiling);
    DeviceBuffer<F64> x = stream.upload(new double[] {1});
    compiling.get().launch(stream, Grid.of(1, 1), x);
    assertThat(stream.download(x)).containsExactly(201);
  }

  @Test
  void anArgumentOfTheRightSizeAndTheWrongKindIsRefused() {
    assumeGpu();
    assumeNotSimulated();
    Kernel scale = stream.kernels().compile(SCALE, "scale<double>");
    DeviceBuffer<F64> x = stream.upload(new double[] {1});
    Object[][] wrong = {
      {x, 1L, 2L}, {x, 1.0, 2.0}, {stream.zeros(F32.TYPE, 2), 1L, 2.0}, {2.0, 1L, x}
    };
    for (Object[] arguments : wrong) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scale.launch(stream, Grid.of(1, 1), arguments))
          .withMessageContaining("must be a");
    }
    scale.launch(stream, Grid.of(1, 1), x, 1L, 2.0);
    assertThat(stream.download(x)).containsExactly(2);
  }
}
