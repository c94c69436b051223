package dev.culebra.io;

import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Format;
import dev.culebra.io.MatrixMarket.Symmetry;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;

/**
 * A file's banner and size line.
 *
 * @param vector whether sizes and entries have no column
 * @param entries how many entries the file holds, before symmetry is expanded
 * @param line the number of the size line
 */
record Header(
    boolean vector,
    Format format,
    Field field,
    Symmetry symmetry,
    int rows,
    int cols,
    long entries,
    long line) {

  /** The longest array that every JVM allows, less one for the last row offset. */
  static final int MAX_SIZE = Integer.MAX_VALUE - 9;

  private static final String EXAMPLE = "\"%%MatrixMarket matrix coordinate real general\"";

  /** Reads the header, and leaves the text at the line after it. */
  static Header read(TextSource source, Text text) throws IOException {
    text.line = 1;
    String banner = "";
    while (banner.isEmpty()) {
      if (text.position >= text.end) {
        refill(source, text, "the file is empty");
      }
      banner = text.readLine().replace("\uFEFF", "").strip();
    }
    long line = text.line - 1;
    String[] words = banner.toLowerCase(Locale.ROOT).split("\\s+", -1);
    if (!words[0].matches("%%?matrixmarket") || words.length != 5) {
      throw new MatrixMarketException(
          line,
          "bad banner %s: expected five words such as %s, in ASCII or UTF-8"
              .formatted(Text.quote(banner), EXAMPLE));
    }
    boolean vector = choose(Kind.values(), words[1], "object", line) == Kind.VECTOR;
    Format format = choose(Format.values(), words[2], "format", line);
    String fieldName = words[3].replace("double", "real").replace("unsigned-", "");
    Field field = choose(Field.values(), fieldName, "field", line);
    Symmetry symmetry = choose(Symmetry.values(), words[4], "symmetry", line);
    if (format == Format.ARRAY && field == Field.PATTERN) {
      throw new MatrixMarketException(line, "bad banner: an array cannot be a pattern");
    }

    while (!text.nextContent()) {
      refill(source, text, "the file ends before its size line");
    }
    String expected =
        (vector ? "length" : "rows, columns") + (format == Format.ARRAY ? "" : ", entries");
    int rows = size(text, "the row count", expected);
    int cols = vector ? 1 : size(text, "the column count", expected);
    long entries =
        format == Format.ARRAY
            ? arrayEntries(symmetry, rows, cols)
            : size(text, "the entry count", expected);
    if (!text.atEndOfLine()) {
      throw text.error("the size line has too many fields: expected " + expected);
    }
    if (symmetry != Symmetry.GENERAL && rows != cols) {
      throw text.error(
          "a %s matrix must be square, not %d x %d".formatted(word(symmetry), rows, cols));
    }
    text.skipLine();
    return new Header(vector, format, field, symmetry, rows, cols, entries, text.line - 1);
  }

  private enum Kind {
    MATRIX,
    VECTOR
  }

  /** How a banner spells a constant. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The first row of a column that a file of this symmetry holds. */
  static int firstRow(Symmetry symmetry, int column) {
    return switch (symmetry) {
      case GENERAL -> 0;
      case SYMMETRIC, HERMITIAN -> column;
      case SKEW_SYMMETRIC -> column + 1;
    };
  }

  /** How many of an entry's fields are indices. */
  int indexFields() {
    return format == Format.ARRAY ? 0 : vector ? 1 : 2;
  }

  /** How many of an entry's fields are its value. */
  int valueFields() {
    return field == Field.PATTERN ? 0 : field == Field.COMPLEX ? 2 : 1;
  }

  MatrixMarketException error(String cause) {
    return new MatrixMarketException(line, cause);
  }

  private static long arrayEntries(Symmetry symmetry, long rows, long cols) {
    long side = rows - firstRow(symmetry, 0);
    return symmetry == Symmetry.GENERAL ? rows * cols : side * (side + 1) / 2;
  }

  private static void refill(TextSource source, Text text, String otherwise) throws IOException {
    if (!source.fill(text)) {
      source.checkEndedWell(text.line);
      throw new MatrixMarketException(Math.max(1, text.line - 1), otherwise);
    }
  }

  private static int size(Text text, String what, String expected) throws MatrixMarketException {
    if (text.atEndOfLine()) {
      throw text.error("the size line has too few fields: expected " + expected);
    }
    long size = text.readWhole(what);
    if (size < 0 || size > MAX_SIZE) {
      throw text.error("%s %d is outside the limits of 0 to %d".formatted(what, size, MAX_SIZE));
    }
    return (int) size;
  }

  private static <E extends Enum<E>> E choose(E[] options, String word, String what, long line)
      throws MatrixMarketException {
    for (E option : options) {
      if (word(option).equals(word)) {
        return option;
      }
    }
    throw new MatrixMarketException(
        line,
        "bad banner: the %s %s is not one of %s"
            .formatted(what, Text.quote(word), Arrays.stream(options).map(Header::word).toList()));
  }
}
