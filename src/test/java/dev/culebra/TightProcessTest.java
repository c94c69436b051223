package dev.culebra;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A process that is short of memory or of modules gives a result or an exception. */
class TightProcessTest extends DeviceTest {
  private static String child(String... flagsThenScenario) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(flagsThenScenario));
    arguments.addAll(arguments.size() - 1, List.of(Child.class.getName(), DEVICE_ID));
    return Command.run(Command.java(arguments.toArray(String[]::new))).succeeded().strip();
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(strings = {"cap", "open, then cap"})
  void openBlasUnderAMemoryCapDoesNotEndTheProcess(String scenario) throws Exception {
    assumeFalse(device.isGpu());
    assertThat(child(scenario)).matches("(?s)300\\.0|.*OpenBLAS needs.*");
  }

  @Test
  void transformsOfManyLengthsFitASmallHeap() throws Exception {
    assumeFalse(device.isGpu());
    assertThat(child("-Xmx256m", "fft")).isEqualTo("0.0");
  }

  @Test
  void theBaseModuleIsEnough() throws Exception {
    assumeNotSimulated();
    assertThat(child("--limit-modules=java.base", "product")).isEqualTo("300.0");
  }

  static final class Child {
    private static final int RLIMIT_DATA = 2;

    public static void main(String[] args) throws Throwable {
      try (Device device = Device.open(args[0]);
          DeviceStream s = device.newStream()) {
        if (args[1].startsWith("open")) {
          s.blas().nrm2(s.upload(new double[9000]));
        }
        if (args[1].endsWith("cap")) {
          capMemory(100 << 20);
        }
        System.out.println(args[1].equals("fft") ? transforms(s) : product(s));
      } catch (CulebraException e) {
        System.out.println(e.getMessage());
      }
    }

    private static double product(DeviceStream s) {
      DeviceMatrix<F64> ones = s.allocate(F64.TYPE, 90_000).asRowMajor(300, 300);
      DeviceBuffer<F64> square = s.allocate(F64.TYPE, 90_000);
      s.fill(ones, 1);
      s.blas().gemm(1, ones, ones, 0, square.asRowMajor(300, 300));
      return s.getDouble(square.element(7));
    }

    private static double transforms(DeviceStream s) {
      DeviceBuffer<C128> signal = s.zeros(C128.TYPE, 1 << 17);
      for (int shorter = 1; shorter < 16; shorter += 2) {
        DeviceBuffer<C128> part = signal.slice(0, signal.length() - shorter);
        s.fft().forward(part, part);
      }
      return s.getComplex(signal.element(0)).abs();
    }

    @SuppressWarnings("restricted")
    private static void capMemory(long headroom) throws Throwable {
      String used =
          Files.readString(Path.of("/proc/self/status"))
              .replaceAll("(?s).*VmData:\\s*(\\d+).*", "$1");
      long cap = Long.parseLong(used) * 1024 + headroom;
      Linker linker = Linker.nativeLinker();
      linker
          .downcallHandle(
              linker.defaultLookup().find("setrlimit").orElseThrow(),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS))
          .invoke(RLIMIT_DATA, Arena.global().allocateFrom(JAVA_LONG, cap, cap));
    }
  }
}
