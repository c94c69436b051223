package dev.culebra.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** One random matrix, as Matrix Market files whose entries come in different orders. */
final class MatrixFiles {
  static final int ORDER = 1_000_000;
  static final int ENTRIES = 10 * ORDER;
  private static final int PIECE = 100_000;

  /** It shares no factor with the number of entries, so multiplying by it permutes them. */
  private static final long SCATTER = 6_180_339;

  enum Ordering {
    ROWS,
    COLUMNS,
    SHUFFLED
  }

  private MatrixFiles() {}

  /** Writes the file, unless an earlier run did. */
  static void write(Path file, Ordering ordering) {
    if (Files.exists(file)) {
      return;
    }
    double[] values = Data.doubles(ENTRIES, 1);
    Path partial = file.resolveSibling(file.getFileName() + ".part");
    try {
      try (Writer out = Files.newBufferedWriter(partial)) {
        out.write("%%MatrixMarket matrix coordinate real general\n");
        out.write(ORDER + " " + ORDER + " " + ENTRIES + "\n");
        for (String piece :
            IntStream.range(0, ENTRIES / PIECE)
                .parallel()
                .mapToObj(i -> piece(i * PIECE, ordering, values))
                .toList()) {
          out.write(piece);
        }
      }
      Files.move(partial, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String piece(int first, Ordering ordering, double[] values) {
    StringBuilder text = new StringBuilder();
    for (int line = first; line < first + PIECE; line++) {
      int entry = ordering == Ordering.SHUFFLED ? (int) (line * SCATTER % ENTRIES) : line;
      int major = entry / 10 + 1;
      int minor =
          entry % 10 * (ORDER / 10) + (int) (Math.abs(values[entry]) * 1e9 % (ORDER / 10)) + 1;
      boolean transposed = ordering == Ordering.COLUMNS;
      text.append(transposed ? minor : major).append(' ').append(transposed ? major : minor);
      text.append(' ').append(values[entry]).append('\n');
    }
    return text.toString();
  }
}
