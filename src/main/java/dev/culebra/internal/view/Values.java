package dev.culebra.internal.view;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.MemorySegment;

/** An array of numbers on a device. Only the host can get and set, and it computes in double. */
@Cpp("METHOD scalar_t& operator[](index_t i) const { return ((scalar_t*)address)[i]; }\n")
public record Values(long address, Precision precision) {
  /** Stands for an operand that is left out. */
  public static final Values NONE = new Values(0, Precision.D);

  public boolean isPresent() {
    return address != 0;
  }

  public MemorySegment pointer() {
    return MemorySegment.ofAddress(address);
  }

  /** {@return the first elements, as packed columns} */
  public Strided asMatrix(long rows, long cols) {
    return Strided.packed(precision.kind(), address, rows, cols);
  }

  public Values from(long first) {
    return new Values(address + first * precision.byteSize(), precision);
  }

  /** {@return real number {@code i}, where a complex element counts as two} */
  public double part(long i) {
    return precision.isSingle()
        ? ALL.get(JAVA_FLOAT_UNALIGNED, address + i * Float.BYTES)
        : ALL.get(JAVA_DOUBLE_UNALIGNED, address + i * Double.BYTES);
  }

  public void setPart(long i, double value) {
    if (precision.isSingle()) {
      ALL.set(JAVA_FLOAT_UNALIGNED, address + i * Float.BYTES, (float) value);
    } else {
      ALL.set(JAVA_DOUBLE_UNALIGNED, address + i * Double.BYTES, value);
    }
  }

  public Num get(long i) {
    boolean complex = precision.isComplex();
    return new Num(part(complex ? 2 * i : i), complex ? part(2 * i + 1) : 0);
  }

  public void set(long i, Num value) {
    if (precision.isComplex()) {
      setPart(2 * i, value.re());
      setPart(2 * i + 1, value.im());
    } else {
      setPart(i, value.re());
    }
  }

  /** {@return {@code value} as this precision holds it} */
  public double rounded(double value) {
    return precision.isSingle() ? (float) value : value;
  }

  /** {@return an element's magnitude, as {@code size_of} in {@code steps.cuh} gives it} */
  public double sizeOf(long i) {
    return precision.isComplex() ? rounded(get(i).abs()) : Math.abs(part(i));
  }
}
