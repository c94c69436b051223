package dev.culebra.io;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ElementKind;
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
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/** Reads a file's numbers onto the heap, row by row, as a Java type that holds each exactly. */
final class NpyNumbers {
  private static final long EXACT_IN_A_DOUBLE = 1L << 53;

  private final Npy file;
  private final ElementKind kind;
  private final int parts;

  private interface Sink {
    /** Takes the next number of {@code bytes}, whose place in the result is {@code at}. */
    void take(ByteBuffer bytes, int at) throws NpyException;
  }

  NpyNumbers(Npy file) throws NpyException {
    this.file = file;
    this.kind = file.readableType().kind();
    this.parts = kind.isComplex() ? 2 : 1;
  }

  double[] doubles() throws IOException {
    double[] values = allocate(Double.BYTES, double[]::new);
    forEach((bytes, at) -> values[at] = nextDouble(bytes));
    return values;
  }

  /** {@return whole numbers, each from {@code least} to {@code most}} */
  int[] ints(int least, int most) throws IOException {
    if (!kind.isIntegral()) {
      throw file.source.error("it holds " + file.header.dtype() + ", not integers");
    }
    int[] values = allocate(Integer.BYTES, int[]::new);
    forEach(
        (bytes, at) -> {
          long value = nextLong(bytes);
          if (value < least || value > most || (value < 0 && kind.isUnsigned())) {
            throw file.source.error(
                "%s, at position %d, is not from %d to %d"
                    .formatted(exact(value), at, least, most));
          }
          values[at] = (int) value;
        });
    return values;
  }

  private <A> A allocate(int width, IntFunction<A> maker) throws IOException {
    long length = file.header.count() * parts;
    if (length > Header.MAX_SIZE) {
      throw file.source.error(file.header + " does not fit in a Java array");
    }
    if (length * width > Runtime.getRuntime().maxMemory()) {
      throw file.source.error(file.header + " does not fit in the Java heap: raise it with -Xmx");
    }
    file.source.verify();
    return maker.apply((int) length);
  }

  private void forEach(Sink sink) throws IOException {
    long count = file.header.count();
    int width = kind.byteSize();
    byte[] buffer = new byte[(int) Math.min(count * width, 1 << 18)];
    ByteBuffer bytes = ByteBuffer.wrap(buffer).order(file.header.dtype().order()).limit(0);
    for (int element = 0; element < count; element++) {
      if (!bytes.hasRemaining()) {
        bytes.clear().limit((int) Math.min(buffer.length, (count - element) * width));
        file.source.read(
            file.header.dataOffset() + (long) element * width, buffer, 0, bytes.limit());
      }
      int place = file.header.fortranOrder() ? placeByRows(element) : element;
      for (int part = 0; part < parts; part++) {
        sink.take(bytes, place * parts + part);
      }
    }
  }

  private int placeByRows(int placeByColumns) {
    long left = placeByColumns;
    long place = 0;
    for (long length : file.header.shape()) {
      place = place * length + left % length;
      left /= length;
    }
    return (int) place;
  }

  private double nextDouble(ByteBuffer bytes) throws NpyException {
    return switch (kind) {
      case F64, C128 -> bytes.getDouble();
      case F32, C64 -> bytes.getFloat();
      case F16 -> Float.float16ToFloat(bytes.getShort());
      case BF16 -> Float.intBitsToFloat(bytes.getShort() << 16);
      case I8, I16, I32, I64, U8, U16, U32, U64 -> widen(nextLong(bytes));
    };
  }

  private long nextLong(ByteBuffer bytes) {
    long signed =
        switch (kind.byteSize()) {
          case 1 -> bytes.get();
          case 2 -> bytes.getShort();
          case 4 -> bytes.getInt();
          default -> bytes.getLong();
        };
    return kind.isUnsigned() ? signed & (-1L >>> (64 - 8 * kind.byteSize())) : signed;
  }

  private double widen(long bits) throws NpyException {
    if (bits <= EXACT_IN_A_DOUBLE && bits >= (kind.isUnsigned() ? 0 : -EXACT_IN_A_DOUBLE)) {
      return (double) bits;
    }
    BigDecimal value = exact(bits);
    if (new BigDecimal(value.doubleValue()).compareTo(value) != 0) {
      throw file.source.error("it holds the integer " + value + ", which no double equals");
    }
    return value.doubleValue();
  }

  private BigDecimal exact(long bits) {
    return new BigDecimal(kind.isUnsigned() ? Long.toUnsignedString(bits) : Long.toString(bits));
  }
}
