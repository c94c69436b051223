package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.primitives.RadixSorts;

/**
 * How a radix sort orders its keys. Either way, equal keys keep their order. It is immutable, and
 * any thread may use it.
 */
public final class Order {
  private static final int ALL = -1;

  /** Least first. For floats that is the order of {@link Double#compare}. */
  public static final Order ASCENDING = new Order(false, 0, ALL);

  /** Greatest first, so NaN leads. */
  public static final Order DESCENDING = new Order(true, 0, ALL);

  final boolean descending;
  private final int beginBit;
  private final int endBit;

  private Order(boolean descending, int beginBit, int endBit) {
    this.descending = descending;
    this.beginBit = beginBit;
    this.endBit = endBit;
  }

  /**
   * {@return this order on some bits of integer keys} Each 8 bits left out save a pass. Bit 0 is
   * the lowest, and a sign bit still puts negative keys before the others.
   *
   * @throws IllegalArgumentException unless {@code 0 <= beginBit < endBit <= 64}
   */
  public Order bits(int beginBit, int endBit) {
    if (beginBit < 0 || endBit <= beginBit || endBit > Long.SIZE) {
      throw new IllegalArgumentException("there are no bits from " + beginBit + " to " + endBit);
    }
    return new Order(descending, beginBit, endBit);
  }

  boolean isWhole() {
    return endBit == ALL;
  }

  RadixSorts.Digits digits(ElementKind keys) {
    int width = Byte.SIZE * keys.byteSize();
    if (endBit != ALL && (!keys.isIntegral() || endBit > width)) {
      throw new IllegalArgumentException(
          "sorting " + this + " needs integer keys that have those bits, not " + keys);
    }
    return new RadixSorts.Digits(descending, beginBit, endBit == ALL ? width : endBit);
  }

  @Override
  public String toString() {
    return (descending ? "DESCENDING" : "ASCENDING")
        + (endBit == ALL ? "" : ".bits(" + beginBit + ", " + endBit + ")");
  }
}
