package dev.culebra.benchmarks;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.io.MatrixMarket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Culebra's Matrix Market reader. */
final class ReaderPeer implements Peer {
  @Override
  public Work open(List<String> name) {
    Path file = Path.of(name.get(1));
    double[][] values = {{}};
    return Peer.work(
        Peer.loop(() -> values[0] = read(file).values()),
        () -> {},
        () -> Arrays.stream(values[0]).map(Math::abs).sum());
  }

  private static HostCsr<F64> read(Path file) {
    try {
      return MatrixMarket.read(file, F64.TYPE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@return whether a new JVM can read the file with a heap of twice the result's size} */
  static boolean readsInTwiceTheResult(Path file) {
    long resultBytes = MatrixFiles.ENTRIES * 12L + MatrixFiles.ORDER * 4L;
    try {
      return new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx" + 2 * resultBytes / 1024 + "k",
                  "-cp",
                  System.getProperty("java.class.path"),
                  ReaderPeer.class.getName(),
                  file.toString())
              .inheritIO()
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) {
    read(Path.of(arguments[0]));
  }

  @Override
  public void release() {}
}
