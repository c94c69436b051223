package dev.culebra.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.culebra.HostCsr;
import dev.culebra.internal.file.WholeFile;
import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Format;
import dev.culebra.io.MatrixMarket.Symmetry;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;

/** Writes one matrix. Making the writer checks that the file would read back as that matrix. */
final class MatrixWriter {
  private final HostCsr<?> matrix;
  private final Format format;
  private final Field field;
  private final Symmetry symmetry;
  private final int[] offsets;
  private final int[] columns;
  private final int width;
  private long written;

  MatrixWriter(HostCsr<?> matrix, Format format, Field field, Symmetry symmetry) {
    this.matrix = matrix;
    this.format = format;
    this.field = field;
    this.symmetry = symmetry;
    this.offsets = matrix.rowOffsets();
    this.columns = matrix.columns();
    this.width = matrix.type().kind().isComplex() ? 2 : 1;
    if (format == Format.ARRAY && field == Field.PATTERN) {
      throw new IllegalArgumentException("an array cannot be a pattern");
    }
    if (symmetry != Symmetry.GENERAL && matrix.rows() != matrix.cols()) {
      throw new IllegalArgumentException("a " + Header.word(symmetry) + " matrix must be square");
    }
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = offsets[row]; k < offsets[row + 1]; k++) {
        check(row, k);
        written += isWritten(row, k) ? 1 : 0;
      }
    }
  }

  static boolean isWhole(double value) {
    return value == Math.rint(value) && Double.isFinite(value);
  }

  private void check(int row, int entry) {
    boolean real = field == Field.REAL || field == Field.INTEGER;
    if ((real && part(entry, 1) != 0) || (field == Field.INTEGER && !isWhole(part(entry, 0)))) {
      throw refusal(row, entry, "is not " + Header.word(field));
    }
    if (symmetry != Symmetry.GENERAL) {
      int mirror = find(columns[entry], row);
      if (field == Field.PATTERN
          ? mirror < 0
          : !mirrors(entry, mirror, 0) || !mirrors(entry, mirror, 1)) {
        throw refusal(row, entry, "shows that the matrix is not " + Header.word(symmetry));
      }
    }
  }

  private boolean mirrors(int entry, int mirror, int part) {
    double expected = symmetry.sign(part) * part(entry, part);
    return part(mirror, part) == expected
        || (Double.isNaN(expected) && Double.isNaN(part(mirror, part)));
  }

  private IllegalArgumentException refusal(int row, int entry, String cause) {
    return new IllegalArgumentException(
        "the entry at row %d, column %d %s".formatted(row, columns[entry], cause));
  }

  void write(Path file) throws IOException {
    WholeFile.write(file, raw -> write(raw, file.toString().endsWith(".gz")));
  }

  private void write(OutputStream raw, boolean gzipped) throws IOException {
    try (OutputStream bytes = gzipped ? new GZIPOutputStream(raw, 1 << 16) : raw;
        Writer out = new BufferedWriter(new OutputStreamWriter(bytes, US_ASCII), 1 << 16)) {
      out.write(
          String.join(
              " ",
              "%%MatrixMarket matrix",
              Header.word(format),
              Header.word(field),
              Header.word(symmetry)));
      out.write("\n" + matrix.rows() + " " + matrix.cols());
      if (format == Format.ARRAY) {
        writeArray(out);
      } else {
        writeCoordinates(out);
      }
      out.write('\n');
    }
  }

  private void writeArray(Writer out) throws IOException {
    for (int column = 0; column < matrix.cols(); column++) {
      for (int row = Header.firstRow(symmetry, column); row < matrix.rows(); row++) {
        out.write("\n" + value(find(row, column)));
      }
    }
  }

  private void writeCoordinates(Writer out) throws IOException {
    out.write(" " + written);
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = offsets[row]; k < offsets[row + 1]; k++) {
        if (isWritten(row, k)) {
          out.write(
              "\n"
                  + (row + 1)
                  + " "
                  + (columns[k] + 1)
                  + (field == Field.PATTERN ? "" : " " + value(k)));
        }
      }
    }
  }

  private boolean isWritten(int row, int entry) {
    return row >= Header.firstRow(symmetry, columns[entry]);
  }

  private String value(int entry) {
    return switch (field) {
      case INTEGER -> new BigDecimal(part(entry, 0)).toPlainString();
      case COMPLEX -> number(part(entry, 0)) + " " + number(part(entry, 1));
      default -> number(part(entry, 0));
    };
  }

  /** The shortest digits that read back exactly, with C's names for what is not finite. */
  private static String number(double value) {
    if (Double.isFinite(value)) {
      return Double.toString(value);
    }
    return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }

  /** The index of an entry, or a negative number if it is not stored. */
  private int find(int row, int column) {
    return Arrays.binarySearch(columns, offsets[row], offsets[row + 1], column);
  }

  private double part(int entry, int part) {
    return entry < 0 || part >= width ? 0 : matrix.values()[entry * width + part];
  }
}
