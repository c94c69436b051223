package dev.culebra.primitives;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * An element type as the tests' reference loops see it. A value is a {@code long}: an integer
 * itself, or {@link Double#doubleToLongBits} of a float, so that comparing two sees -0.0 but no
 * NaN's payload.
 */
record Type<T extends Ordered>(ElementType<T> element) {
  static final Type<I32> INT = new Type<>(I32.TYPE);
  static final Type<I64> LONG = new Type<>(I64.TYPE);
  static final Type<F64> DOUBLE = new Type<>(F64.TYPE);
  static final List<Type<?>> ALL =
      List.of(
          new Type<>(I8.TYPE),
          new Type<>(I16.TYPE),
          INT,
          LONG,
          new Type<>(U8.TYPE),
          new Type<>(U16.TYPE),
          new Type<>(U32.TYPE),
          new Type<>(U64.TYPE),
          new Type<>(F32.TYPE),
          DOUBLE);

  private static final double[] SPECIAL = {
    Double.NaN,
    0.0,
    -0.0,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    Float.MIN_VALUE,
    Double.MAX_VALUE,
    -Float.MAX_VALUE,
    1,
    -1,
    0.5,
    -0.5,
    255.5,
    256,
    -129,
    65536,
    0x1p31,
    -0x1p31,
    0x1p32,
    0x1p63,
    -0x1p63,
    0x1p64,
    0x1.8p63
  };

  ElementKind kind() {
    return element.kind();
  }

  boolean isFloat() {
    return !kind().isIntegral();
  }

  int bits() {
    return 8 * element.byteSize();
  }

  long of(long value) {
    return switch (kind()) {
      case I8 -> (byte) value;
      case I16 -> (short) value;
      case I32 -> (int) value;
      case U8 -> Byte.toUnsignedLong((byte) value);
      case U16 -> (char) value;
      case U32 -> Integer.toUnsignedLong((int) value);
      case F32 -> ofReal((float) value);
      case F64 -> ofReal((double) value);
      default -> value;
    };
  }

  long ofReal(double value) {
    return Double.doubleToLongBits(kind() == ElementKind.F32 ? (float) value : value);
  }

  long ofNumber(Number value) {
    return isFloat() ? ofReal(value.doubleValue()) : value.longValue();
  }

  Number number(long value) {
    return isFloat() ? (Number) real(value) : (Number) value;
  }

  static double real(long value) {
    return Double.longBitsToDouble(value);
  }

  int compare(long a, long b) {
    if (isFloat()) {
      return Double.compare(real(a), real(b));
    }
    return kind().isUnsigned() ? Long.compareUnsigned(a, b) : Long.compare(a, b);
  }

  boolean less(long a, long b) {
    return isFloat() ? real(a) < real(b) : compare(a, b) < 0;
  }

  long add(long a, long b) {
    return isFloat() ? ofReal(real(a) + real(b)) : of(a + b);
  }

  long subtract(long a, long b) {
    return isFloat() ? ofReal(real(a) - real(b)) : of(a - b);
  }

  long min(long a, long b) {
    return isFloat() ? ofReal(Math.min(real(a), real(b))) : less(a, b) ? a : b;
  }

  long max(long a, long b) {
    return isFloat() ? ofReal(Math.max(real(a), real(b))) : less(a, b) ? b : a;
  }

  /** {@return any value, and often an extreme or a small one} */
  long any(SplittableRandom random) {
    int choice = random.nextInt(4);
    if (choice == 0) {
      return of(random.nextInt(-2, 70));
    }
    if (isFloat()) {
      return ofReal(
          choice == 1
              ? SPECIAL[random.nextInt(SPECIAL.length)]
              : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-20, 70)));
    }
    return of(
        choice == 1
            ? ((long) random.nextInt(2) << (bits() - 1)) + random.nextInt(-1, 2)
            : random.nextLong());
  }

  long[] any(SplittableRandom random, int n) {
    return LongStream.generate(() -> any(random)).limit(n).toArray();
  }

  /** {@return values whose sums do not depend on the order of adding} */
  long[] summable(SplittableRandom random, int n) {
    return isFloat() ? random.longs(n, -3, 4).map(this::of).toArray() : any(random, n);
  }

  /** {@return runs of equal values, from one element long to several tiles} */
  long[] runs(SplittableRandom random, int n) {
    long[] keys = new long[n];
    for (int i = 0; i < n; ) {
      int end = Math.min(n, i + 1 + random.nextInt(random.nextInt(2000) == 0 ? 40_000 : 6));
      Arrays.fill(keys, i, end, any(random));
      i = end;
    }
    return keys;
  }

  long[] sorted(long[] values) {
    if (isFloat()) {
      return Arrays.stream(values)
          .mapToDouble(Type::real)
          .sorted()
          .mapToLong(this::ofReal)
          .toArray();
    }
    long flip = kind().isUnsigned() ? Long.MIN_VALUE : 0;
    return Arrays.stream(values)
        .map(value -> value ^ flip)
        .sorted()
        .map(value -> value ^ flip)
        .toArray();
  }

  /**
   * {@return a slice that starts at an odd address, in which every other NaN has its sign bit set}
   */
  DeviceBuffer<T> upload(DeviceStream stream, long... values) {
    MemorySegment memory = MemorySegment.ofArray(new long[values.length]);
    for (int i = 0; i < values.length; i++) {
      long value =
          i % 2 == 1 && isFloat() && Double.isNaN(real(values[i]))
              ? values[i] | Long.MIN_VALUE
              : values[i];
      switch (element.byteSize()) {
        case 1 -> memory.setAtIndex(JAVA_BYTE, i, (byte) value);
        case 2 -> memory.setAtIndex(JAVA_SHORT, i, (short) value);
        case 4 ->
            memory.setAtIndex(
                JAVA_INT,
                i,
                isFloat() ? Float.floatToRawIntBits((float) real(value)) : (int) value);
        default -> memory.setAtIndex(JAVA_LONG, i, value);
      }
    }
    DeviceBuffer<T> buffer = allocate(stream, values.length);
    stream.upload(memory.asSlice(0, buffer.byteSize()), buffer);
    return buffer;
  }

  DeviceBuffer<T> allocate(DeviceStream stream, int n) {
    return stream.zeros(element, n + 1L).slice(1, n);
  }

  long[] download(DeviceStream stream, DeviceVector<T> view) {
    long[] values = new long[(int) view.length()];
    MemorySegment memory = MemorySegment.ofArray(new long[values.length]);
    stream.download(view, memory.asSlice(0, view.length() * element.byteSize()));
    Arrays.setAll(
        values,
        i ->
            switch (kind()) {
              case I8, U8 -> of(memory.getAtIndex(JAVA_BYTE, i));
              case I16, U16 -> of(memory.getAtIndex(JAVA_SHORT, i));
              case I32, U32 -> of(memory.getAtIndex(JAVA_INT, i));
              case F32 -> ofReal(memory.getAtIndex(JAVA_FLOAT, i));
              case F64 -> ofReal(memory.getAtIndex(JAVA_DOUBLE, i));
              default -> memory.getAtIndex(JAVA_LONG, i);
            });
    return values;
  }

  @Override
  public String toString() {
    return element.toString();
  }
}
