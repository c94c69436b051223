package dev.culebra.io;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.primitives.Expr;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.NumpyFiles;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Exchanges arrays with NumPy on the host, and with PyTorch on a GPU, in one process. */
@EnabledOnOs(OS.LINUX)
class DlPackPeerTest extends DeviceTest {
  private static final String PYTHON = System.getProperty("culebra.test.python", "");

  @Test
  void arraysCrossBothWays(@TempDir Path folder) throws Exception {
    assumeFalse(PYTHON.isEmpty(), "needs -Dculebra.test.python, a Python with NumPy or PyTorch");
    assumeNotSimulated();
    var python =
        new ProcessBuilder(
            PYTHON,
            NumpyFiles.fixture(folder, "dlpack_peer.py").toString(),
            Path.of(System.getProperty("java.home"), "lib/server/libjvm.so").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.class.path=" + System.getProperty("java.class.path"),
            "-Dculebra.test.device=" + DEVICE_ID);

    assertThat(Command.run(python).succeeded()).contains("exchanged");
  }

  /** Runs in the JVM that {@code dlpack_peer.py} starts. */
  static final class Child {
    private static final MethodHandle EVALUATE =
        Linker.nativeLinker()
            .downcallHandle(
                MemorySegment.ofAddress(Long.getLong("python.evaluate")),
                FunctionDescriptor.of(ADDRESS, ADDRESS));

    private final Device device;
    private final DeviceStream stream;

    private Child(Device device) {
      this.device = device;
      this.stream = device.newStream();
    }

