package dev.culebra.io;

import dev.culebra.C128;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads and writes Matrix Market files, plain or gzipped.
 *
 * <p>Reading expands symmetry, sums duplicates in the file's order, keeps stored zeros and rounds
 * each number correctly. It takes any line ending, a UTF-8 byte-order mark, tabs, any letter case,
 * blank lines, comments anywhere, and Fortran's exponents. Rows, columns and entries are each
 * limited to 2<sup>31</sup> − 10 (half as many complex entries), and a line to 256 KiB.
 *
 * <p>Any thread may call these methods. They block until done, and a large input is parsed on every
 * core. The caller owns the result, which is on the Java heap.
 */
public final class MatrixMarket {
  /** How a file lists its entries. */
  public enum Format {
    /** Stored entries only, each with its row and column. */
    COORDINATE,
    /** Every value, column by column. */
    ARRAY
  }

  /** What a file's values are. */
  public enum Field {
    /** One number. */
    REAL,
    /** One whole number. */
    INTEGER,
    /** A real and an imaginary part. */
    COMPLEX,
    /** No value: each entry reads as 1. */
    PATTERN
  }

  /** How the triangle that a file leaves out follows from the one it holds. */
  public enum Symmetry {
    /** Nothing is left out. */
    GENERAL,
    /** A equals its transpose. */
    SYMMETRIC,
    /** A equals its negated transpose. */
    SKEW_SYMMETRIC,
    /** A equals its conjugate transpose. */
    HERMITIAN;

    /** The factor that takes the real (0) or imaginary (1) part of a value to its mirror image. */
    int sign(int part) {
      return this == SKEW_SYMMETRIC || (this == HERMITIAN && part == 1) ? -1 : 1;
    }
  }

  private MatrixMarket() {}

  /**
   * Reads a matrix as {@link C128} if the file is complex, and as {@link F64} otherwise. It blocks.
   *
   * @throws MatrixMarketException if the file is invalid, or the matrix does not fit in the heap
   * @throws IOException if reading fails
   */
  public static HostCsr<? extends Numeric<F64>> read(Path file) throws IOException {
    try (var reader = open(file)) {
      return reader.isComplex() ? reader.read(C128.TYPE) : reader.read(F64.TYPE);
    }
  }

  /**
   * Reads a matrix. A real file may be read as a complex type. It blocks.
   *
   * @throws MatrixMarketException if the file is invalid, is complex where {@code type} is real, or
   *     the matrix does not fit in the heap
   * @throws IOException if reading fails
   */
  public static <T extends Numeric<?>> HostCsr<T> read(Path file, ElementType<T> type)
      throws IOException {
    try (var reader = open(file)) {
      return reader.read(type);
    }
  }

  /**
   * As {@link #read(Path, ElementType)}, from a stream, which this method closes. It blocks.
   *
   * @throws IOException if reading fails
   */
  public static <T extends Numeric<?>> HostCsr<T> read(InputStream input, ElementType<T> type)
      throws IOException {
    try (var reader = MatrixReader.open(input, MatrixReader.UNKNOWN_SIZE)) {
      return reader.read(type);
    }
  }

  /**
   * Writes a general coordinate file that reads back exactly, gzipped if it is named *.gz. It
   * blocks.
   *
   * @throws IOException if writing fails; an earlier file is then unchanged
   */
  public static void write(Path file, HostCsr<?> matrix) throws IOException {
    Field field = matrix.type().kind().isComplex() ? Field.COMPLEX : Field.REAL;
    write(file, matrix, Format.COORDINATE, field, Symmetry.GENERAL);
  }

  /**
   * Writes a file of the given kind, gzipped if it is named *.gz. {@link Field#PATTERN} drops the
   * values. It blocks.
   *
   * @throws IllegalArgumentException before the file is touched, if the matrix lacks the symmetry
   *     or has a value that the field cannot hold
   * @throws IOException if writing fails; an earlier file is then unchanged
   */
  public static void write(
      Path file, HostCsr<?> matrix, Format format, Field field, Symmetry symmetry)
      throws IOException {
    new MatrixWriter(matrix, format, field, symmetry).write(file);
  }

  private static MatrixReader open(Path file) throws IOException {
    long byteSize = Files.isRegularFile(file) ? Files.size(file) : MatrixReader.UNKNOWN_SIZE;
    return MatrixReader.open(Files.newInputStream(file), byteSize);
  }
}
