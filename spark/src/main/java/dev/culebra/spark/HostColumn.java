package dev.culebra.spark;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.Scope;
import dev.culebra.primitives.Condition;
import dev.culebra.primitives.Expr;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** One column of a {@link Partition}, packed as a device holds it, so that a copy moves it all. */
final class HostColumn implements Serializable {
  private static final long serialVersionUID = 1;

  final ElementKind kind;

  /** The values, in little-endian words. An array of bytes would hold an eighth as many. */
  private long[] words;

  /** For each row, 1 if it is not null. */
  private byte[] present;

  HostColumn(ElementKind kind, int rows) {
    this.kind = kind;
    words = new long[wordsFor(rows)];
    present = new byte[rows];
  }

  /** {@return the type in which Spark holds a field's values} */
  static ElementKind kindOf(StructField field) {
    return switch (field.dataType()) {
      case ByteType _ -> ElementKind.I8;
      case ShortType _ -> ElementKind.I16;
      case IntegerType _, DateType _ -> ElementKind.I32;
      case LongType _, TimestampType _, TimestampNTZType _ -> ElementKind.I64;
      case FloatType _ -> ElementKind.F32;
      case DoubleType _ -> ElementKind.F64;
      default ->
          throw new IllegalArgumentException(
              "the column %s is of type %s, which no device holds: leave it out, or cast it to an integer or a float"
                  .formatted(field.name(), field.dataType().simpleString()));
    };
  }

  private int wordsFor(int rows) {
    return (int) Math.ceilDiv((long) rows * kind.byteSize(), Long.BYTES);
  }

  int rows() {
    return present.length;
  }

  void resize(int rows) {
    words = Arrays.copyOf(words, wordsFor(rows));
    present = Arrays.copyOf(present, rows);
  }

  boolean isNull(int row) {
    return present[row] == 0;
  }

  /** Each row is read once, so its bits are still 0. */
  void read(InternalRow source, int field, int row) {
    if (source.isNullAt(field)) {
      return;
    }
    long bits =
        switch (kind) {
          case I8 -> Byte.toUnsignedLong(source.getByte(field));
          case I16 -> Short.toUnsignedLong(source.getShort(field));
          case I32 -> Integer.toUnsignedLong(source.getInt(field));
          case I64 -> source.getLong(field);
          case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits(source.getFloat(field)));
          case F64 -> Double.doubleToRawLongBits(source.getDouble(field));
          default -> throw new IllegalStateException("Spark has no " + kind);
        };
    long at = firstBit(row);
    words[(int) (at / Long.SIZE)] |= bits << (at % Long.SIZE);
    present[row] = 1;
  }

  private long firstBit(int row) {
    return (long) row * kind.byteSize() * Byte.SIZE;
  }

  void write(int row, InternalRow target, int field) {
    if (isNull(row)) {
      target.setNullAt(field);
      return;
    }
    long at = firstBit(row);
    long bits = words[(int) (at / Long.SIZE)] >>> (at % Long.SIZE);
    switch (kind) {
      case I8 -> target.setByte(field, (byte) bits);
      case I16 -> target.setShort(field, (short) bits);
      case I32 -> target.setInt(field, (int) bits);
      case I64 -> target.setLong(field, bits);
      case F32 -> target.setFloat(field, Float.intBitsToFloat((int) bits));
      case F64 -> target.setDouble(field, Double.longBitsToDouble(bits));
      default -> throw new IllegalStateException("Spark has no " + kind);
    }
  }

  private MemorySegment bytes() {
    return MemorySegment.ofArray(words).asSlice(0, (long) rows() * kind.byteSize());
  }

  <T extends Ordered> DeviceColumn<T> upload(DeviceStream stream, ElementType<T> type) {
    Condition isPresent = Expr.of(stream.upload(present)).equalTo(1);
    return new DeviceColumn<>(Expr.of(stream.upload(bytes(), type)), isPresent);
  }

  static <T extends Ordered> HostColumn download(DeviceStream stream, DeviceColumn<T> column) {
    // What a selection discards raises nothing, so a division by a null is safe.
    Expr<T> values = column.present().select(column.values(), 0);
    long[] shape = values.shape();
    if (Arrays.stream(shape).filter(length -> length != 1).count() > 1) {
      throw new IllegalArgumentException(
          "a column cannot have the shape " + Arrays.toString(shape));
    }
    try (Scope _ = stream.scope()) {
      DeviceArray<T> numbers = stream.allocateArray(values.type(), shape);
      DeviceArray<I8> flags = stream.allocateArray(I8.TYPE, shape);
      stream
          .primitives()
          .evaluate(values.into(numbers), column.present().cast(I8.TYPE).into(flags));
      HostColumn host = new HostColumn(values.type().kind(), Math.toIntExact(numbers.count()));
      stream.download(numbers, host.bytes());
      stream.download(flags, host.present);
      return host;
    }
  }
}
