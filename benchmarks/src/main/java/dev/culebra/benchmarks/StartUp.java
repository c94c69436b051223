package dev.culebra.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Times the README's second program from the start of its JVM to its answer, with two builds in
 * turn. The two arguments are class paths, the older build's first. Each has its jar, and the
 * benchmarks as compiled against it.
 */
public final class StartUp {
  private static final int ROUNDS = Integer.getInteger("rounds", 15);

  private StartUp() {}

  public static void main(String[] paths) throws IOException, InterruptedException {
    double[][] seconds = new double[3][ROUNDS];
    // This round fills the caches.
    time(paths[0]);
    time(paths[1]);
    for (int round = 0; round < ROUNDS; round++) {
      seconds[0][round] = time(paths[0]);
      seconds[1][round] = time(paths[1]);
      seconds[2][round] = seconds[1][round] / seconds[0][round];
    }
    System.out.printf(
        "older %.3f s, newer %.3f s, ratio %.2f%n",
        Result.median(Arrays.stream(seconds[0])),
        Result.median(Arrays.stream(seconds[1])),
        Result.median(Arrays.stream(seconds[2])));
  }

  private static double time(String path) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    long start = System.nanoTime();
    Process program =
        new ProcessBuilder(
                java, "--enable-native-access=ALL-UNNAMED", "-cp", path, Program.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String answer = program.inputReader(UTF_8).readLine();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (program.waitFor() != 0 || !"[29.0, 7.0, 15.0]".equals(answer)) {
      throw new IllegalStateException("with " + path + ", the program printed " + answer);
    }
    return seconds;
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      try (Device gpu = Device.open();
          DeviceStream s = gpu.newStream()) {
        DeviceMatrix<F64> a = s.upload(new double[] {1, 2, 3, 4, 5, 6}).asRowMajor(3, 2);
        DeviceBuffer<F64> x = s.upload(new double[] {1, 10});
        DeviceBuffer<F64> y = s.zeros(F64.TYPE, 3);
        s.blas().gemv(1, a, x, 0, y);
        s.primitives().transform(y, v -> v.minus(50).abs(), y);
        System.out.println(Arrays.toString(s.download(y)));
      }
    }
  }
}
