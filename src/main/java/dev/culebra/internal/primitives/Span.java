package dev.culebra.internal.primitives;

import dev.culebra.ElementKind;
import java.util.List;

/**
 * Elements in a device's memory, for the length of one call.
 *
 * @param address of element 0
 * @param stride in elements; it is 1 wherever a back end does not say otherwise
 */
public record Span(ElementKind kind, long address, long length, long stride) {
  /** Stands for an operand that is left out, such as the values of a sort of keys. */
  public static final Span NONE = new Span(ElementKind.U8, 0, 0, 1);

  public boolean isPresent() {
    return address != 0;
  }

  public long byteStride() {
    return stride * kind.byteSize();
  }

  public long addressOf(long index) {
    return address + index * byteStride();
  }

  public Span slice(long offset, long count) {
    return new Span(kind, addressOf(offset), count, stride);
  }

  /** {@return the same memory, read as another type of the same width} */
  public Span as(ElementKind other) {
    return new Span(other, address, length, stride);
  }

  /** {@return the same memory as unsigned integers, for work that only moves elements} */
  public Span bits() {
    return as(Lanes.unsigned(kind));
  }

  /** {@return the same memory as unsigned integers: two interleaved spans for C128, else one} */
  public List<Span> words() {
    if (kind != ElementKind.C128) {
      return List.of(bits());
    }
    return List.of(
        new Span(ElementKind.U64, address, length, 2 * stride),
        new Span(ElementKind.U64, address + Long.BYTES, length, 2 * stride));
  }

  /** {@return the first element, {@code count} times} */
  public Span repeat(long count) {
    return new Span(kind, address, count, 0);
  }
}
