package dev.culebra.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What a Java program would do without Culebra, on every core. */
final class JdkPeer implements Peer {
  private static final int PIECES = 64;

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "sort-array" -> sort();
      case "map" -> map(Data.doubles(CulebraPeer.size(name), 1));
      case "sum" -> sum(Data.doubles(CulebraPeer.size(name), 1));
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private static Work repeat(Runnable once, DoubleSupplier digest) {
    return Peer.work(Peer.loop(once), () -> {}, digest);
  }

  private static Work sort() {
    int[] keys = Data.integers(Data.KEYS);
    int[] sorted = new int[keys.length];
    return repeat(
        () -> {
          System.arraycopy(keys, 0, sorted, 0, keys.length);
          Arrays.parallelSort(sorted);
        },
        () -> Data.digest(sorted));
  }

  private static Runnable inPieces(IntConsumer piece) {
    return () -> IntStream.range(0, PIECES).parallel().forEach(piece);
  }

  private static int start(double[] all, int piece) {
    return (int) ((long) all.length * piece / PIECES);
  }

  private static Work map(double[] in) {
    double[] out = new double[in.length];
    return repeat(
        inPieces(
            piece -> {
              for (int i = start(in, piece), end = start(in, piece + 1); i < end; i++) {
                out[i] = in[i] * in[i] + 1;
              }
            }),
        () -> Data.digest(out));
  }

  private static Work sum(double[] in) {
    double[] sums = new double[PIECES];
    return repeat(
        inPieces(
            piece -> {
              double sum = 0;
              for (int i = start(in, piece), end = start(in, piece + 1); i < end; i++) {
                sum += in[i];
              }
              sums[piece] = sum;
            }),
        () -> Data.digest(1, _ -> Arrays.stream(sums).sum()));
  }

  @Override
  public void release() {}
}