    static void run() {
      try (Device device = Device.open(DEVICE_ID)) {
        String library = device.isGpu() ? "torch" : "numpy";
        python(
            "import gc, weakref, %s as xp\nplace = '%s'\n0",
            library, device.isGpu() ? device.id().replace("hip", "cuda") : "cpu");
        Child child = new Child(device);
        child.theyReadAndWriteOurs();
        child.weReadAndWriteTheirs();
        child.everyTypeKeepsItsName();
        if (device.isGpu()) {
          child.workIsOrderedBothWays();
        } else {
          child.numpysOwnViewsCross();
        }
      }
      System.out.println("exchanged");
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is no dependency of ours
    private static String python(String code, Object... values) {
      String answer;
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment text =
            (MemorySegment) EVALUATE.invokeExact(arena.allocateFrom(String.format(code, values)));
        answer = text.reinterpret(Long.MAX_VALUE).getString(0);
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
      assertThat(answer).doesNotStartWith("Traceback");
      return answer;
    }

    /** Python code for an array of ours. */
    private static String lent(DeviceStream on, DeviceArray<?> array) {
      return "xp.from_dlpack(Exported(" + DlPack.export(on, array).address() + "))";
    }

    private <T extends Element> DeviceArray<T> take(String expression, ElementType<T> type) {
      String address = python("give(%s, %d)", expression, stream.nativeHandle().address());
      return DlPack.wrap(stream, MemorySegment.ofAddress(Long.parseLong(address)), type);
    }

    private void theyReadAndWriteOurs() {
      DeviceBuffer<I32> x = stream.upload(IntStream.range(0, 12).toArray());
      DeviceArray<I32> view = x.asArray(3, 4).slice(1, 1, 2, 2).permute(1, 0);
      assertThat(python("a = %s\na.tolist()", lent(stream, view)))
          .isEqualTo("[[1, 5, 9], [3, 7, 11]]");
      python("a[1, 0] = -1\na.tolist()");
      assertThat(stream.download(x.slice(2, 3))).containsExactly(2, -1, 4);
      assertThat(python("%s.tolist()", lent(stream, x.element(5)))).isEqualTo("5");
      assertThat(python("tuple(%s.shape)", lent(stream, stream.allocateArray(F32.TYPE, 0, 3))))
          .isEqualTo("(0, 3)");

      x.close();
      assertThat(device.pool().usage().usedBytes()).isEqualTo(48);
      assertThat(python("a[0].tolist()")).isEqualTo("[1, 5, 9]");
      python("del a\ngc.collect()");
      assertThat(device.pool().usage().usedBytes()).isZero();
    }

    private void weReadAndWriteTheirs() {
      python("b = xp.arange(12, dtype=xp.float32, device=place)\n0");
      try (DeviceArray<F32> theirs = take("b.reshape(3, 4)[1:, ::2].T", F32.TYPE)) {
        assertThat(theirs.strides()).containsExactly(2, 4);
        assertThat(stream.download(theirs)).containsExactly(4, 8, 6, 10);
        stream.primitives().evaluate(Expr.of(theirs).times(-1), theirs);
      }
      assertThat(python("b[3:8].tolist()")).isEqualTo("[3.0, -4.0, 5.0, -6.0, 7.0]");

      python("b = xp.ones(1000, dtype=xp.float32, device=place)\nwatch = weakref.ref(b)\n0");
      // PyTorch's tensor holds the memory, and not Python's object.
      String held = device.isGpu() ? "xp.cuda.memory_allocated() > 0" : "watch() is not None";
      DeviceArray<F32> theirs = take("b", F32.TYPE);
      assertThat(python("del b\ngc.collect()\n%s", held)).isEqualTo("True");
      theirs.close();
      assertThat(python("%s", held)).isEqualTo("False");

      assertThatThrownBy(() -> take("xp.ones(1, dtype=xp.float64, device=place)", F32.TYPE))
          .hasMessageContaining("holds F64");
    }

    private void everyTypeKeepsItsName() {
      List<String> names =
          List.of(
              "int8",
              "int16",
              "int32",
              "int64",
              "uint8",
              "uint16",
              "uint32",
              "uint64",
              "float16",
              "float32",
              "float64",
              "complex64",
              "complex128",
              "bfloat16");
      List<ElementType<?>> types =
          List.of(
              I8.TYPE, I16.TYPE, I32.TYPE, I64.TYPE, U8.TYPE, U16.TYPE, U32.TYPE, U64.TYPE,
              F16.TYPE, F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE, BF16.TYPE);
      // NumPy has no bfloat16.
      for (int i = 0; i < types.size() - (device.isGpu() ? 0 : 1); i++) {
        String seven = "c = %s\nc.dtype == xp.%s and c.tolist() == [7]";
        assertThat(
                python(
                    seven, lent(stream, stream.scalar(types.get(i), 7).reshape(1)), names.get(i)))
            .isEqualTo("True");
        take("c", types.get(i)).close();
      }
      assertThat(stream.download(take("xp.arange(3, device=place) > 0", U8.TYPE)))
          .containsExactly(0, 1, 1);
      python("del c\n0");
    }

    private void numpysOwnViewsCross() {
      assertThat(stream.download(take("xp.arange(4, dtype='i4')[::-2]", I32.TYPE)))
          .containsExactly(3, 1);
      DeviceArray<I32> windows =
          take("xp.lib.stride_tricks.sliding_window_view(xp.arange(4, dtype='i4'), 3)", I32.TYPE);
      assertThat(stream.download(windows)).containsExactly(0, 1, 2, 1, 2, 3);
      assertThatThrownBy(() -> stream.fill(windows, 0)).hasMessageContaining("read-only");

      DeviceArray<I32> repeated = stream.upload(new int[] {1, 2}).reversed().broadcast(2, 2);
      assertThat(python("d = %s\nd.tolist(), d.flags.writeable", lent(stream, repeated)))
          .isEqualTo("([[2, 1], [2, 1]], False)");
    }

    private void workIsOrderedBothWays() {
      // The first round loads each kernel, which would hide a missing wait.
      for (int round = 1; round <= 2; round++) {
        python(
            "e = xp.zeros(4, dtype=xp.int32, device=place)\nxp.cuda.synchronize()\nxp.cuda._sleep(200_000_000)\ne += %d\n0",
            round);
        assertThat(stream.download(take("e", I32.TYPE))).containsOnly(round);

        long handle = Long.parseLong(python("side = xp.cuda.Stream()\nside.cuda_stream"));
        try (DeviceStream side = device.wrapStream(MemorySegment.ofAddress(handle))) {
          for (DeviceStream on : List.of(side, stream)) {
            DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 4);
            GpuWork.stall(stream);
            stream.fill(x, round);
            String sum = "with xp.cuda.stream(side): total = %s.sum().item()\ntotal";
            assertThat(python(sum, lent(on, x))).isEqualTo(Integer.toString(4 * round));
          }
        }
      }
    }
  }
}
