package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.kernel.Grid;
import dev.culebra.kernel.Kernel;
import dev.culebra.primitives.Expr;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Ilu0;
import dev.culebra.testing.CCompiler;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Machines unlike the developer's, and how a JVM ends. Each needs a JVM of its own. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MachineTest extends DeviceTest {
  private static ProcessBuilder child(String scenario, String... flags) {
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of(Child.class.getName(), DEVICE_ID, scenario));
    return Command.java(arguments.toArray(String[]::new));
  }

  private static Command withVariable(ProcessBuilder child, String name, String value)
      throws Exception {
    child.environment().put(name, value);
    return Command.run(child);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
  void aSignalEndsTheJvmDuringALongProduct() throws Exception {
    assumeNotSimulated();
    Process process = child("gemm").redirectErrorStream(true).start();
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("busy");
      Thread.sleep(200);
      process.toHandle().destroy();
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("it ends").isTrue();
      assertThat(process.exitValue()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void librariesRunTheirExitHandlersOnlyIfNoCallIsUnderWay(@TempDir Path folder) throws Exception {
    String source =
        """
        #include <stdio.h>
        __attribute__((constructor)) void begin(void) { printf("buffered"); }
        __attribute__((destructor)) void end(void) { printf(", destroyed"); }
        """;
    String library = "-Dlibrary=" + CCompiler.library(folder.resolve("libend.so"), source);
    for (String scenario : List.of("idle", "calling", "calling later")) {
      Command run = Command.run(child(scenario, library));
      assertThat(run.status()).as(run.err()).isEqualTo(7);
      assertThat(run.out()).isEqualTo(scenario.equals("idle") ? "buffered, destroyed" : "buffered");
    }
  }

  @Test
  void theJvmMayEndDuringACompilation(@TempDir Path folder) throws Exception {
    assumeGpu();
    for (int round = 0; round < (isLarge() ? 5 : 1); round++) {
      Command run =
          Command.run(child("compiling", "-Dculebra.cache=" + folder.resolve("" + round)));
      assertThat(run.status()).as(run.out() + run.err()).isZero();
    }
  }

  @Test
  void noCacheFolderIsNeeded(@TempDir Path folder) throws Exception {
    Path impossible = Files.createFile(folder.resolve("file")).resolve("cache");
    assertThat(Command.run(child("column", "-Dculebra.cache=" + impossible)).succeeded())
        .isEqualTo("[2.0, 5.0]");
  }

  @Test
  void openBlasKeepsToJavasProcessorsUnlessItIsTold() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two processors");
    ProcessBuilder child = child("threads", "-XX:ActiveProcessorCount=1");
    child.environment().keySet().removeIf(name -> name.endsWith("_NUM_THREADS"));
    assertThat(Command.run(child).succeeded()).isEqualTo("1");
    assertThat(withVariable(child, "OPENBLAS_NUM_THREADS", "2").succeeded()).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SIM_CAPABILITY   | 70 | (sm_70), which is too old for CUDA 13 | Install CUDA 12",
        "SIM_POOLS        | 0  | has no stream-ordered memory pools    | use a whole GPU",
        "SIM_DRIVER_ERROR | 35 | The driver is older than CUDA 13      | Update it"
      })
  void anUnfitGpuIsRefusedWhenItIsOpened(String variable, String value, String cause, String remedy)
      throws Exception {
    Simulator.assumeCuda();
    assertThat(withVariable(child("column"), variable, value).err())
        .contains("DeviceUnavailableException", cause, remedy, "Device.open");
  }

  @Test
  void aGpuThatTheCompilerDoesNotKnowWorks() throws Exception {
    Simulator.assumeCuda();
    assertThat(withVariable(child("column"), "SIM_CAPABILITY", "120").succeeded())
        .isEqualTo("[2.0, 5.0]");
  }

  @Test
  void aDriverThatCannotListParametersStillRunsUsersKernels() throws Exception {
    Simulator.assumeCuda();
    assertThat(onSimulatorWith("-DOLD_DRIVER", "kernel")).isEqualTo("[5][0]");
  }

  /** The matrix is L L* for L = [[2, 0], [1, 3]], and b is its product with (1, 2). */
  @Test
  void aSparseLibraryWithoutIncompleteFactorisationsGetsOurs() throws Exception {
    Simulator.assumeCuda();
    assertThat(onSimulatorWith("-DNO_INCOMPLETE_FACTORS", "factors"))
        .isEqualTo("[4.0, 2.0, 9.0][2.0, 1.0, 3.0][1.0, 2.0]");
  }

  private static String onSimulatorWith(String macro, String scenario) throws Exception {
    String[] flags =
        Simulator.properties(macro).entrySet().stream()
            .map(entry -> "-D" + entry)
            .toArray(String[]::new);
    return Command.run(child(scenario, flags)).succeeded();
  }

  static final class Child {
    public static void main(String[] args) throws Exception {
      Device device = Device.open(args[0]);
      DeviceStream s = device.newStream();
      switch (args[1]) {
        case "gemm" -> multiplyForEver(s);
        case "compiling" -> compileForEver(device);
        case "threads" -> System.out.print(Cblas.openblas_get_num_threads());
        case "kernel" -> launch(s);
        case "factors" -> factorise(s);
        case "column" -> {
          DeviceBuffer<F64> x = s.upload(new double[] {1, 2, 3, 4, 5, 6});
          System.out.print(Arrays.toString(s.download(x.asRowMajor(2, 3).column(1))));
        }
        default -> exit(s, args[1]);
      }
    }

    private static void multiplyForEver(DeviceStream s) {
      int n = Runtime.getRuntime().availableProcessors() > 4 ? 10_000 : 4000;
      DeviceMatrix<F64> a = s.zeros(F64.TYPE, (long) n * n).asRowMajor(n, n);
      DeviceMatrix<F64> c = s.zeros(F64.TYPE, (long) n * n).asRowMajor(n, n);
      s.blas().nrm2(a.row(0));
      System.out.println("busy");
      while (true) {
        s.blas().gemm(1, a, a, 0, c);
        s.synchronize();
      }
    }

    private static void compileForEver(Device device) throws InterruptedException {
      CountDownLatch busy = new CountDownLatch(2);
      Runnable compile =
          () -> {
            DeviceStream s = device.newStream();
            DeviceBuffer<F64> x = s.zeros(F64.TYPE, 10);
            for (int i = 0; ; i++) {
              String body =
                  "return sin(a) + tan(a) + " + i + Thread.currentThread().threadId() + ".5;";
              s.primitives().transform(x, v -> Expr.source(F64.TYPE, body, v), x);
              busy.countDown();
            }
          };
      Thread.ofPlatform().daemon().start(compile);
      Thread.ofPlatform().daemon().start(compile);
      busy.await();
    }

    private static void factorise(DeviceStream s) {
      CsrMatrix<F64> a =
          s.upload(
              HostCsr.of(
                  F64.TYPE,
                  2,
                  2,
                  new int[] {0, 2, 4},
                  new int[] {0, 1, 0, 1},
                  new double[] {4, 2, 2, 10}));
      Ilu0<F64> ilu = s.sparse().ilu0(a);
      DeviceBuffer<F64> b = s.upload(new double[] {8, 22});
      ilu.apply(s, b, b);
      Stream.of(ilu.upper(s).values(), s.sparse().ic0(a).lower(s).values(), b)
          .forEach(values -> System.out.print(Arrays.toString(s.download(values))));
    }

    private static void launch(DeviceStream s) {
      Kernel store =
          s.kernels().compile("__global__ void store(int* x, int value) { *x = value; }", "store");
      DeviceBuffer<I32> x = s.zeros(I32.TYPE, 1);
      store.launch(s, Grid.covering(1), x, 5);
      System.out.print(Arrays.toString(s.download(x)));
      store.launch(s, Grid.covering(1), x);
      System.out.print(Arrays.toString(s.download(x)));
    }

    @SuppressWarnings("restricted")
    private static void exit(DeviceStream s, String scenario) throws InterruptedException {
      SymbolLookup.libraryLookup(Path.of(System.getProperty("library")), Arena.global());
      CountDownLatch inside = new CountDownLatch(1);
      Runnable stay =
          () -> {
            inside.countDown();
            new CompletableFuture<Void>().join();
          };
      Thread caller = Thread.ofPlatform().daemon().unstarted(() -> s.runNative(stay));
      if (scenario.equals("calling")) {
        caller.start();
        inside.await();
      } else if (scenario.equals("calling later")) {
        Runnable hook =
            () -> {
              LockSupport.parkNanos(200_000_000);
              caller.start();
              while (inside.getCount() > 0) {
                Thread.onSpinWait();
              }
            };
        Runtime.getRuntime().addShutdownHook(new Thread(hook));
      }
      System.exit(7);
    }

    private Child() {}
  }
}
